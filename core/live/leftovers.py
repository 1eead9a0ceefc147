"""What Live's commands can leave on, where more than one feature can."""

from collections.abc import Mapping, Sequence

from ..kernel.codec import camel_case
from ..kernel.explanations import Leftover
from ..kernel.projections import Projection
from ..kernel.refusals import NextCall
from . import controls
from .world import LiveWorld


def _recording(world: LiveWorld, recorded: Projection, _: object) -> Sequence[str]:
    unsettled = recorded.outcome in ("pending", "partial", "unknown")
    return ["record"] if unsettled and world.transport().recording else []


def _setup(world: LiveWorld, recorded: Projection, now: Mapping[str, object]) -> Sequence[str]:
    if not (now and recorded.may_have_written and "setup" in recorded.plan):
        return []
    change = controls.as_left(recorded, recorded.plan["setup"])
    return [camel_case(name) for name in controls.restorable(world.transport().setup, change)]


RECORDING = Leftover(
    name="record",
    look=_recording,
    found="Live is recording now. If that is this take, nothing will end it: stop it.",
    remedy="Live was still recording; stop it.",
    ended_by=lambda _: NextCall("transport_stop", {}),
    reply_field="stillRecording",
)
SETUP = Leftover(
    name="setup",
    look=_setup,
    found="Still as it set them, until the setup is restored: {}.",
    remedy="Its loop and punch settings were still set; restore yours.",
    ended_by=lambda recorded: NextCall("restore_setup", {"commandId": recorded.id}),
    stays="Its loop and punch settings stay until you restore yours.",
    reply_field="setupLeft",
)
