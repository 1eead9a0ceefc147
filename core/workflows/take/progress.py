"""How far Live has recorded under one record request, from every reading of the position."""

from ...live.native import Native
from .own_takes import Cut
from .state import LEAD_SECONDS, TRAIL_SECONDS

# A finished clip is listed within this time.
_LISTING_SECONDS = 0.2


class Progress:
    """`reached` is None until playback has begun, and `ended_at` until the recording is over."""

    def __init__(self, live: Native, play_from: float = 0.0):
        self._live, self.play_from = live, play_from
        self._record_starts = live.playback.record_starts
        self.has_recorded = self.resumed = False
        self.reached: float | None = None
        self.ended_at: float | None = None
        # Where record was found off, even if Live was never seen to record.
        self._off_at: float | None = None
        self._cut_at_least = self._cut_at_most = self._followed = 0.0

    @property
    def just_ended(self) -> bool:
        return self.ended_at is not None and self._live.now() - self._followed < _LISTING_SECONDS

    def follow(self) -> float:
        """Take a reading, and return where a clip that Live lists now would end."""
        position, playback = self._live.song.current_song_time, self._live.playback
        record, rolling = playback.record_and_rolling()
        starts = playback.record_starts - self._record_starts
        # Once record has been turned on again, the recording is the user's.
        records = rolling and record and starts <= 1
        if rolling:
            self.reached = max(self.reached or 0.0, position if records else 0.0)
        # The reading that finds the recording over still says how far it got.
        if self.ended_at is None and (self.has_recorded or records):
            self._advance_to(position)
            self.ended_at = None if records else position
        if records:
            self._off_at, self.resumed = None, self.ended_at is not None
        elif self._off_at is None and (self.has_recorded or (rolling and starts)):
            self._off_at = position
        return position if self._off_at is None else self._off_at

    def cut(self, start: float, end: float) -> Cut | None:
        """How much of what lay in this range Live can have cut away so far."""
        if self._cut_at_most <= start:
            return None
        return Cut(start, min(self._cut_at_least, end), min(self._cut_at_most, end))

    def _advance_to(self, position: float) -> None:
        beats_a_second = self._live.playback.tempo / 60
        # At first the position may still read as the playhead, which can lie further back.
        furthest = max(position, self.play_from) + LEAD_SECONDS * beats_a_second
        self._cut_at_most = max(self._cut_at_most, furthest)
        self._cut_at_least = position - TRAIL_SECONDS * beats_a_second
        self.reached = max(self.reached or 0.0, position)
        self.has_recorded, self._followed = True, self._live.now()
