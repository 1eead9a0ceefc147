"""Stopping the transport, whatever the disk, other commands or Live's other properties do."""

from attrs import cmp_using, evolve, field, frozen

from ... import Change, Claims, NoArguments, Proposal, State, composition
from ...live import controls
from ...live.controls import RECORD, START, STOP, TRANSPORT
from ...live.observations import Motion
from ...live.world import LiveContext
from .declaring import simple_write, write, writing
from .machine import Step, Writes, WritesSeen

_PLAYING, _RECORDING, _STARTING = "transport.playing", "transport.recording", "transport.starting"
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


def _starts(context: LiveContext, motion: Motion) -> list[str]:
    """Our commands that may yet start a transport which is at rest."""
    running = () if motion.at_worst.moving else context.commands.running()
    return [command.id for command in running if START in command.holds]


def _bind(context: LiveContext, _: NoArguments) -> Anyhow:
    motion = context.world.motion()
    ours = any(RECORD in command.holds for command in context.commands.running())
    recording = Recording(bool(motion.recording), motion.stops, ours)
    return Anyhow(recording, motion, tuple(_starts(context, motion)))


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
        tuple(map(composition.cancel, bound.starting)),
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
    is_stop=lambda _: True,
)
