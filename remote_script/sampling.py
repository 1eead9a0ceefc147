"""What Live showed on each tick, which the selftest needs and no client could poll fast enough."""

from __future__ import annotations

import math
import time
from collections import deque
from typing import TYPE_CHECKING

from attrs import frozen

from ..core import Catalogue, Effect, Reader, argument
from ..core.kernel.ports import Clock
from ..core.live.observations import About, Span
from .world import OpenSet

if TYPE_CHECKING:
    import Live

# A minute on macOS, after which a client that has died costs Live nothing more.
_MOST_TICKS = 6000
_SAMPLES_A_REPLY = 200
_MOST_CLIPS = 4
_TIMED_READS = 200


@frozen(kw_only=True)
class Sample:
    """The Song and one track as a tick found them, and the effects that the tick then performed."""

    at: float
    effects: list[str]
    position: float
    playing: bool
    counting_in: bool
    record: bool
    link: bool
    song_length: float
    loop_end: float
    playing_slot: int
    fired_slot: int
    # Of the clip in `playing_slot`, if there is one.
    clip_playing: bool
    clip_triggered: bool
    clips: tuple[Span, ...]
    last_clip_recording: bool


@frozen
class WhatToSample:
    track_id: str | None = argument("The track to sample from now on. Omit to stop.", default=None)


@frozen
class Samples:
    """`read_seconds` is how long one read of a native property takes."""

    samples: tuple[Sample, ...]
    read_seconds: float


SAMPLE_TICKS = Reader(
    name="sample_ticks",
    description="For punchin selftest. Naming a track starts sampling it on every tick. Naming "
    "none stops that, and gives the next samples: repeat until there are none.",
    arguments=WhatToSample,
    result=Samples,
    read=lambda context, request: context.world.sample(request.track_id),
)


class SampledSet(OpenSet):
    def __init__(
        self,
        song: Live.Song.Song,
        catalogue: Catalogue,
        about: About,
        clock: Clock,
        ref_prefix: str,
    ):
        super().__init__(song, catalogue, about, clock, ref_prefix)
        self._now = clock.now
        self._sampled: str | None = None
        self._samples = deque[Sample]()

    def tick(self) -> None:
        super().tick()
        if self._sampled:
            self._take_sample(self._sampled)

    def perform(self, effect: Effect) -> None:
        if self._sampled:
            self._samples[-1].effects.append(effect.name)
        super().perform(effect)

    def sample(self, track: str | None) -> Samples:
        if track:
            self._samples.clear()
            self._take_sample(track)
            return Samples((), self._time_a_read())
        self._sampled = None
        count = min(len(self._samples), _SAMPLES_A_REPLY)
        return Samples(tuple(self._samples.popleft() for _ in range(count)), self._time_a_read())

    def _take_sample(self, track: str) -> None:
        # A read that raises ends the sampling, so that it raises only once.
        self._sampled = None
        song, native = self._song, self._find.track(track)
        slot = native.playing_slot_index
        clip = native.clip_slots[slot].clip if slot >= 0 else None
        listed = native.arrangement_clips
        sample = Sample(
            at=self._now(),
            effects=[],
            position=song.current_song_time,
            playing=song.is_playing,
            counting_in=song.is_counting_in,
            record=song.record_mode,
            link=song.is_ableton_link_enabled,
            song_length=song.song_length,
            loop_end=song.loop_start + song.loop_length,
            playing_slot=slot,
            fired_slot=native.fired_slot_index,
            clip_playing=clip is not None and clip.is_playing,
            clip_triggered=clip is not None and clip.is_triggered,
            clips=self.spans(track, 0.0, math.inf, _MOST_CLIPS),
            last_clip_recording=len(listed) > 0 and listed[len(listed) - 1].is_recording,
        )
        self._samples.append(sample)
        if len(self._samples) < _MOST_TICKS:
            self._sampled = track

    def _time_a_read(self) -> float:
        """On the real clock, since a simulation's stands still during a tick."""
        song, started = self._song, time.perf_counter()
        for _ in range(_TIMED_READS):
            _ = song.tempo
        return (time.perf_counter() - started) / _TIMED_READS
