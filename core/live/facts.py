"""Single facts about Live, by name. Writes read them back, and inspections look at them again."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from ..proposals import Change
from . import notes
from .limits import SPAN_TOLERANCE
from .observations import Clip, Span
from .world import LiveWorld


def read(world: LiveWorld, change: Change) -> Any:
    """The fact as it is now. Its name starts with what its target is: song, track, clip..."""
    kind, _, name = change.fact.partition(".")
    if special := _DERIVED.get(change.fact):
        return special(world, change.target or "", *change.at)
    value = getattr(_SUBJECTS[kind](world, change.target or ""), name)
    return getattr(value, "id", getattr(value, "value", value))


def same(found: Any, expected: Any) -> bool:
    if isinstance(found, float) and isinstance(expected, float):
        return abs(found - expected) <= SPAN_TOLERANCE
    return found == expected


def covers(spans: Sequence[Span], start: float, end: float) -> bool:
    reached = start
    for span in spans:
        if span.start_beats <= reached + SPAN_TOLERANCE:
            reached = max(reached, span.end_beats)
    return reached >= end - SPAN_TOLERANCE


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
    return notes.fingerprint(world.notes(clip.ref)[1]) if clip.type == "midi" else "audio"


def _filling(world: LiveWorld, track: str, start: float, end: float) -> str:
    spans = world.spans(track, start, end)
    return "covered" if covers(spans, start, end) else "partly filled" if spans else "empty"


def _launched(world: LiveWorld, ref: str) -> bool:
    clip = _clip(world, ref)
    return world.track(clip.track).has_launched(clip.slot)


def _of_track_at(world: LiveWorld, _: str, index: float, field: str) -> Any:
    return getattr(world.find_track(f"track-{int(index)}"), field, None)


_SUBJECTS: dict[str, Callable[[LiveWorld, str], object]] = {
    "transport": lambda world, _: world.transport(),
    "setup": lambda world, _: world.transport().setup,
    "track": lambda world, ref: world.track(ref),
    "routing": lambda world, ref: world.routing(ref),
    "clip": _clip,
}

_DERIVED: dict[str, Callable[..., Any]] = {
    "song.track_count": lambda world, _: world.track_count(),
    "song.track_name": lambda *where: _of_track_at(*where, field="name"),
    "song.track_id": lambda *where: _of_track_at(*where, field="id"),
    "song.track_armed": lambda *where: _of_track_at(*where, field="armed"),
    "clip.launched": _launched,
    "clip.phrase": lambda world, ref: _phrase(world, _clip(world, ref)),
    "slot.name": lambda *where: getattr(clip_in_slot(*where), "name", None),
    "slot.phrase": lambda world, *where: _phrase(world, clip_in_slot(world, *where)),
    "timeline.name": lambda *where: getattr(clip_starting_at(*where), "name", None),
    "timeline.clip_id": lambda *where: getattr(clip_starting_at(*where), "id", None),
    "timeline.phrase": lambda world, *where: _phrase(world, clip_starting_at(world, *where)),
    "timeline.filling": _filling,
}
