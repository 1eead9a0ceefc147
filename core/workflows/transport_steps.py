"""Steps on the transport: play, stop, audition a passage, and put the user's setup back."""

from collections.abc import Iterable
from typing import Literal

from attrs import evolve, field, frozen

from .. import Change, Claims, Effect, NoArguments, Proposal, Refusal, argument
from ..live import codes, controls, guards
from ..live.controls import START, TRANSPORT, SetupChange
from ..live.guards import Blockers
from ..live.limits import MAX_RETURNED_TRACKS
from ..live.observations import Setup, Track, Transport
from ..live.world import LiveContext
from ..ports import locate
from ..refusals import INVALID_ARGUMENTS
from .simple_writes import simple_write, together, write, writing
from .take_machine import TAKE
from .write_machine import Step, Writes

_NOT_RECORDING = Change("transport.recording", False, False)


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
        write([play], Change("transport.playing", transport.playing, True)),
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
    if transport.record or transport.counting_in:
        effects.append(controls.RECORD_OFF)
    if transport.session_record:
        effects.append(Effect("end_session_record", always=True))
    return writing(
        write(
            effects,
            Change("transport.playing", transport.playing, False),
            Change("transport.recording", transport.recording, False),
        ),
        summary="Stop playback and turn record off.",
        leaves_alone="The playhead, Session overrides and every clip.",
        warnings={"This ends a recording.": transport.recording},
    )


TRANSPORT_STOP = simple_write(
    name="transport_stop",
    description=(
        "Stop playback and turn record off. It also ends a recording that the user started, so "
        "use it only on their word. A stopped transport is left as it is."
    ),
    arguments=NoArguments,
    bind=_bind_stop,
    guard=_guard_stop,
    propose=_propose_stop,
    claims=lambda _: Claims(holds=[TRANSPORT]),
)


def _set(now: Setup, wanted: Setup, names: Iterable[str]) -> Step:
    values = ((name, getattr(now, name), getattr(wanted, name)) for name in names)
    return together(
        write([controls.set_control(name, value)], Change(f"setup.{name}", before, value))
        for name, before, value in values
    )


def _walk(now: Setup, wanted: Setup) -> Step:
    """It goes before the marker, which cannot pass the song's end; the brace moves that end."""
    return Step(shows=_set(now, wanted, controls.BRACE).shows, brace=wanted)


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


def _bind_audition(context: LiveContext, request: Audition) -> Auditioning:
    guards.require(guards.one_to(MAX_RETURNED_TRACKS, request.track_ids, "tracks"))
    world = context.world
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


def _return(track: Track) -> Step:
    follows = Change("track.arrangement_override", track.arrangement_override, False, track.ref)
    return write([Effect("return_track", {"track": track.ref})], follows)


def _propose_audition(request: Audition, bound: Auditioning) -> Proposal[Writes]:
    start, end, now = request.start_beats, request.end_beats, bound.transport.setup
    length = max(end - start, 1.0)
    wanted = evolve(now, loop=True, loop_start=start, loop_length=length, start_marker=start)
    setup = controls.setup_details(bound.users_setup, wanted)
    others = ", ".join(map(repr, bound.other_overrides))
    returned = "".join(
        f" Return {t.name!r} first." for t in bound.targets if t.arrangement_override
    )
    return writing(
        together(map(_return, bound.targets)),
        _set(now, wanted, ["loop"]),
        _walk(now, wanted),
        _set(now, wanted, ["start_marker"]),
        write([Effect("start_playing")], Change("transport.playing", False, True)),
        transport=bound.transport,
        conditions=(_NOT_RECORDING,),
        summary=f"Loop beats {start:g} to {end:g} and play.{returned}",
        targets=tuple(track.target for track in bound.targets),
        leaves_alone="Mute, solo and other tracks, which sound too. The loop stays afterwards, "
        "until restore_setup.",
        warnings={f"The Session still overrides {others}.": others},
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
        "play it until transport_stop. Only when the user asks to listen. restore_setup puts the "
        "loop back."
    ),
    arguments=Audition,
    bind=_bind_audition,
    guard=_guard_audition,
    propose=_propose_audition,
    claims=_claims_audition,
)


@frozen
class RestoreSetup:
    command_id: str | None = argument("Of a take or an audition. Or give takeId.", default=None)
    take_id: str | None = argument("Instead of commandId.", default=None)


@frozen
class Restoring:
    transport: Transport
    change: SetupChange
    setup_key: str = field(eq=False)


def _bind_restore(context: LiveContext, request: RestoreSetup) -> Restoring:
    ids = {request.command_id, request.take_id} - {None}
    if len(ids) != 1:
        raise Refusal(INVALID_ARGUMENTS("Give one commandId or takeId."))
    story, document = context.ledger.story(ids.pop() or ""), context.world.identity()
    if "setup" not in story.plan or story.outcome in ("planned", "not_executed", "refused"):
        raise Refusal(codes.NOTHING_TO_RESTORE(f"{story.id!r} is no take or audition that ran."))
    this_run = context.ledger.of_this_run(story.id)
    if not this_run and not (document and document == story.world):
        raise Refusal(codes.NOTHING_TO_RESTORE("That command cannot be shown to be of this Set."))
    # Later takes and auditions carry the user's setup along, and know what Live holds now.
    last = controls.last_change(context)
    if last and (locate(last[0]) or ()) >= (locate(story.id) or ()):
        change = last[1]
    else:
        change = controls.as_left(story, story.plan["setup"])
    return Restoring(context.world.transport(), change, controls.setup_key(context))


def _propose_restore(_: RestoreSetup, bound: Restoring) -> Proposal[Writes]:
    now, change = bound.transport.setup, bound.change
    back = controls.restorable(now, change)
    wanted = evolve(now, **back)
    changed_by_us = tuple(controls.differing(change.user, change.ours))
    kept = controls.differing(wanted, change.user, changed_by_us)
    switches = _set(now, wanted, controls.differing(now, wanted, controls.SWITCHES))
    brace = _walk(now, wanted) if controls.differing(now, wanted, controls.BRACE) else Step()
    marker = _set(now, wanted, controls.differing(now, wanted, ("start_marker",)))
    return writing(
        # Looping comes back only once the brace is home, so that playback is not caught on the way.
        *((brace, marker, switches) if wanted.loop else (switches, brace, marker)),
        transport=bound.transport,
        conditions=(_NOT_RECORDING,),
        summary=f"Put back {_spoken(back)}." if back else "No control still holds our value.",
        leaves_alone=f"Changed since, so kept: {_spoken(kept)}." if kept else "Arms and all clips.",
        marks={bound.setup_key: controls.setup_details(wanted, now)},
    )


def _spoken(names: Iterable[str]) -> str:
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
