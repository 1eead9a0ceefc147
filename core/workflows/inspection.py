"""Settling an unknown outcome by looking, never by repeating."""

from typing import Any

from attrs import evolve, frozen

from .. import Change, Refusal, Target, argument
from ..kernel.codec import camel_case, from_wire
from ..kernel.projections import Projection
from ..kernel.refusals import UNKNOWN_COMMAND
from ..kernel.tools import reader
from ..live import controls, properties
from ..live.properties import Readback
from ..live.results import Finding, Inspection
from ..live.wording import spoken
from ..live.world import LiveContext, LiveWorld
from .hold import tools as hold
from .take import tools as take

_LAUNCHED = "clip.launched"
_UNSETTLED = ("pending", "partial", "unknown")
_EXPLANATIONS: dict[Finding, str] = {
    "as_before": "Live looks as it did before the command: it did not run, was undone, or the Set "
    "was closed without saving.",
    "as_intended": "Live looks as the command intended. That does not prove who made it so.",
    "neither": "Live looks neither as before nor as intended. Look at the Set before going on.",
}
_LOST_SINCE = (
    "Live looks as it did before the command: it was undone, or the Set was closed without saving."
)
_NO_TRACE = (
    "Live looks as it did before the command: whatever it wrote had no lasting effect or was "
    "undone, or the Set was closed without saving."
)
_ONLY_THE_SETUP = "Live looks as it did before the command, but for its setup."
_STILL_PLAYING = (
    "Its clip is still launched. If that is this hold, nothing will release it: stop it in Live, "
    "or with stop_clip."
)
_STILL_RECORDING = (
    " Live is recording now. If that is this take, nothing will end it: stop it in Live, or with "
    "transport_stop."
)


@frozen
class WhichCommand:
    command_id: str = argument("A command, take or hold ID.")


class _CannotIdentify(Exception):
    pass


@reader(
    "Compare Live now with how a command found it and meant to leave it, without repeating it. "
    "Use it when an outcome is unknown. The finding is an observation, not proof.",
    evidence=lambda inspection: [(inspection.command_id, inspection)],
)
def inspect_command(context: LiveContext, which: WhichCommand) -> Inspection:
    recorded = context.history.find(which.command_id)
    if not recorded.plan:
        raise Refusal(UNKNOWN_COMMAND(f"The journal holds no plan for {which.command_id!r}."))
    try:
        found = _read_again(context, recorded)
        finding = _compare(found)
        explanation, left = _explain(finding, recorded), _setup_left(context.world, recorded)
    except (_CannotIdentify, Refusal, LookupError) as why:
        found, finding, explanation, left = (), "cannot_identify", f"Cannot tell: {why}", ()
    if left and finding == "as_before":
        finding, explanation = "neither", _ONLY_THE_SETUP
    if left:
        explanation += f" Still as it set them, until restore_setup: {spoken(left)}."
    unsettled = recorded.tool == take.RECORD_TAKE.name and recorded.outcome in _UNSETTLED
    recording = unsettled and context.world.transport().recording
    if recording and recorded.outcome != "pending":
        explanation += _STILL_RECORDING
    is_hold = recorded.tool == hold.HOLD_CLIP.name
    playing = is_hold and any(each.fact == _LAUNCHED and each.observed for each in found)
    if playing:
        explanation = _STILL_PLAYING
    return Inspection(
        command_id=recorded.id,
        outcome=recorded.outcome,
        finding=finding,
        explanation=explanation,
        still_recording=recording,
        still_playing=playing,
        setup_left=tuple(map(camel_case, left)),
        facts=found,
    )


def _explain(finding: Finding, recorded: Projection) -> str:
    if finding == "as_before" and _may_have_written(recorded):
        return _LOST_SINCE if recorded.outcome == "applied" else _NO_TRACE
    return _EXPLANATIONS[finding]


def _may_have_written(recorded: Projection) -> bool:
    return recorded.confirmed and recorded.outcome != "refused"


def _setup_left(world: LiveWorld, recorded: Projection) -> tuple[str, ...]:
    """The loop and punch controls that still hold its values. A take's changes leave them out."""
    if "setup" not in recorded.plan or not _may_have_written(recorded):
        return ()
    change = controls.as_left(recorded, recorded.plan["setup"])
    return tuple(controls.restorable(world.transport().setup, change))


def _read_again(context: LiveContext, recorded: Projection) -> tuple[Readback, ...]:
    if recorded.outcome == "pending":
        raise _CannotIdentify("the command is still running, so it is too early to compare.")
    world = context.world
    changes = from_wire(recorded.plan["changes"], tuple[Change, ...])
    if recorded.tool == hold.HOLD_CLIP.name and recorded.outcome == "unknown":
        # What matters most is whether its clip was ever let go, which its plan's changes omit.
        changes += (Change(_LAUNCHED, False, False, recorded.targets[-1]["ref"]),)
    elif properties.already_so(changes):
        raise _CannotIdentify("this command leaves no lasting difference to look for.")
    refs = {} if context.history.of_this_run(recorded.id) else _new_refs(world, recorded, changes)
    return tuple(
        Readback(
            change.fact,
            change.target,
            change.before,
            change.intended,
            properties.read(world, evolve(change, target=refs.get(change.target, change.target))),
        )
        for change in changes
    )


def _new_refs(
    world: LiveWorld, recorded: Projection, changes: tuple[Change, ...]
) -> dict[Any, str]:
    """Refs die with their run. After a restart, the same name at the same position must do."""
    if not recorded.world:
        raise _CannotIdentify("it was planned in a Set that had never been saved.")
    if (opened := world.identity()) != recorded.world:
        now = repr(opened) if opened else "an unsaved Set"
        raise _CannotIdentify(f"it was planned in {recorded.world!r}, and Live now has {now} open.")
    inputs = [(c.before, c.intended) for c in changes if c.fact == "routing.input_type"]
    if any(str(port).startswith("track@") for pair in inputs for port in pair):
        raise _CannotIdentify("its input was another track, known only by a ref of that run.")
    # A copy's source is left out: the copy itself can have renumbered it.
    changed = {change.target for change in changes}
    targets = from_wire(recorded.targets, tuple[Target, ...])
    needed = (target for target in targets if target.ref in changed or ":" not in target.id)
    return {target.ref: _namesake_in_place(world, target) for target in needed}


def _namesake_in_place(world: LiveWorld, target: Target) -> str:
    track, _, clip = target.id.partition(":")
    found = world.clip(track, target.id) if clip else world.track(track)
    if found.name != target.name:
        raise _CannotIdentify(f"{target.id} was {target.name!r} and is now {found.name!r}.")
    return found.ref


def _compare(found: tuple[Readback, ...]) -> Finding:
    if all(properties.same(each.observed, each.intended) for each in found):
        return "as_intended"
    return "as_before" if all(properties.same(e.observed, e.before) for e in found) else "neither"
