"""How the song position has moved, checked against the time that has passed."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ..core.kernel.ports import Clock
from ..core.live.native import or_none
from .tempo_log import TempoLog

if TYPE_CHECKING:
    import Live

# How far unbroken playback may seem to stray from the clock, or to slip back.
DRIFT_SECONDS = 0.1
_JITTER_SECONDS = 0.025
# How much time may go missing between two readings before a jump back could be hiding in it.
_SLIP_SECONDS = 0.25


class Reading(NamedTuple):
    at: float
    position: float


class Playhead:
    def __init__(self, song: Live.Song.Song, clock: Clock, tempos: TempoLog):
        self.rewinds = 0
        self.played = 0.0
        # Readings that found playback further on, but by less than the time that had passed.
        self.slips = 0
        # None until the position has been seen to move, since playback began.
        self.last: Reading | None = None
        self._song, self._clock, self._tempos = song, clock, tempos
        self._rested_at: float | None = None
        # Whether Link may have been holding playback up at the last position.
        self._held_by_link = False
        # When playback was last read running, but still at the place where it had rested.
        self._unmoved_at: float | None = None
        # The position at its last notice during a recording, if that came after `last`.
        self._notified: float | None = None

    def started_or_stopped(self) -> None:
        self.last = self._unmoved_at = None

    def on_position(self) -> None:
        """After a stall, a short jump back in a recording would look like mere drift."""
        if self.last and (position := or_none(self._song, "current_song_time")) is not None:
            was = self.last.position if self._notified is None else self._notified
            self.rewinds += self._went_back(was, position)
            self._notified = position

    def follow(self, position: float, *, rolling: bool, lap: float) -> None:
        """Take in one reading. `lap` is the loop's length, if that is on."""
        now, last = self._clock.now(), self.last
        if not rolling:
            self._rested_at, self.last, self._unmoved_at = position, None, None
        elif last or position != self._rested_at:
            self.rewinds += bool(last and self._went_back(last.position, position))
            self.slips += self._slipped(position, now)
            self.played += self._travelled(position, lap)
            self._held_by_link = (not last or position == last.position) and self._link_is_on()
            self.last = Reading(now, position)
        else:
            self._unmoved_at = now
        self._notified = None

    def played_on(self, since: Reading | None, position: float) -> bool:
        """A wrap of the loop or a wait for Link is no proof, since a restart looks the same."""
        if since is None or position < since.position:
            return False
        return self._within_drift(position - since.position - self._tempos.beats_since(since.at))

    def _travelled(self, position: float, lap: float) -> float:
        """By the position where the clock bears it out, and by the clock over a jump or a start."""
        if self.last is None:
            return 0.0 if self._unmoved_at is None else self._tempos.beats_since(self._unmoved_at)
        expected = self._tempos.beats_since(self.last.at)
        moved = _with_laps(position - self.last.position, expected, lap)
        return moved if self._within_drift(moved - expected) else expected

    def _slipped(self, position: float, now: float) -> bool:
        if self.last is None or now - self.last.at <= _SLIP_SECONDS or self._held_by_link:
            return False
        then, was = self.last
        share_played = (position - was) / self._tempos.beats_since(then)
        return position != was and (now - then) * (1 - share_played) > _SLIP_SECONDS

    def _within_drift(self, beats: float) -> bool:
        return abs(beats) * 60 / self._tempos.tempo <= DRIFT_SECONDS

    def _went_back(self, was: float, position: float) -> bool:
        return (was - position) * 60 / self._tempos.tempo > _JITTER_SECONDS

    def _link_is_on(self) -> bool:
        return bool(or_none(self._song, "is_ableton_link_enabled"))


def _with_laps(moved: float, expected: float, lap: float) -> float:
    """The beats played, counting the wraps of the loop that the time explains."""
    return moved + lap * round((expected - moved) / lap) if lap else moved
