"""Single properties of Live, by name. Writes read them back, and inspections look at them again.

These are the shared ones. A feature adds its own through `Feature.properties`.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from attrs import frozen

from ..kernel.proposals import Change
from . import notes
from .limits import OVERWRITE_TOLERANCE, SPAN_TOLERANCE
from .observations import NOTHING_FIRED, Clip, Routing, Setup, Span, Track, Transport
from .world import LiveWorld

AUDIO_PHRASE = "audio"


@frozen
class Readback:
    fact: str
    target: str | None
    before: Any
    intended: Any
    observed: Any


def read(world: LiveWorld, change: Change) -> Any:
    """The fact as it is now. Its name starts with what its target is: song, track, clip..."""
    kind, _, name = change.fact.partition(".")
    if special := _DERIVED.get(change.fact) or world.properties.get(change.fact):
        return special(world, change.target or "", *change.at)
    return plain(getattr(_SUBJECTS[kind](world, change.target or ""), name))


def is_shared(fact: str) -> bool:
    """Whether `read` knows it without a feature's help."""
    kind, _, name = fact.partition(".")
    return fact in _DERIVED or hasattr(_OBSERVATIONS.get(kind), name)


def plain(value: object) -> Any:
    """A port as its ID, and a choice as its number."""
    return getattr(value, "id", getattr(value, "value", value))


def same(found: Any, expected: Any) -> bool:
    if isinstance(found, float) and isinstance(expected, float):
        return abs(found - expected) <= SPAN_TOLERANCE
    return found == expected


def is_saved(fact: str) -> bool:
    """Whether a Set keeps it. What is playing is not work that a crash can lose."""
    return not fact.startswith(("transport.", "clip.launched", "track.arrangement_override"))


def already_so(changes: Iterable[Change]) -> bool:
    return all(same(change.before, change.intended) for change in changes)


def covers(spans: Sequence[Span], start: float, end: float) -> bool:
    reached = start
    for span in spans:
        if span.start_beats <= reached + SPAN_TOLERANCE:
            reached = max(reached, span.end_beats)
    return reached >= end - SPAN_TOLERANCE


def occupants(
    world: LiveWorld, track: str, start: float, end: float, most: int = 4
) -> tuple[Span, ...]:
    """The first few Arrangement clips that writing from `start` to `end` would cut, if barely."""
    near = world.spans(track, start - 2 * SPAN_TOLERANCE, end + 2 * SPAN_TOLERANCE, most + 2)
    low, high = start + OVERWRITE_TOLERANCE, end - OVERWRITE_TOLERANCE
    return tuple(span for span in near if span.end_beats > low and span.start_beats < high)[:most]


def clip_in_slot(world: LiveWorld, track: str, slot: float) -> Clip | None:
    ref = world.slot(track, int(slot)).ref
    return world.find_clip(ref) if ref else None


def clip_starting_at(world: LiveWorld, track: str, beat: float) -> Clip | None:
    spans = world.spans(track, beat, math.inf, most=1)
    return world.find_clip(spans[0].ref) if spans and same(spans[0].start_beats, beat) else None


def _clip(world: LiveWorld, ref: str) -> Clip:
    if clip := world.find_clip(ref):
        return clip
    raise LookupError("the clip has been deleted")


def _phrase(world: LiveWorld, clip: Clip | None) -> str | None:
    if clip is None:
        return None
    return notes.fingerprint(world.notes(clip.ref)[1]) if clip.type == "midi" else AUDIO_PHRASE


def _filling(world: LiveWorld, track: str, start: float, end: float) -> str:
    spans = world.spans(track, start, end)
    return "covered" if covers(spans, start, end) else "partly filled" if spans else "empty"


def _launched(world: LiveWorld, ref: str) -> bool:
    clip = _clip(world, ref)
    return world.track(clip.track).has_launched(clip.slot)


def _launch_pending(world: LiveWorld, track: str) -> bool | None:
    fired = world.track(track).fired_slot_index
    return None if fired is None else fired != NOTHING_FIRED


def _sounding(world: LiveWorld, ref: str) -> bool:
    return _clip(world, ref).is_playing and world.transport().playing


def _of_track_at(field: str) -> Callable[[LiveWorld, str, float], Any]:
    return lambda world, _, index: getattr(world.find_track(f"track-{int(index)}"), field, None)


_SUBJECTS: dict[str, Callable[[LiveWorld, str], object]] = {
    "transport": lambda world, _: world.transport(),
    "setup": lambda world, _: world.transport().setup,
    "track": lambda world, ref: world.track(ref),
    "routing": lambda world, ref: world.routing(ref),
    "clip": _clip,
}

_OBSERVATIONS = dict(zip(_SUBJECTS, (Transport, Setup, Track, Routing, Clip), strict=True))

_DERIVED: dict[str, Callable[..., Any]] = {
    "song.track_count": lambda world, _: world.track_count(),
    "song.track_name": _of_track_at("name"),
    "song.track_type": _of_track_at("type"),
    "song.track_id": _of_track_at("id"),
    "song.track_armed": _of_track_at("armed"),
    "track.launch_pending": _launch_pending,
    "clip.launched": _launched,
    "clip.sounding": _sounding,
    "clip.phrase": lambda world, ref: _phrase(world, _clip(world, ref)),
    "slot.name": lambda *where: getattr(clip_in_slot(*where), "name", None),
    "slot.phrase": lambda world, *where: _phrase(world, clip_in_slot(world, *where)),
    "timeline.name": lambda *where: getattr(clip_starting_at(*where), "name", None),
    "timeline.clip_id": lambda *where: getattr(clip_starting_at(*where), "id", None),
    "timeline.phrase": lambda world, *where: _phrase(world, clip_starting_at(world, *where)),
    "timeline.filling": _filling,
}
