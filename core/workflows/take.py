"""Record an Arrangement take: one armed track, one empty range, a punch in and out."""

from attrs import astuple, field, frozen

from .. import (
    EVERYTHING,
    Blocker,
    Change,
    Claims,
    HandleRules,
    Proposal,
    Snapshot,
    State,
    Workflow,
    argument,
    handle_finisher,
    handle_reader,
)
from ..codec import digest
from ..live import codes, controls, guards, limits
from ..live.guards import Blockers
from ..live.observations import Music, Routing, Setup, Span, Timeline, Track, Transport
from ..live.receipts import TakeReceipt
from ..live.world import Layout, LiveContext
from .take_machine import TAKE, Surroundings, Take, TakeSeen, report


@frozen
class RecordTake:
    track_id: str = argument("The one armed track.")
    start_beats: float = argument("Punch-in, in quarter notes of song time.")
    end_beats: float = argument("Punch-out: 1 to 512 beats later, and at most 300 s.")


@frozen(kw_only=True)
class Bound:
    document: str
    track: Track
    tracks: tuple[Track, ...]
    scenes: tuple[str, ...]
    routing: Routing
    transport: Transport
    music: Music
    clips: Timeline
    occupants: tuple[Span, ...] = field(eq=False)
    users_setup: Setup = field(eq=False)
    setup_key: str = field(eq=False)


def bind(context: LiveContext, request: RecordTake) -> Bound:
    world = context.world
    track, transport = world.track(request.track_id), world.transport()
    return Bound(
        document=world.identity(),
        track=track,
        tracks=world.tracks(),
        scenes=world.scenes(),
        routing=world.routing(track.ref),
        transport=transport,
        music=world.music(),
        clips=world.timeline(track.ref),
        occupants=world.spans(track.ref, request.start_beats, request.end_beats, most=3),
        users_setup=controls.users_setup(context, transport.setup),
        setup_key=controls.setup_key(context),
    )


def guard(request: RecordTake, bound: Bound) -> Blockers:
    """What cannot be remedied comes first, then the remedies in an order that works."""
    track, count = bound.track, len(bound.tracks)
    yield from guards.fits_loop_brace(request.start_beats, request.end_beats, bound.transport)
    if (seconds := _seconds(request, bound.music)) > limits.MAX_TAKE_SECONDS:
        found = f"At {bound.music.tempo:g} BPM it lasts {seconds:g} s"
        yield codes.OUT_OF_RANGE(f"{found}; the limit is {limits.MAX_TAKE_SECONDS:g} s.")
    yield from guards.at_most(count, limits.MAX_TRACKS, "tracks")
    yield from guards.at_most(count * len(bound.scenes), limits.MAX_SLOTS, "Session slots")
    yield from guards.at_most(len(bound.clips.refs), limits.MAX_CLIPS - 1, "Arrangement clips")
    yield from guards.ordinary(track)
    yield from guards.unfrozen(track)
    yield from guards.vacant(track, bound.occupants)
    yield from guards.idle(bound.transport)
    yield from _only_the_target_records(track, [t for t in bound.tracks if not t.is_group])


def _only_the_target_records(target: Track, tracks: list[Track]) -> Blockers:
    """Arrangement Record writes every armed track, and all Session playback, armed or not."""
    overridden = [track for track in tracks if track.arrangement_override]
    for track in tracks:
        yield from guards.readable(track)
        yield from guards.no_pending_launch(track)
        if track.ref != target.ref:
            yield from guards.unarmed(track)
        elif track.arrangement_override:
            yield from guards.unarmed(track, ", so it cannot return; arm it again afterwards")
        if not track.arrangement_override:
            yield from guards.no_clip_playing(track)
    for first in range(0, len(overridden), limits.MAX_RETURNED_TRACKS):
        batch = overridden[first : first + limits.MAX_RETURNED_TRACKS]
        found = f"The Session overrides {', '.join(repr(track.name) for track in batch)}."
        yield codes.TRACK_OVERRIDDEN(found, trackIds=[track.ref for track in batch])
    if target.armed is False and not target.is_group:
        found = f"Track {target.name!r} is not armed."
        yield codes.TRACK_UNARMED(found, trackId=target.ref, armed=True)


def propose(request: RecordTake, bound: Bound) -> Proposal[Take]:
    track, start, end = bound.track, request.start_beats, request.end_beats
    seconds, transport = _seconds(request, bound.music), bound.transport
    wanted = Setup(
        punch_in=True,
        punch_out=True,
        loop_start=start,
        loop_length=max(end - start, 1.0),
        start_marker=start,
    )
    setup = controls.setup_details(bound.users_setup, wanted)
    return Proposal(
        summary=f"Record {track.name!r} from beat {start:g} to {end:g} ({seconds:.3g} s), turning "
        "off looping, overdub and Automation Arm and making that range the punch range.",
        targets=(track.target,),
        changes=(Change("timeline.filling", "empty", "covered", track.ref, (start, end)),),
        leaves_alone="Every existing clip, arms, routing and count-in. The punch setup stays "
        "afterwards, until restore_setup.",
        warnings=tuple(_warnings(bound)),
        details={"routing": bound.routing, "music": bound.music, "setup": setup},
        marks={bound.setup_key: setup},
        data=Take(
            track=track.target,
            start=start,
            end=end,
            setup=transport.setup,
            wanted=wanted,
            surroundings=_surroundings(bound.tracks, bound.scenes, bound.routing),
        ),
    )


def _warnings(bound: Bound) -> list[str]:
    routing, source = bound.routing, bound.routing.input_type
    found = {
        "The input is Resampling: this records Live's whole mix, not a stem.": routing.resampling,
        "The track has no input, so the take will be empty.": not source
        or source.name == "No Input",
        "Link or the Tempo Follower is on, so others can move the tempo or the transport.": (
            bound.music.follows_others
        ),
    }
    return [warning for warning, applies in found.items() if applies]


def _seconds(request: RecordTake, music: Music) -> float:
    return (request.end_beats - request.start_beats) * 60 / music.tempo


def _surroundings(
    tracks: tuple[Track, ...], scenes: tuple[str, ...], routing: Routing | None
) -> Surroundings:
    ordinary = [track for track in tracks if not track.is_group]
    arms = [(track.armed, track.frozen) for track in ordinary]
    session = [(t.arrangement_override, t.playing_slot_index, t.fired_slot_index) for t in ordinary]
    if any(None in flags for flags in arms + session):
        raise LookupError("a track does not give its arm or Session state")
    topology = [(track.ref, track.group_track_id) for track in tracks]
    ports = routing and astuple(routing, filter=lambda field, _: bool(field.eq))
    return Surroundings(digest((topology, scenes)), digest(arms), digest(session), digest(ports))


def _see(context: LiveContext, state: State[Take], layout: Layout, *, clips: bool) -> TakeSeen:
    world, take, tracks = context.world, state.data, layout.tracks()
    track_id = next((track.id for track in tracks if track.ref == take.track.ref), None)
    routing = layout.routing(take.track.ref) if track_id else None
    return TakeSeen(
        world.transport(),
        _surroundings(tracks, layout.scenes(), routing),
        world.spans(take.track.ref, take.start, take.end, most=64) if clips and track_id else (),
        track_id=track_id,
    )


def observe(context: LiveContext, state: State[Take]) -> TakeSeen:
    return _see(context, state, context.world, clips=True)


def glance(context: LiveContext, state: State[Take]) -> TakeSeen:
    return _see(context, state, context.world.watched(), clips=state.phase != "recording")


def _busy(take: Snapshot[Take, TakeSeen]) -> Blocker:
    found = f"The take on {take.data.track.name!r} is still {report(take).status}."
    return codes.TAKE_UNRESOLVED(found, takeId=take.id)


def _transport_resolved(take: Snapshot[Take, TakeSeen]) -> Blockers:
    if take.phase == "ownership_lost" and take.seen:
        yield from guards.idle(take.seen.transport)


RECORD_TAKE = Workflow(
    name="record_arrangement_take",
    description=(
        "Record one armed track into an empty Arrangement range, from a stopped transport with "
        "no other track armed and no Session playback. It starts at once and stops by itself. "
        "Keep the takeId and read get_arrangement_take until it ends; never send it again."
    ),
    arguments=RecordTake,
    result=TakeReceipt,
    bind=bind,
    guard=guard,
    propose=propose,
    claims=lambda _: Claims([EVERYTHING], [EVERYTHING]),
    machine=TAKE,
    seen=TakeSeen,
    observe=observe,
    glance=glance,
    report=report,
    succeeded=lambda state: state.phase == "stopped" and state.data.range_covered,
    attention=("start_unverified", "not_advancing", "cleanup_failed", "ownership_lost"),
    handle=HandleRules(
        noun="take",
        busy=_busy,
        full=codes.TOO_MANY_TAKES,
        most_running=1,
        release_guard=_transport_resolved,
    ),
)
GET_TAKE = handle_reader(
    RECORD_TAKE,
    name="get_arrangement_take",
    description=(
        "A take's status and new clips, or all retained takes. rangeCovered compares spans only: "
        "it proves nothing about notes or sound."
    ),
)
FINISH_TAKE = handle_finisher(
    RECORD_TAKE,
    name="finish_arrangement_take",
    description=(
        "Release an ended take's handle, keeping its clips; or stop it early with cancel: true. "
        "While the stop is pending, released is false: read the take, then finish it again."
    ),
)
