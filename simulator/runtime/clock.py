"""Virtual time, and the Timers that run on it. Whole nanoseconds, so periods never drift."""

from __future__ import annotations

from collections.abc import Callable

SECOND = 1_000_000_000
MILLISECOND = 1_000_000


class Clock:
    def __init__(self, shortest_period_ms: int) -> None:
        self.ns = 0
        self.ticks = 0
        self.shortest_period_ms = shortest_period_ms
        self.timers: dict[Timer, int] = {}  # the running ones, and when each is due

    @property
    def now(self) -> float:
        return self.ns / SECOND

    def next_turn(self, due: int, period: int) -> int:
        """When a repeating callback runs next. Missed turns are dropped, not made up."""
        return due + period * ((self.ns - due) // period + 1)

    def skip_due_timers(self) -> None:
        for timer, due in self.timers.items():
            if due <= self.ns:
                self.timers[timer] = self.next_turn(due, timer._period)

    def run_due_timers(self, escaped: list[Exception]) -> None:
        for timer in tuple(self.timers):
            due = self.timers.get(timer)
            if due is None or due > self.ns:
                continue
            if timer._repeat:
                self.timers[timer] = self.next_turn(due, timer._period)
            else:
                timer.stop()
            try:
                timer._callback()
            except Exception as error:
                timer.stop()
                escaped.append(error)


class Timer:
    """`Live.Base.Timer`. Each simulator has its own subclass, which names the clock."""

    _clock: Clock

    def __init__(
        self,
        callback: Callable[[], object],
        interval: int,
        repeat: bool = False,
        start: bool = False,
    ) -> None:
        if not isinstance(interval, int):
            raise TypeError("A Timer's interval is a whole number of milliseconds")
        self._callback = callback
        self._period = max(interval, self._clock.shortest_period_ms) * MILLISECOND
        self._repeat = repeat
        if start:
            self.start()

    @property
    def running(self) -> bool:
        return self in self._clock.timers

    def start(self) -> None:
        if not self.running:
            self.restart()

    def restart(self) -> None:
        self._clock.timers[self] = self._clock.ns + self._period

    def stop(self) -> None:
        self._clock.timers.pop(self, None)
