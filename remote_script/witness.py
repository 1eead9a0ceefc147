"""What happens under a record request of ours, noted by listeners as it happens.

A clip that is recorded over during a stall has gone by the next tick, so it is read at its notice.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from attrs import evolve

from ..core.kernel.inputs import is_overdue
from ..core.kernel.ports import Clock
from ..core.live.limits import SPAN_TOLERANCE
from ..core.live.observations import Evidence, Sighting
from . import reading
from .finder import reaching_into
from .playback import Playback
from .reading import or_none
from .refs import Refs

if TYPE_CHECKING:
    import Live

PUNCH = ("loop", "punch_in", "punch_out", "loop_start", "loop_length")

_MOST_CLIPS_A_TRACK = 64
_STALL_SECONDS = 0.5


class Witness:
    def __init__(self, song: Live.Song.Song, refs: Refs, playback: Playback, clock: Clock):
        self._song, self._refs, self._playback, self._clock = song, refs, playback, clock
        self._listening = False
        self._punch: list[object] = []
        self._range = (0.0, 0.0)
        self._forget()

    def begin(self) -> None:
        """Record is about to be requested, with the punch as it stands."""
        self._forget()
        self._listening = True
        self._punch = self._read_punch()
        start = self._song.loop_start
        self._range = (start, start + self._song.loop_length)

    def tick(self) -> None:
        """Stop listening once no take asks any more."""
        if self._listening:
            self._ticks_unasked += 1
            self._listening = not is_overdue(self._clock.now() - self._asked, self._ticks_unasked)

    def on_transport(self) -> None:
        if self._listening:
            with self._noting_failure():
                self._follow()

    def on_track(self, ref: str) -> None:
        if self._listening:
            with self._noting_failure():
                track = self._refs.native("track", ref)
                if track is not None and _may_record(track):
                    self._sight(ref, *self._range)

    def on_punch(self) -> None:
        """Without the punch, Live can write wherever it plays."""
        if not self._listening or self._punch_changed:
            return
        with self._noting_failure():
            song = self._song
            if self._read_punch() != self._punch and (song.record_mode or song.is_counting_in):
                self._punch_changed = True
                start = min(song.current_song_time, song.loop_start)
                for track in filter(_may_record, song.tracks):
                    self._sight(self._refs.of("track", track), start, math.inf)

    def evidence(self, tracks: Iterable[str], *, deaf: bool) -> Evidence:
        now = self._clock.now()
        self._unwatched |= (deaf or self._failed) and now - self._asked > _STALL_SECONDS
        self._listening, self._failed, self._asked, self._ticks_unasked = True, False, now, 0
        self.on_transport()
        for ref in tracks:
            with self._noting_failure():
                self._sight(ref, *self._range)
        return Evidence(
            tempo=self._playback.tempo,
            sightings=tuple(map(self._as_it_stands, self._sightings.values())),
            reached=self._reached,
            punch_changed=self._punch_changed,
            slipped=self._playback.slips != self._slips,
            unwatched=self._unwatched,
        )

    def _forget(self) -> None:
        self._sightings: dict[tuple[str, str], Sighting] = {}
        self._reached: float | None = None
        self._punch_changed = self._unwatched = self._failed = False
        self._slips = self._playback.slips
        self._asked, self._ticks_unasked = self._clock.now(), 0

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self._failed = True

    def _read_punch(self) -> list[object]:
        return [getattr(self._song, name) for name in PUNCH]

    def _follow(self) -> float:
        song, position = self._song, self._song.current_song_time
        if song.is_playing and not song.is_counting_in:
            self._reached = max(self._reached or 0.0, position if song.record_mode else 0.0)
        return position

    def _sight(self, ref: str, start: float, end: float) -> None:
        track, position = self._refs.native("track", ref), self._follow()
        room = _MOST_CLIPS_A_TRACK - sum(of == ref for of, _ in self._sightings)
        if track is None or not room:
            return
        for index, native in reaching_into(track, start, end, room):
            if (key := (ref, self._refs.of("clip", native))) not in self._sightings:
                self._sightings[key] = Sighting(
                    track=ref,
                    track_name=track.name,
                    clip=reading.span(native, ref, index, self._refs),
                    is_recording=bool(or_none(native, "is_recording")),
                    position=position,
                    reached=self._reached,
                    tempo=self._playback.tempo,
                    record_starts=self._playback.record_starts,
                )

    def _as_it_stands(self, sighting: Sighting) -> Sighting:
        was = sighting.clip
        with suppress(Exception):
            native = self._refs.native("clip", was.ref)
            cut = max(native.start_time - was.start_beats, was.end_beats - native.end_time)
            if cut < SPAN_TOLERANCE:
                return sighting
        return evolve(sighting, intact=False)


def _may_record(track: Live.Track.Track) -> bool:
    """Live records an armed track's input, and any track's Session clips."""
    if track.is_foldable:
        return False
    if any(or_none(track, arm) is not False for arm in ("arm", "implicit_arm")):
        return True
    slots = (or_none(track, name) for name in ("playing_slot_index", "fired_slot_index"))
    return any(slot is None or slot >= 0 for slot in slots)
