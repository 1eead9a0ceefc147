"""Stopping the transport, whatever the disk, other commands or Live's other properties do."""

from collections.abc import Iterator

from attrs import cmp_using, field, frozen

from ... import (
    Change,
    Claims,
    Confirmed,
    Effect,
    Facts,
    Machine,
    NoArguments,
    Observed,
    Performed,
    Proposal,
    Row,
    State,
    Unreadable,
    Workflow,
    composition,
    is_overdue,
    overdue,
)
from ...live import controls
from ...live.controls import RECORD, SEQUENCE, START, TRANSPORT
from ...live.observations import Motion
from ...live.world import LiveContext
from .declaring import warnings_for
from .machine import Attempt, lost_sight, read_back, sent, succeeded, unmet
from .receipt import WriteReceipt

# Each start gives up by itself before this: with Link, eight bars at 20 BPM take 96 s.
_LONGEST_START_SECONDS = 120.0


@frozen
class Recording:
    """`stops` tells one recording from the next."""

    on: bool
    stops: int
    ours: bool = field(eq=False)


def _may_end(planned: Recording, now: Recording) -> bool:
    return not now.on or now.ours or planned == now


@frozen
class Anyhow:
    """A stop is wanted whatever has happened since the plan, unless the user began to record."""

    recording: Recording = field(eq=cmp_using(eq=_may_end))
    motion: Motion = field(eq=False)
    starting: tuple[str, ...] = field(eq=False)
    sequences: tuple[str, ...] = field(eq=False)


def _starts(context: LiveContext, motion: Motion) -> list[str]:
    """Our commands that may yet start a transport which is at rest."""
    running = () if motion.at_worst.moving else context.commands.running()
    return [command.id for command in running if START in command.holds]


def _bind(context: LiveContext, _: NoArguments) -> Anyhow:
    motion, running = context.world.motion(), context.commands.running()
    ours = any(RECORD in command.holds for command in running)
    return Anyhow(
        Recording(bool(motion.recording), motion.stops, ours),
        motion,
        starting=tuple(_starts(context, motion)),
        sequences=tuple(command.id for command in running if SEQUENCE in command.holds),
    )


@frozen(kw_only=True)
class Stopping(Attempt):
    """`halt` is sent at once. While it `awaits_start`, a stop would only reset the playhead."""

    halt: tuple[Effect, ...] = ()
    calls_off: tuple[str, ...] = ()
    awaits_start: bool = False


@frozen
class StopSeen:
    motion: Motion
    starting: bool

    @property
    def facts(self) -> tuple[bool | None, bool | None]:
        return self.motion.playing, self.motion.recording


Look = Observed[StopSeen]


def _propose(_: NoArguments, bound: Anyhow) -> Proposal[Stopping]:
    motion = bound.motion
    changes = (
        Change("transport.playing", motion.playing, False),
        Change("transport.recording", motion.recording, False),
    )
    blind = "Live does not say whether it plays. If it is stopped, this resets the playhead."
    warnings = warnings_for(
        changes, {"This ends a recording.": motion.recording, blind: motion.playing is None}
    )
    if bound.starting:
        warnings = ("Playback is about to start. This calls it off, or stops it once it begins.",)
    elif bound.sequences:
        warnings = ("This ends the job or audition that is under way.",)
    return Proposal(
        summary="Stop playback and turn record off.",
        changes=changes,
        leaves_alone="The playhead, Session overrides and every clip.",
        warnings=warnings,
        data=Stopping(
            changes=changes,
            halt=() if bound.starting else tuple(controls.halt(motion.at_worst)),
            calls_off=(*bound.sequences, *bound.starting),
            awaits_start=bool(bound.starting),
        ),
    )


def start_landed(stop: Stopping, look: Look) -> bool:
    live = look.seen.motion.at_worst
    return stop.awaits_start and not look.seen.starting and (live.moving or live.recording)


def nothing_more_to_wait_for(stop: Stopping, look: Look) -> bool:
    if stop.awaits_start and look.seen.starting:
        return is_overdue(look.waited - _LONGEST_START_SECONDS, look.ticks)
    return look.overdue or not unmet(stop.changes, look.seen.facts)


def halt_and_call_off(stop: Stopping, _: Confirmed) -> Iterator[Effect]:
    """In this order, so that a take which is called off joins our stop and sends no second."""
    yield from stop.halt
    yield from map(composition.cancel, stop.calls_off)


def halt(_: Stopping, look: Look) -> Iterator[Effect]:
    return controls.halt(look.seen.motion.at_worst)


def _read_back(stop: Stopping, look: Look) -> Facts:
    still_due = stop.awaits_start and look.seen.starting
    return read_back(stop, look.seen.facts, "Playback may yet start." if still_due else None)


# fmt: off
STOPPING = Machine("stop", Stopping, [
    Row("idle", Confirmed, "write_requested", "writing", do=halt_and_call_off),
    Row("writing", Performed, "write_sent", "verifying", facts=sent),
    Row("verifying", Observed, "next_write_requested", "writing", when=start_landed,
        do=halt, facts=lambda *_: {"awaits_start": False}),
    Row("verifying", Observed, "read_back", "done", when=nothing_more_to_wait_for,
        facts=_read_back),
    Row("verifying", Unreadable, "lost_sight", "done", when=overdue, facts=lost_sight),
], ended=("done",))
# fmt: on


def _observe(context: LiveContext, _: State[Stopping]) -> StopSeen:
    motion = context.world.motion()
    return StopSeen(motion, bool(_starts(context, motion)))


TRANSPORT_STOP = Workflow(
    name="transport_stop",
    brief=True,
    description=(
        "Stop playback and turn record off. It also ends a recording that the user started, "
        "so use it only on their word; one begun since the plan refuses. A stopped transport "
        "is left as it is."
    ),
    arguments=NoArguments,
    result=WriteReceipt,
    bind=_bind,
    guard=lambda *_: (),
    propose=_propose,
    claims=lambda _: Claims(holds=[TRANSPORT, controls.STOP]),
    machine=STOPPING,
    seen=StopSeen,
    observe=_observe,
    report=lambda now: now.data.receipt(),
    succeeded=succeeded,
    is_stop=lambda _: True,
)
