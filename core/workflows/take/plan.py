"""Planning a take: what it binds, what stands in its way, and what it offers to do."""

from collections.abc import Iterator

from attrs import astuple, evolve, field, frozen

from ... import Change, Proposal, argument
from ...kernel.codec import digest
from ...live import codes, controls, guards, limits, properties
from ...live.guards import Blockers
from ...live.observations import Music, Routing, Setup, Span, Timeline, Track, Transport
from ...live.world import LiveContext
from .state import UNKNOWN, Surroundings, Take

_OVERRUN_SECONDS = 0.5
_RETURN_BY_HAND = "Press Back to Arrangement in Live, or unfreeze that track."
# An occupied range may well send the take to another track.
ARM_LATER = evolve(
    codes.TRACK_UNARMED,
    remedy="Settle the range first. If the take stays on this track, it must be armed.",
    tool=None,
)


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
    setup_keys: tuple[str, ...] = field(eq=False)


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
        occupants=properties.occupants(world, track.ref, request.start_beats, request.end_beats),
        users_setup=controls.users_setup(context, transport.setup),
        setup_keys=controls.setup_keys(context),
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
    yield from guards.at_most(len(bound.clips.starts), limits.MAX_CLIPS - 1, "Arrangement clips")
    yield from guards.ordinary(track)
    yield from guards.unfrozen(track)
    yield from guards.vacant(track, bound.occupants)
    ordinary = [each for each in bound.tracks if not each.is_group]
    for other in ordinary:
        if other.frozen and other.arrangement_override and other.ref != track.ref:
            found = f"The Session overrides {other.name!r}, which is frozen and cannot be returned."
            yield evolve(codes.TRACK_FROZEN(found), remedy=_RETURN_BY_HAND)
    yield from guards.idle(bound.transport)
    if track.is_group:
        return  # Until a track inside it is chosen, nobody can say which are the others.
    yield from _only_the_target_records(track, ordinary)
    if track.armed is False:
        found = f"Track {track.name!r} is not armed."
        code = ARM_LATER if bound.occupants else codes.TRACK_UNARMED
        yield code(found, trackId=track.ref, armed=True)


def _only_the_target_records(target: Track, tracks: list[Track]) -> Blockers:
    """Arrangement Record writes every armed track, and all Session playback, armed or not."""
    overridden = [track for track in tracks if track.arrangement_override and not track.frozen]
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
    around = surroundings(bound.tracks, bound.scenes)
    return Proposal(
        summary=f"Record {track.name!r} from beat {start:g} to {end:g} ({seconds:.3g} s), "
        f"{_input(bound.routing)}. This turns off looping, overdub and Automation Arm, makes that "
        "range the punch range and moves the playhead.",
        targets=(track.target,),
        changes=(Change("timeline.filling", "empty", "covered", track.ref, (start, end)),),
        leaves_alone="Every existing clip, arms, routing and count-in. The punch setup stays "
        "afterwards, until it is restored.",
        warnings=tuple(_warnings(bound)),
        details={"routing": bound.routing, "music": bound.music, "setup": setup},
        marks=dict.fromkeys(bound.setup_keys, setup),
        data=Take(
            track=track.target,
            start=start,
            end=end,
            setup=transport.setup,
            wanted=wanted,
            surroundings=evolve(around, routing=ports(bound.routing)),
            count_in_seconds=_count_in_seconds(bound.music),
            link_wait_seconds=controls.link_wait_seconds(bound.music),
            overrun_seconds=_OVERRUN_SECONDS,
        ),
    )


def _input(routing: Routing) -> str:
    names = [port.name for port in (routing.input_type, routing.input_channel) if port]
    monitoring = routing.monitoring.name if routing.monitoring else "unknown"
    return f"with input {' / '.join(filter(None, names))!r} and monitoring {monitoring}"


def _warnings(bound: Bound) -> Iterator[str]:
    if bound.routing.resampling:
        yield "The input is Resampling: this records Live's whole mix, not a stem."
    if bound.routing.input_type is None or bound.routing.no_input:
        yield "The track has no input, so the take will be empty."
    if bound.music.follows_others:
        yield "Link or the Tempo Follower is on, so others can move the tempo or the transport."


def _seconds(request: RecordTake, music: Music) -> float:
    return (request.end_beats - request.start_beats) * 60 / music.tempo


def _count_in_seconds(music: Music) -> float:
    return music.count_in_bars * music.numerator * 4 / music.denominator * 60 / music.tempo


def surroundings(tracks: tuple[Track, ...], scenes: tuple[str, ...]) -> Surroundings:
    def words(*flags: str) -> str:
        columns = ([getattr(t, flag) for t in tracks if not t.is_group] for flag in flags)
        return " ".join(UNKNOWN if None in column else digest(column) for column in columns)

    return Surroundings(
        topology=digest(([(track.ref, track.group_track_id) for track in tracks], scenes)),
        arms=words("armed", "frozen"),
        session=words("arrangement_override", "playing_slot_index", "fired_slot_index"),
    )


def ports(routing: Routing) -> str:
    return digest(astuple(routing, filter=lambda field, _: bool(field.eq)))
