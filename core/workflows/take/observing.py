"""How a take looks at Live: in full, or at a glance on a quiet tick."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from attrs import evolve

from ... import State
from ...kernel.refusals import describe
from ...live import guards
from ...live.observations import NOTHING_FIRED, Evidence, Span, Track
from ...live.world import LiveContext, LiveWorld
from . import plan
from .machine import ROLLING, TAKE
from .state import Surroundings, Take, TakeSeen

_MOST_CLIPS = 64
# Enough to see past the clip that Live is recording.
_NEXT_CLIPS = 3
_OWNS_NOTHING = (*TAKE.ended, "collecting")


class _Survey(NamedTuple):
    surroundings: Surroundings = Surroundings()
    track_id: str | None = None
    unread: str | None = None
    also_armed: tuple[str, ...] = ()
    session_active: bool = False


def observe(context: LiveContext, state: State[Take]) -> TakeSeen:
    world, take = context.world, state.data
    if state.phase in _OWNS_NOTHING:
        seen = _see_own_track(world, state)
    else:
        survey = _survey(world, take)
        seen = _see(world, take, survey, world.spans, (take.track.ref, *survey.also_armed))
    if state.phase in ("collecting", "withdrawing"):
        with suppress(Exception):
            midi = (clip.ref for clip in seen.clips if clip.type == "midi")
            return evolve(seen, note_counts={ref: world.notes(ref, 0, 0)[0] for ref in midi})
    return seen


def glance(context: LiveContext, state: State[Take]) -> TakeSeen:
    """Reads the transport, and the rest only if a listener has marked a change."""
    world, take, watched = context.world, state.data, context.world.watched()
    if state.phase in _OWNS_NOTHING:
        return _see_own_track(world, state)
    key = f"take/{take.track.ref}"
    survey = watched.keep(key, lambda: _survey(world, take), lambda found: not found.unread)
    # No listener says that a clip has grown, which matters only once the recording is over.
    return _see(world, take, survey, watched.spans if state.phase in ROLLING else world.spans, ())


def _see_own_track(world: LiveWorld, state: State[Take]) -> TakeSeen:
    """Once it owns nothing, a take's receipt must not depend on other tracks."""
    take, track = state.data, world.find_track(state.data.track.ref)
    return TakeSeen(
        world.transport(),
        clips=world.spans(track.ref, take.start, take.end, _MOST_CLIPS) if track else (),
        track_id=track.id if track else None,
        evidence=None if state.phase in TAKE.ended else _evidence(world, take, (take.track.ref,)),
    )


def _survey(world: LiveWorld, take: Take) -> _Survey:
    """As much as can be read: a stop needs only the transport."""
    found = _Survey()
    try:
        tracks, scenes, target = world.tracks(), world.scenes(), take.track.ref
        ordinary = [track for track in tracks if not track.is_group]
        found = _Survey(
            plan.surroundings(tracks, scenes),
            track_id=next((track.id for track in tracks if track.ref == target), None),
            unread=next((b.message for track in ordinary for b in guards.readable(track)), None),
            also_armed=tuple(t.ref for t in ordinary if t.armed and t.ref != target),
            session_active=any(map(_in_session, ordinary)),
        )
        ports = plan.ports(world.routing(target)) if found.track_id else ""
        return found._replace(surroundings=evolve(found.surroundings, routing=ports))
    except Exception as error:
        return found._replace(unread=describe(error))


def _in_session(track: Track) -> bool:
    playing, fired = track.playing_slot_index, track.fired_slot_index
    launched = playing not in (None, -1) or fired not in (None, NOTHING_FIRED)
    return launched or bool(track.arrangement_override)


def _see(
    world: LiveWorld,
    take: Take,
    survey: _Survey,
    spans: Callable[..., tuple[Span, ...]],
    look_again: tuple[str, ...],
) -> TakeSeen:
    transport, unread = world.transport(), survey.unread
    here = take.start if transport.counting_in else max(transport.position, take.start)
    try:
        clips = spans(take.track.ref, take.start, take.end, _MOST_CLIPS) if survey.track_id else ()
        armed = survey.also_armed if here < take.end else ()
        others = [clip for ref in armed for clip in world.spans(ref, here, take.end, _NEXT_CLIPS)]
    except Exception as error:
        clips, others, unread = (), [], describe(error)
    return TakeSeen(
        transport,
        survey.surroundings,
        clips,
        track_id=survey.track_id,
        unread=unread,
        session_active=survey.session_active,
        other_clips=tuple(others),
        evidence=_evidence(world, take, look_again),
    )


def _evidence(world: LiveWorld, take: Take, look_again: tuple[str, ...]) -> Evidence | None:
    return world.evidence(*look_again) if take.recording_requested else None
