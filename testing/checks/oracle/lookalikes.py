"""Clips of the user's that no script could tell from the recording that they replace."""

from collections.abc import Callable

from ....simulator import Clip, Track
from .ground_truth import GroundTruth, notes_of

# In a longer gap between ticks, a script has not seen how the recording ended.
_STALL_SECONDS = 0.25
_FIRST_WITH_LANES = (12, 2)

_Place = tuple[Track, str, float, float]


class Lookalikes:
    def __init__(self, truth: GroundTruth, is_recorded: Callable[[Clip], bool]):
        self._truth, self._set, self._is_recorded = truth, truth.set, is_recorded
        self._before: dict[_Place, object] = {}
        self.clips: set[Clip] = set()

    def follow(self, action: str | None, unseen_seconds: float) -> None:
        """Call this with "wait" before each action of the user, and with its name after it."""
        if action not in ("wait", "add_arrangement_clip"):
            return
        clips = [clip for track in self._set.tracks for clip in track.arrangement]
        if action == "wait":
            self._before = {_place(c): _notes(c) for c in clips if self._is_recorded(c)}
            return
        shows_lanes = self._truth.simulator.switches.live_version >= _FIRST_WITH_LANES
        unseen = unseen_seconds > _STALL_SECONDS and not shows_lanes
        for clip in (each for each in clips if _place(each) in self._before):
            alike = clip.track.kind == "midi" and _notes(clip) == self._before[_place(clip)]
            if alike or unseen:
                self.clips.add(clip)


def _place(clip: Clip) -> _Place:
    return clip.track, clip.name, round(clip.start, 5), round(clip.end, 5)


def _notes(clip: Clip) -> object:
    return sorted(note[:2] for note in notes_of(clip))
