"""Steps on the transport: play, and audition a passage."""

from typing import Literal

from attrs import evolve, field, frozen

from ... import Change, Claims, Effect, Proposal, argument
from ...live import controls, guards
from ...live.controls import START, TRANSPORT
from ...live.guards import Blockers
from ...live.limits import MAX_RETURNED_TRACKS
from ...live.observations import Setup, Track, Transport
from ...live.world import LiveContext
from .declaring import (
    NOT_RECORDING,
    set_controls,
    simple_write,
    together,
    walk_brace,
    write,
    writing,
)
from .machine import Step, Writes


@frozen
class Play:
    from_: Literal["start", "continue"] = argument(
        "The start marker, or where playback last stopped.",
        default="start",
        metadata={"wire": "from"},
    )


@frozen
class Playing:
    transport: Transport
    link_wait: float = field(eq=False)


def _bind_play(context: LiveContext, _: Play) -> Playing:
    return Playing(context.world.transport(), controls.link_wait_seconds(context.world.music()))


def _propose_play(request: Play, bound: Playing) -> Proposal[Writes]:
    transport, from_marker = bound.transport, request.from_ == "start"
    play = Effect("start_playing" if from_marker else "continue_playing")
    where = f"beat {transport.setup.start_marker:g}" if from_marker else "where it stopped"
    return writing(
        write(
            [play], Change("transport.playing", transport.playing, True), patience=bound.link_wait
        ),
        summary="Live is already playing." if transport.playing else f"Play from {where}.",
        leaves_alone="The loop, record and every clip.",
    )


TRANSPORT_PLAY = simple_write(
    name="transport_play",
    description="Start playback, with record off. Launched Session clips resume too.",
    arguments=Play,
    bind=_bind_play,
    guard=lambda _, bound: guards.not_recording(bound.transport),
    propose=_propose_play,
    claims=lambda _: Claims([TRANSPORT, START], [TRANSPORT]),
)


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
    link_wait: float = field(eq=False)
    users_setup: Setup = field(eq=False)
    setup_keys: tuple[str, ...] = field(eq=False)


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
        link_wait=controls.link_wait_seconds(world.music()),
        users_setup=controls.users_setup(context, transport.setup),
        setup_keys=controls.setup_keys(context),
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
    playing = Change("transport.playing", False, True)
    others = ", ".join(map(repr, bound.other_overrides))
    returned = "".join(
        f" Return {t.name!r} first." for t in bound.targets if t.arrangement_override
    )
    return writing(
        together(map(_return, bound.targets)),
        set_controls(now, wanted, ["loop"]),
        walk_brace(now, wanted),
        set_controls(now, wanted, ["start_marker"]),
        write([Effect("start_playing")], playing, patience=bound.link_wait),
        transport=bound.transport,
        conditions=(NOT_RECORDING,),
        timely=True,
        summary=f"Loop beats {start:g} to {end:g} and play.{returned}",
        targets=tuple(track.target for track in bound.targets),
        leaves_alone="Mute, solo and other tracks, which sound too. The loop stays afterwards, "
        "until restore_setup.",
        warnings={f"The Session still overrides {others}.": others},
        details={"setup": setup},
        marks=dict.fromkeys(bound.setup_keys, setup),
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
