"""What the clips at a take's punch-in hold.

A clip of the user's can have the recording's name and place, and Live may swap the clip that it is
recording for a finished one. Only their contents tell the two cases apart.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from ...live.limits import SPAN_TOLERANCE
from ...live.native import Native, text
from ...live.observations import Span
from ...live.properties import same
from . import native
from .state import Sighting

# In a longer gap between ticks, a person could have put a clip in the recording's place.
_UNWATCHED_SECONDS = 0.25


class _Held(NamedTuple):
    """`material` is None if it could not be read, and final once the clip is `whole`."""

    material: frozenset[object] | None
    whole: bool = False

    def lives_on_in(self, later: frozenset[object] | None) -> bool:
        if self.material is None:
            return False
        return self.material == later if self.whole else self.material <= (later or set())


# A clip that grows is the recording, whatever it holds so far.
_GROWING = _Held(frozenset())


class Contents:
    def __init__(self, live: Native, start: float, end: float):
        self._live, self._start, self._end = live, start, end
        # By track and clip.
        self._held = defaultdict[str, dict[str, _Held]](dict)

    def add(self, new: Sighting) -> tuple[str, ...]:
        """The earlier clips at the punch-in that it cannot be the finished form of."""
        clip = new.clip
        if not same(clip.start_beats, self._start):
            return ()
        held, material = self._held[new.track], self._material(clip.ref)
        unlike = tuple(ref for ref, earlier in held.items() if not earlier.lives_on_in(material))
        whole = same(clip.end_beats, self._end)
        held[clip.ref] = _GROWING if new.is_growing and not whole else _Held(material, whole)
        return unlike

    def follow(self, sighting: Sighting, end: float) -> None:
        """Its clip now ends at `end`."""
        held, ref = self._held[sighting.track], sighting.clip.ref
        if ref not in held or held[ref].whole:
            return
        if same(end, self._end):
            held[ref] = _Held(self._material(ref), whole=True)
        elif end > sighting.clip.end_beats + SPAN_TOLERANCE:
            held[ref] = _GROWING

    def is_unlike_its_lane(self, sighting: Sighting, older_lane_clips: Collection[str]) -> bool:
        """Whether it could be anybody's, and Live has kept something else as the new pass."""
        held = self._held[sighting.track].get(sighting.clip.ref)
        if held is None or sighting.is_growing or sighting.grew:
            return False
        listed = native.lane_clips(self._live, sighting.track, self._start, self._end)
        if not (passes := [each.ref for each in listed if each.ref not in older_lane_clips]):
            return False
        if held.whole and sighting.stalled <= _UNWATCHED_SECONDS:
            # It was watched, but it may have come before a recording that trails was complete.
            return all(self._live.clip(ref).end_time < self._end - SPAN_TOLERANCE for ref in passes)
        return not any(self._may_be_copies(sighting.clip, ref) for ref in passes)

    def _may_be_copies(self, clip: Span, in_lane: str) -> bool:
        kept, materials = self._live.clip(in_lane), {*map(self._material, (clip.ref, in_lane))}
        alike = len(materials) == 1 or None in materials
        return alike and text(kept.name) == clip.name and same(kept.end_time, clip.end_beats)

    def _material(self, ref: str) -> frozenset[object] | None:
        """Only what a growing clip already shares with the finished one."""
        try:
            clip = self._live.clip(ref)
            if clip.is_midi_clip:
                held = [(note.pitch, note.start_time) for note in clip.get_all_notes_extended()]
            else:
                held = [clip.file_path]
            return frozenset([*held, "envelopes"] if clip.has_envelopes else held)
        except Exception:
            return None
