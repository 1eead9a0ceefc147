"""How a take looks at Live: in full, or at a glance on a quiet tick."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

from attrs import evolve

from ... import State, describe_error
from ...live import guards
from ...live.observations import NOTHING_FIRED, Span, Track, Transport
from ...live.world import LiveContext, LiveWorld
from . import native, overwrites, plan, provenance
from .conditions import finished_clips
from .machine import ROLLING, TAKE
from .receipt import LaneTake
from .recording_log import RecordingLog
from .state import RECORD_TOOL, Evidence, Surroundings, Take, TakeSeen

_MOST_CLIPS = 64
# Enough to see past the clip that Live is recording.
_NEXT_CLIPS = 3
_OWNS_NOTHING = (*TAKE.ended, "collecting")
_RECORDING = (*ROLLING, "watching")
_WINDING_UP = ("collecting", "withdrawing")

_Spans = Callable[[str, float, float, int], tuple[Span, ...]]


class _Survey(NamedTuple):
    track_ids: dict[str, str]
    surroundings: Surroundings = Surroundings()
    unread: str | None = None
    also_armed: tuple[str, ...] = ()
    session_active: bool = False


def observe(context: LiveContext, state: State[Take]) -> TakeSeen:
    world, take = context.world, state.data
    if state.phase == "preparing":
        world.listener(RecordingLog).expect(take)
    if state.phase in _OWNS_NOTHING:
        seen = _see_own_tracks(world, state)
    else:
        survey = _survey(world, take)
        seen = _see(world, take, survey, world.spans, (*take.track_refs, *survey.also_armed))
        if seen.unread and state.phase in _RECORDING:
            # What was read before holds until a listener marks a change, but for a clip's length.
            spans = world.watched().spans if seen.transport.recording else world.spans
            seen = _see(world, take, _kept_survey(world, take), spans, ())
    if state.phase not in _WINDING_UP:
        return seen
    seen = _with_lanes(context, take, seen, [each.take_id for each in take.replaces])
    with suppress(Exception):
        midi = (clip.ref for clip in seen.clips if clip.type == "midi")
        return evolve(seen, note_counts={ref: world.notes(ref, 0, 0)[0] for ref in midi})
    return seen


def glance(context: LiveContext, state: State[Take]) -> TakeSeen:
    """Reads the transport, and the rest only if a listener has marked a change."""
    world, take, watched = context.world, state.data, context.world.watched()
    if state.phase in _OWNS_NOTHING:
        seen = _see_own_tracks(world, state)
        return seen if state.phase in TAKE.ended else _with_lanes(context, take, seen, ())
    survey = _kept_survey(world, take)
    # No listener says that a clip has grown, which matters only once the recording is over.
    return _see(
        world, take, survey, watched.spans if state.phase in _RECORDING else world.spans, ()
    )


def _see_own_tracks(world: LiveWorld, state: State[Take]) -> TakeSeen:
    """Once it owns nothing, a take's receipt must not depend on other tracks."""
    take, ended = state.data, state.phase in TAKE.ended
    ids = {track.ref: track.id for track in map(world.find_track, take.track_refs) if track}
    seen = TakeSeen(
        world.transport(),
        track_ids=ids,
        evidence=None if ended else _evidence(world, take, take.track_refs),
    )
    return _with_clips(world, take, seen, world.spans)


def _with_clips(world: LiveWorld, take: Take, seen: TakeSeen, spans: _Spans) -> TakeSeen:
    found = {ref: spans(ref, take.start, take.end, _MOST_CLIPS) for ref in seen.track_ids}
    clips = [clip for on_track in found.values() for clip in on_track]
    if take.replaces:
        log, earlier = world.listener(RecordingLog), {each.take_id for each in take.replaces}
        for track in provenance.tracks_with_an_impostor(take, seen):
            log.stop_replacing(track)
        clips = [clip for clip in clips if not log.own_takes.gives_way(clip.ref, earlier)]
    tracks = {clip.ref: t.ref for t in take.more_tracks for clip in found.get(t.ref, ())}
    return evolve(seen, clips=tuple(clips), clip_tracks=tracks)


def _with_lanes(
    context: LiveContext, take: Take, seen: TakeSeen, read_again: Collection[str]
) -> TakeSeen:
    """Once record is off, note the take's clips for a later retake, and find it in the lanes."""
    if seen.transport.recording or not take.recording_requested:
        return seen
    log, lanes = context.world.listener(RecordingLog), list[LaneTake]()
    # Only one take runs at a time.
    take_id = next(each.id for each in context.commands.running() if each.tool == RECORD_TOOL)
    # If anything else has touched the range, it is not certain which clips are the take's.
    own = () if overwrites.overwritten(take, seen) else finished_clips(take, seen)
    try:
        for track in seen.track_ids:
            log.keep(take_id, track, [clip.ref for clip in seen.on_track(take, track, own)])
            lanes += log.own_takes.in_lanes(track, take.start, take.end, read_again)
    except Exception:
        return evolve(seen, lanes=(), awaits_lane=True)
    return evolve(seen, lanes=tuple(lanes), awaits_lane=log.own_takes.awaits_lane(take_id))


def _kept_survey(world: LiveWorld, take: Take) -> _Survey:
    key = f"take/{'+'.join(take.track_refs)}"
    return world.watched().keep(key, lambda: _survey(world, take), lambda found: not found.unread)


def _survey(world: LiveWorld, take: Take) -> _Survey:
    """As much as can be read: a stop needs only the transport."""
    found = _Survey({})
    try:
        tracks, scenes, targets = world.tracks(), world.scenes(), take.track_refs
        ordinary = [track for track in tracks if not track.is_group]
        ids = {track.ref: track.id for track in tracks}
        found = _Survey(
            {ref: ids[ref] for ref in targets if ref in ids},
            plan.surroundings(tracks, scenes),
            unread=next((b.message for track in ordinary for b in guards.readable(track)), None),
            also_armed=tuple(t.ref for t in ordinary if t.armed and t.ref not in targets),
            session_active=any(map(_in_session, ordinary)),
        )
        ports = plan.ports(map(world.routing, found.track_ids))
        return found._replace(surroundings=evolve(found.surroundings, routing=ports))
    except Exception as error:
        return found._replace(unread=describe_error(error))


def _in_session(track: Track) -> bool:
    playing, fired = track.playing_slot_index, track.fired_slot_index
    launched = playing not in (None, -1) or fired not in (None, NOTHING_FIRED)
    return launched or bool(track.arrangement_override)


def _transport(world: LiveWorld, take: Take) -> Transport:
    """A failed read costs no performance while the listeners show that nothing has changed."""
    try:
        return world.transport()
    except Exception:
        if take.recording_requested and (last := world.last_transport(unchanged=True)):
            return last
        raise


def _see(
    world: LiveWorld, take: Take, survey: _Survey, spans: _Spans, look_again: tuple[str, ...]
) -> TakeSeen:
    transport = _transport(world, take)
    leads_in = not take.recording_requested or transport.position < take.start
    seen = TakeSeen(
        transport,
        survey.surroundings,
        track_ids=survey.track_ids,
        unread=survey.unread,
        session_active=survey.session_active,
        meter=native.meter(world.native) if take.meters and leads_in else None,
        evidence=_evidence(world, take, look_again),
    )
    here = take.start if transport.counting_in else max(transport.position, take.start)
    try:
        armed = survey.also_armed if here < take.end else ()
        others = [clip for ref in armed for clip in world.spans(ref, here, take.end, _NEXT_CLIPS)]
        seen = _with_clips(world, take, seen, spans)
        return evolve(seen, other_clips=tuple(others)) if others else seen
    except Exception as error:
        return evolve(seen, unread=describe_error(error))


def _evidence(world: LiveWorld, take: Take, look_again: tuple[str, ...]) -> Evidence | None:
    return world.listener(RecordingLog).evidence(look_again) if take.recording_requested else None
