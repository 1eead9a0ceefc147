"""Steps on the transport: play, stop, audition a passage, and put the user's setup back."""

from typing import Literal

from attrs import evolve, field, frozen

from .. import Change, Claims, Effect, NoArguments, Proposal, Refusal, argument
from ..codec import from_wire
from ..live import codes, controls, guards
from ..live.controls import START, TRANSPORT, SetupChange
from ..live.guards import Blockers
from ..live.limits import MAX_RETURNED_TRACKS
from ..live.observations import Setup, Track, Transport
from ..live.world import LiveContext
from .take_machine import TAKE
from .write_machine import Step, Writes, simple_write, step, writing

_NOT_RECORDING = Change("transport.recording", False, False)
_STOPPED = Change("transport.playing", False, False)
_STARTS = Change("transport.playing", False, True)


@frozen
class Play:
    from_: Literal["start", "continue"] = argument(
        "The start marker, or where playback last stopped.",
        default="start",
        metadata={"wire": "from"},
    )


def _propose_play(request: Play, transport: Transport) -> Proposal[Writes]:
    from_marker = request.from_ == "start"
    play = Effect("start_playing" if from_marker else "continue_playing")
    where = f"beat {transport.setup.start_marker:g}" if from_marker else "where it stopped"
    return writing(
        step((Change("transport.playing", transport.playing, True), play)),
        summary="Live is already playing." if transport.playing else f"Play from {where}.",
        leaves_alone="The loop, record and every clip.",
    )


TRANSPORT_PLAY = simple_write(
    name="transport_play",
    description="Start playback, with record off. Launched Session clips resume too.",
    arguments=Play,
    bind=lambda context, _: context.world.transport(),
    guard=lambda _, transport: guards.not_recording(transport),
    propose=_propose_play,
    claims=lambda _: Claims([TRANSPORT, START], [TRANSPORT]),
)


@frozen
class Anyhow:
    """A stop is wanted whatever the transport has done since the plan."""

    transport: Transport = field(eq=False)
    starting: tuple[str, ...] = field(eq=False)


def _bind_stop(context: LiveContext, _: NoArguments) -> Anyhow:
    starting = (
        command.id
        for command in context.runner.running.values()
        if START in command.claims.holds
        or (command.workflow.machine is TAKE and command.state.phase in ("preparing", "starting"))
    )
    return Anyhow(context.world.transport(), tuple(starting))


def _guard_stop(_: NoArguments, bound: Anyhow) -> Blockers:
    """With nothing to stop yet, "stopped" would be true for a moment and then mislead."""
    for command in () if bound.transport.moving else bound.starting:
        yield codes.START_IN_FLIGHT("Playback is about to start.", commandId=command)


def _propose_stop(_: NoArguments, bound: Anyhow) -> Proposal[Writes]:
    transport = bound.transport
    effects = [*controls.stop_playback(transport)]
    effects += [controls.RECORD_OFF] * (transport.record or transport.counting_in)
    effects += [Effect("end_session_record", always=True)] * transport.session_record
    shows = (
        Change("transport.playing", transport.playing, False),
        Change("transport.recording", transport.recording, False),
    )
    return writing(
        Step(tuple(effects), shows),
        summary="Stop playback and turn record off.",
        leaves_alone="The playhead, Session overrides and every clip.",
        warnings=("This ends a recording.",) * transport.recording,
    )


TRANSPORT_STOP = simple_write(
    name="transport_stop",
    description="Stop playback and turn record off. A stopped transport is left as it is.",
    arguments=NoArguments,
    bind=_bind_stop,
    guard=_guard_stop,
    propose=_propose_stop,
    claims=lambda _: Claims(holds=[TRANSPORT]),
)


def _setup_steps(now: Setup, wanted: Setup) -> tuple[Step, Step, Step]:
    """The marker goes last, since it cannot be set past the song's end, which the brace moves."""

    def write(name: str) -> tuple[Change, Effect]:
        value = getattr(wanted, name)
        return Change(f"setup.{name}", getattr(now, name), value), controls.set_control(name, value)

    def writes(*names: str) -> Step:
        return step(*map(write, controls.differing(now, wanted, names)))

    brace = writes(*controls.BRACE)
    walk = Step(shows=brace.shows, brace=wanted) if brace.effects else brace
    return writes(*controls.SWITCHES), walk, writes("start_marker")


@frozen
class Audition:
    track_ids: tuple[str, ...] = argument("1 to 64 ordinary tracks to hear from the Arrangement.")
    start_beats: float = argument("In quarter notes of song time.")
    end_beats: float = argument("1 to 512 beats later.")


@frozen(kw_only=True)
class Auditioning:
    targets: tuple[Track, ...]
    transport: Transport
    other_overrides: tuple[str, ...]
    users_setup: Setup = field(eq=False)
    setup_key: str = field(eq=False)

    @property
    def overridden(self) -> list[Track]:
        return [track for track in self.targets if track.arrangement_override]


def _bind_audition(context: LiveContext, request: Audition) -> Auditioning:
    world, count = context.world, len(request.track_ids)
    if not 1 <= count <= MAX_RETURNED_TRACKS:
        raise Refusal(codes.OUT_OF_RANGE(f"Name 1 to {MAX_RETURNED_TRACKS} tracks, not {count}."))
    targets = {track.ref: track for track in map(world.track, request.track_ids)}
    others = (track for track in world.tracks() if track.ref not in targets and not track.is_group)
    transport = world.transport()
    return Auditioning(
        targets=tuple(targets.values()),
        transport=transport,
        other_overrides=tuple(track.name for track in others if track.arrangement_override),
        users_setup=controls.users_setup(context, transport.setup),
        setup_key=controls.setup_key(context),
    )


def _guard_audition(request: Audition, bound: Auditioning) -> Blockers:
    yield from guards.fits_loop_brace(request.start_beats, request.end_beats, bound.transport)
    yield from guards.idle(bound.transport)
    for track in bound.targets:
        if track.arrangement_override is False or track.is_group:
            yield from guards.ordinary(track)
        else:
            yield from guards.returnable(track)


def _propose_audition(request: Audition, bound: Auditioning) -> Proposal[Writes]:
    start, end, now = request.start_beats, request.end_beats, bound.transport.setup
    length = max(end - start, 1.0)
    wanted = evolve(now, loop=True, loop_start=start, loop_length=length, start_marker=start)
    returns = (
        (
            Change("track.arrangement_override", True, False, ref),
            Effect("return_track", {"track": ref}),
        )
        for ref in (track.ref for track in bound.overridden)
    )
    setup = controls.setup_details(bound.users_setup, wanted)
    others = ", ".join(map(repr, bound.other_overrides))
    returned = "".join(f" Return {track.name!r} first." for track in bound.overridden)
    return writing(
        step(*returns),
        *_setup_steps(now, wanted),
        step((_STARTS, Effect("start_playing"))),
        transport=bound.transport,
        conditions=(_STOPPED, _NOT_RECORDING),
        summary=f"Loop beats {start:g} to {end:g} and play.{returned}",
        targets=tuple(track.target for track in bound.targets),
        leaves_alone="Mute, solo and other tracks, which sound too. The loop stays afterwards, "
        "until restore_setup.",
        warnings=(f"The Session still overrides {others}.",) if others else (),
        details={"setup": setup},
        marks={bound.setup_key: setup},
    )


def _claims_audition(bound: Auditioning) -> Claims:
    claimed = [TRANSPORT, *(track.ref for track in bound.targets)]
    return Claims([*claimed, START], claimed)


AUDITION = simple_write(
    name="audition_arrangement_passage",
    description=(
        "From a stopped transport: return the named tracks if they need it, loop a passage and "
        "play it. Only when the user asks to listen."
    ),
    arguments=Audition,
    bind=_bind_audition,
    guard=_guard_audition,
    propose=_propose_audition,
    claims=_claims_audition,
)


@frozen
class RestoreSetup:
    command_id: str | None = argument("Of a take or an audition.", default=None)
    take_id: str | None = argument("The same, for a take.", default=None)


@frozen
class Restoring:
    transport: Transport
    change: SetupChange
    setup_key: str = field(eq=False)


def _bind_restore(context: LiveContext, request: RestoreSetup) -> Restoring:
    ids = {request.command_id, request.take_id} - {None}
    if len(ids) != 1:
        raise Refusal(codes.NOTHING_TO_RESTORE("Give one commandId or takeId."))
    story, document = context.ledger.story(ids.pop() or ""), context.world.identity()
    if "setup" not in story.plan or story.outcome in ("planned", "not_executed", "refused"):
        raise Refusal(codes.NOTHING_TO_RESTORE(f"{story.id!r} is no take or audition that ran."))
    this_run = context.ledger.of_this_run(story.id)
    if not this_run and not (document and document == story.world):
        raise Refusal(codes.NOTHING_TO_RESTORE("That command cannot be shown to be of this Set."))
    change = from_wire(story.plan["setup"], SetupChange)
    # A take that ended early may have left the brace on its way.
    if reached := (story.observed or {}).get("setupRequested"):
        change = evolve(change, ours=from_wire(reached, Setup))
    return Restoring(context.world.transport(), change, controls.setup_key(context))


def _propose_restore(_: RestoreSetup, bound: Restoring) -> Proposal[Writes]:
    now, change = bound.transport.setup, bound.change
    back = controls.restorable(now, change)
    wanted = evolve(now, **back)
    kept = [n for n in controls.differing(change.user, change.ours) if n not in back]
    kept = controls.differing(now, change.user, tuple(kept))
    switches, brace, marker = _setup_steps(now, wanted)
    return writing(
        # Looping comes back only once the brace is home, so that playback is not caught on the way.
        *((brace, marker, switches) if wanted.loop else (switches, brace, marker)),
        transport=bound.transport,
        conditions=(_NOT_RECORDING,),
        summary=f"Put back {_spoken(back)}." if back else "No control still holds our value.",
        leaves_alone=f"Changed since, so kept: {_spoken(kept)}." if kept else "Arms and all clips.",
        marks={bound.setup_key: None},
    )


def _spoken(names: list[str] | dict[str, object]) -> str:
    return ", ".join(name.replace("_", " ") for name in names)


RESTORE_SETUP = simple_write(
    name="restore_setup",
    description=(
        "Put the loop, punch, overdub, Automation Arm and start marker back as the user had them "
        "before a take or an audition. Controls changed since are kept. Record must be off."
    ),
    arguments=RestoreSetup,
    bind=_bind_restore,
    guard=lambda _, bound: guards.not_recording(bound.transport),
    propose=_propose_restore,
    claims=lambda _: Claims([TRANSPORT], [TRANSPORT]),
)
