"""Picks tracks, clips and places for a request: most can work in the Set now, and some cannot."""

from collections.abc import Callable
from random import Random
from typing import Any

from ....simulator import Clip, LiveSet, Track
from ..oracle.ground_truth import clip_id, occupied

Arguments = dict[str, Any]


class Picker:
    """`focus` is the track that the last request was about, for the user to meddle with."""

    def __init__(self, live_set: LiveSet, rng: Random):
        self.set, self.rng = live_set, rng
        self.focus: Track | None = None
        self.clip: Clip | None = None
        self.beat = 0.0

    def sometimes(self, share: float = 0.1) -> bool:
        return self.rng.random() < share

    def track(self, fits: Callable[[Track], object] = lambda track: track.holds_clips) -> str:
        tracks = self.set.tracks
        fitting = [] if self.sometimes() else list(filter(fits, tracks))
        if not tracks or self.sometimes(0.01):
            return self.rng.choice(("master", "track-999"))
        self.focus = self.rng.choice(fitting or tracks)
        return f"track-{tracks.index(self.focus)}"

    def on_clip(self, fits: Callable[[Clip], object] = lambda clip: clip.scene) -> Arguments:
        track = self.track(lambda track: any(map(fits, track.clips())))
        clips = self.focus.clips() if self.focus else []
        if not clips or self.sometimes(0.03):
            return {"trackId": track, "clipId": self.slot(track)}
        fitting = [] if self.sometimes() else list(filter(fits, clips))
        self.clip = self.rng.choice(fitting or clips)
        return {"trackId": track, "clipId": clip_id(self.clip)}

    def slot(self, track: str) -> str:
        slots = self.focus.slots if self.focus else []
        empty = [] if self.sometimes(0.35) else [i for i, clip in enumerate(slots) if not clip]
        return f"{track}:clip-{self.rng.choice(empty or range(len(slots) + 1))}"

    def space(self, length: float) -> float:
        """Often flush against a clip, where a beat too many would overwrite it."""
        track, rng = self.focus, self.rng
        clips = rng.sample(track.arrangement, min(len(track.arrangement), 4)) if track else []
        beats = [*(c.end for c in clips), *(max(c.start - length, 0) for c in clips)]
        beats += [0.0, 6.0, 17.5, float(rng.randint(24, 90)), 300.0]
        free = [beat for beat in beats if track and not occupied(track, beat, beat + length)]
        self.beat = float(rng.choice(beats if self.sometimes(0.15) else free or beats))
        return self.beat

    def passage(self) -> Arguments:
        length = self.rng.choice((0.5, 600) if self.sometimes(0.04) else (1, 1, 2, 2, 4, 16))
        start = self.space(length)
        return {"startBeats": start, "endBeats": start + length}
