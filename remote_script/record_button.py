"""How often Arrangement Record has been turned on, counted from Live's notices."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import TYPE_CHECKING

from ..core.kernel.ports import Clock
from ..core.live.native import or_none
from . import reading

if TYPE_CHECKING:
    import Live

# Record may read off for this long where a count-in ends.
_HANDOVER_SECONDS = 0.1


class RecordButton:
    def __init__(self, song: Live.Song.Song, clock: Clock):
        self.starts = 0
        self.is_on, self.counting_in = song.record_mode, song.is_counting_in
        self._last_noticed = self.is_on
        self._song, self._clock = song, clock
        self._count_in_ends = self._resumes_until = -math.inf

    def on_record(self, *, due_to_go_off: bool) -> None:
        """If it went off in a stall and the user has turned it on again, there is one notice."""
        is_on = self._noticed("record_mode", self.is_on)
        counting_in = or_none(self._song, "is_counting_in")
        if due_to_go_off and is_on and self._last_noticed and not self.counting_in:
            self.is_on = False
        self._last_noticed = is_on
        self._count_start(is_on, self.counting_in if counting_in is None else counting_in)

    def on_count_in(self) -> None:
        counting_in = self._noticed("is_counting_in", self.counting_in)
        is_on = or_none(self._song, "record_mode")
        self._count_start(self.is_on if is_on is None else is_on, counting_in)

    def _count_start(self, is_on: bool, counting_in: bool) -> None:
        """Record may read off during a count-in. That and the recording after it are one start."""
        now, was_on = self._clock.now(), self.is_on or self.counting_in
        if counting_in and not self.counting_in:
            self._count_in_ends = now
            with suppress(Exception):
                self._count_in_ends += reading.music(self._song).count_in_seconds
        ran_out = (
            self.counting_in and not counting_in and now > self._count_in_ends - _HANDOVER_SECONDS
        )
        if ran_out and not (is_on or self.is_on):
            self._resumes_until = now + _HANDOVER_SECONDS
        elif (is_on or counting_in) and not was_on:
            self.starts += now > self._resumes_until
            self._resumes_until = -math.inf
        self.is_on, self.counting_in = is_on, counting_in

    def _noticed(self, flag: str, was: bool) -> bool:
        """A flag that cannot be read is taken to have changed, as its notice says."""
        value = or_none(self._song, flag)
        return not was if value is None else bool(value)
