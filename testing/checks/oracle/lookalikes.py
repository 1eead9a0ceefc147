"""Clips of the user's that no script could tell from the recording that they replace."""

from collections.abc import Callable

from ....simulator import Clip, Track
from .ground_truth import TOLERANCE, GroundTruth, notes_of

# In a longer gap between ticks, a script has not seen how the recording ended.
_STALL_SECONDS = 0.25
_FIRST_WITH_LANES = (12, 2)

_Place = tuple[Track, str, float]


class Lookalikes:
    def __init__(self, truth: GroundTruth, is_recorded: Callable[[Clip], bool]):
        self._truth, self._set, self._is_recorded = truth, truth.set, is_recorded
        # The notes of each recorded clip, or None while it grows.
        self._before: dict[_Place, object] = {}
        self.clips: set[Clip] = set()

    def follow(self, action: str | None, unseen_seconds: float) -> None:
        """Call this with "wait" before each action of the user, and with its name after it."""
        song = self._set
        if action not in ("wait", "add_arrangement_clip") or song.current_song_time < song.loop_end:
            return
        clips = [clip for track in song.tracks for clip in track.arrangement]
        if action == "wait":
            recorded = filter(self._is_recorded, clips)
            self._before = {_place(c): None if c.is_growing else _notes(c) for c in recorded}
            return
        shows_lanes = self._truth.simulator.switches.live_version >= _FIRST_WITH_LANES
        for clip in clips:
            if _place(clip) in self._before and abs(clip.end - song.loop_end) < TOLERANCE:
                notes = self._before[_place(clip)]
                alike = clip.track.kind == "midi" and _notes(clip) == notes
                end_unseen = unseen_seconds > _STALL_SECONDS or notes is None
                if alike or (end_unseen and not shows_lanes):
                    self.clips.add(clip)


def _place(clip: Clip) -> _Place:
    return clip.track, clip.name, round(clip.start, 5)


def _notes(clip: Clip) -> object:
    return sorted(note[:2] for note in notes_of(clip))
