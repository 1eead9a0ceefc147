"""Counts of what the transport did between two readings, so that a stall hides none of it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from ..core.kernel.ports import Clock
from ..core.live.native import or_none
from .playhead import DRIFT_SECONDS, Playhead, Reading
from .record_button import RecordButton
from .tempo_log import TempoLog

if TYPE_CHECKING:
    import Live

# Live may repeat its notice of a start within this time.
_REPEAT_SECONDS = 0.25
# The position may trail a notice, so its evidence is awaited for this long.
_DOUBT_SECONDS = 0.2
_JUST_NOW_SECONDS = 0.25


class Playback:
    def __init__(self, song: Live.Song.Song, clock: Clock):
        self.stops = 0
        # Those of `stops` that a notice showed outright, with no inference.
        self.plain_stops = 0
        # Those of `stops` that no call of ours accounts for, as one does while `own_stop_due`.
        self.users_stops = 0
        self.own_stop_due = False
        self._song, self._clock = song, clock
        self.playing = song.is_playing
        self._changed_at = -math.inf
        self._tempos = TempoLog(clock, song.tempo)
        self._button = RecordButton(song, clock)
        self.playhead = Playhead(song, clock, self._tempos)
        self._was_recording = False
        self._record_off_sent = False
        # None unless playback was last read running towards one.
        self._punch_out: float | None = None
        # A stall holds a repeat back, so this lasts until a later notice or reading has come.
        self._repeats_until: float | None = clock.now() + _REPEAT_SECONDS
        # A notice came while a repeat was possible, and `is_playing` could not be read.
        self._unread_notice = False
        # `playing` rests on a notice at which it could not be read.
        self._guessed = False
        self._doubt_until: float | None = None
        self._before_doubt: Reading | None = None

    @property
    def record(self) -> bool:
        return self._button.is_on

    @property
    def record_starts(self) -> int:
        return self._button.starts

    @property
    def just_started(self) -> bool:
        return self.playing and self._clock.now() - self._changed_at < _JUST_NOW_SECONDS

    @property
    def slips(self) -> int:
        return self.playhead.slips

    @property
    def tempo(self) -> float:
        return self._tempos.tempo

    def beats_since(self, time: float) -> float:
        return self._tempos.beats_since(time)

    def seconds_for(self, beats: float, since: float) -> float:
        return self._tempos.seconds_for(beats, since)

    def on_playing(self) -> None:
        """A notice that finds it playing as before is a stop and a restart, or a mere repeat."""
        now, playing = self._clock.now(), or_none(self._song, "is_playing")
        self._guessed = playing is None
        if self._unread_notice:
            # Of two notices, only one can be a repeat.
            self._playing_changed(False)
            if playing is False:
                return
        if self.playing and playing is not False and self._repeats_until is not None:
            self._unread_notice = playing is None
            self._expire_repeat(now)
        elif not (self.playing and playing):
            self._playing_changed(not self.playing if playing is None else playing)
        elif self._doubt_until is None:
            self._doubt_until, self._before_doubt = now + _DOUBT_SECONDS, self.playhead.last

    def _expire_repeat(self, now: float) -> None:
        if self._repeats_until is not None and now > self._repeats_until:
            self._repeats_until = None

    def _playing_changed(self, playing: bool) -> None:
        stopped = self.playing or not (playing or or_none(self._song, "is_counting_in"))
        self._count_stop(stopped)
        self.plain_stops += stopped and not self._guessed
        self.playing, self._unread_notice, self._changed_at = playing, False, self._clock.now()
        self._repeats_until = self._clock.now() + _REPEAT_SECONDS
        self._doubt_until = None
        self.playhead.started_or_stopped()

    def on_record(self) -> None:
        position = or_none(self._song, "current_song_time")
        punched_out = position is not None and self._has_punched_out(position)
        self._button.on_record(due_to_go_off=self._record_off_sent or punched_out)

    def _has_punched_out(self, position: float) -> bool:
        """The position as read may trail the one at which Live punched out."""
        reached = position + DRIFT_SECONDS * self.tempo / 60
        return self._punch_out is not None and reached >= self._punch_out

    def on_count_in(self) -> None:
        self._button.on_count_in()
        if not self._button.counting_in:
            self._repeats_until = self._clock.now() + _REPEAT_SECONDS

    def on_position(self) -> None:
        if self._button.is_on:
            self.playhead.on_position()

    def on_tempo(self) -> None:
        self._tempos.change_to(or_none(self._song, "tempo") or self.tempo)

    def record_sent(self, on: bool) -> None:
        """Record going off at our own word is no sign of a restart."""
        self._record_off_sent = not on

    def follow(
        self,
        position: float,
        *,
        rolling: bool,
        recording: bool,
        lap: float,
        punch_out: float | None,
    ) -> None:
        """Take in one reading of the transport. `lap` is the loop's length, if that is on."""
        now, self._punch_out = self._clock.now(), punch_out if rolling else None
        if self._guessed and (playing := or_none(self._song, "is_playing")) is not None:
            if self._unread_notice and not playing:
                self._playing_changed(False)
            self.playing, self._guessed = playing, False
        self._expire_repeat(now)
        if self._doubt_until is not None:
            record_dropped = self._was_recording and not (
                recording or self._has_punched_out(position) or self._record_off_sent
            )
            restarted = record_dropped or not self.playhead.played_on(self._before_doubt, position)
            self._count_stop(restarted)
            if restarted or now >= self._doubt_until:
                self._doubt_until = None
        self._was_recording, self._unread_notice = recording, False
        self._record_off_sent &= recording
        self.playhead.follow(position, rolling=rolling, lap=lap)

    def record_and_rolling(self) -> tuple[bool, bool]:
        def flag(name: str, noticed: bool) -> bool:
            return noticed if (value := or_none(self._song, name)) is None else value

        playing = flag("is_playing", self.playing)
        rolling = playing and not flag("is_counting_in", self._button.counting_in)
        return flag("record_mode", self.record), rolling

    def _count_stop(self, stopped: bool) -> None:
        if stopped:
            self.stops += 1
            self.users_stops += not self.own_stop_due
            self.own_stop_due = False
