"""Stopping the transport, whatever the disk, other commands or Live's other properties do."""

from attrs import cmp_using, evolve, field, frozen

from ... import Change, Claims, NoArguments, Proposal, State
from ...live import controls
from ...live.controls import START, STOP, TRANSPORT
from ...live.observations import Motion
from ...live.world import LiveContext
from ...runner import Command, cancel_handle
from ..take.machine import TAKE
from .declaring import simple_write, write, writing
from .machine import Step, Writes, WritesSeen

_PLAYING, _RECORDING, _STARTING = "transport.playing", "transport.recording", "transport.starting"
_TAKE_MAY_START = ("preparing", "starting", "calling_off")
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
    starting: bool = field(eq=False)
    starting_takes: tuple[str, ...] = field(eq=False)


def _is_take(command: Command) -> bool:
    return command.workflow.machine is TAKE


def _starts(context: LiveContext, motion: Motion) -> list[Command]:
    """Our commands that may yet start a transport which is at rest."""
    return [
        command
        for command in (() if motion.at_worst.moving else context.runner.running.values())
        if (command.state.phase in _TAKE_MAY_START and _is_take(command))
        or START in command.claims.holds
    ]


def _bind(context: LiveContext, _: NoArguments) -> Anyhow:
    motion = context.world.motion()
    takes = filter(_is_take, context.runner.running.values())
    ours, starts = any(t.state.data.recording_requested for t in takes), _starts(context, motion)
    recording = Recording(bool(motion.recording), motion.stops, ours)
    return Anyhow(recording, motion, bool(starts), tuple(c.id for c in starts if _is_take(c)))


def _propose(_: NoArguments, bound: Anyhow) -> Proposal[Writes]:
    motion = bound.motion
    at_rest = Change(_PLAYING, motion.playing, False), Change(_RECORDING, motion.recording, False)
    blind = "Live does not say whether it plays. If it is stopped, this resets the playhead."
    proposal = writing(
        write(controls.halt(motion.at_worst), *at_rest),
        summary="Stop playback and turn record off.",
        leaves_alone="The playhead, Session overrides and every clip.",
        warnings={"This ends a recording.": motion.recording, blind: motion.playing is None},
    )
    if not bound.starting:
        return proposal
    # A stop sent now would reset the playhead, and the start would still land after it.
    call_off = Step(
        tuple(map(cancel_handle, bound.starting_takes)),
        (Change(_STARTING, True, False),),
        patience=_LONGEST_START_SECONDS,
    )
    return evolve(
        proposal,
        data=evolve(proposal.data, step=call_off, later=(Step(shows=at_rest, halts=True),)),
        warnings=("Playback is about to start. This calls it off, or stops it once it begins.",),
    )


def _observe(context: LiveContext, state: State[Writes]) -> WritesSeen:
    motion, writes = context.world.motion(), state.data
    found = {
        _PLAYING: motion.playing,
        _RECORDING: motion.recording,
        _STARTING: bool(_starts(context, motion)),
    }
    return WritesSeen(
        motion.at_worst,
        shows=tuple(found[change.fact] for change in writes.step.shows),
        changes=tuple(found[change.fact] for change in writes.changes),
    )


TRANSPORT_STOP = evolve(
    simple_write(
        name="transport_stop",
        description=(
            "Stop playback and turn record off. It also ends a recording that the user started, "
            "so use it only on their word; one begun since the plan refuses. A stopped transport "
            "is left as it is."
        ),
        arguments=NoArguments,
        bind=_bind,
        guard=lambda *_: (),
        propose=_propose,
        claims=lambda _: Claims(holds=[TRANSPORT, STOP]),
    ),
    observe=_observe,
    is_cancel=lambda _: True,
)
