"""Bars and beats as Live's ruler shows them, across meter changes."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from attrs import field, frozen

from .limits import SPAN_TOLERANCE

SIXTEENTH = 0.25


@frozen
class Meter:
    """A time signature, from `beats` on. One that starts inside a bar leaves that bar short."""

    beats: float
    numerator: int
    denominator: int

    def __attrs_post_init__(self) -> None:
        if not (1 <= self.numerator <= 99 and self.denominator in (1, 2, 4, 8, 16)):
            raise ValueError("must have 1 to 99 over 1, 2, 4, 8 or 16")

    def __str__(self) -> str:
        return f"{self.numerator}/{self.denominator}"

    @property
    def beat_length(self) -> float:
        return 4 / self.denominator

    @property
    def bar_length(self) -> float:
        return self.numerator * self.beat_length


@frozen
class Bars:
    """A song's meters in time order, from beat 0. `source` says how they are known."""

    meters: tuple[Meter, ...]
    source: str
    # How many bars lie before each meter.
    _before: tuple[int, ...] = field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        starts = [meter.beats for meter in self.meters]
        if starts[:1] != [0] or starts != sorted(set(starts)):
            raise ValueError("must have meters in time order, from beat 0")
        before = [0]
        for meter, following in pairwise(self.meters):
            length = following.beats - meter.beats - SPAN_TOLERANCE
            before.append(before[-1] + math.ceil(length / meter.bar_length))
        object.__setattr__(self, "_before", tuple(before))

    def meter_at(self, beats: float) -> Meter:
        return self.meters[self._index_at(beats)]

    def bar_at(self, beats: float) -> int:
        index = self._index_at(beats)
        meter = self.meters[index]
        inside = math.floor((beats - meter.beats + SPAN_TOLERANCE) / meter.bar_length)
        return self._before[index] + inside + 1

    def start_of(self, bar: int) -> float:
        """Bars count from 1. Those before it carry the first meter backwards."""
        index = max(bisect_right(self._before, bar - 1) - 1, 0)
        meter = self.meters[index]
        return meter.beats + (bar - 1 - self._before[index]) * meter.bar_length

    def moved(self, beats: float, bars: float) -> float:
        """The place some bars later, or earlier, and as far through its bar."""
        bar = self.bar_at(beats)
        through = (beats - self.start_of(bar)) / self._length_of(bar)
        whole, through = divmod(bar + through + bars, 1)
        return round(self.start_of(int(whole)) + through * self._length_of(int(whole)), 9)

    def position(self, beats: float) -> str:
        """Such as `17.1.1`, with a `+` if it is later than that sixteenth."""
        bar = self.bar_at(beats)
        inside = beats - self.start_of(bar) + SPAN_TOLERANCE
        beat, rest = divmod(inside, self.meter_at(beats).beat_length)
        sixteenth, late = divmod(rest, SIXTEENTH)
        return f"{bar}.{int(beat) + 1}.{int(sixteenth) + 1}" + "+" * (late > 2 * SPAN_TOLERANCE)

    def touched(self, start: float, end: float) -> str:
        """The bars that a stretch reaches into, such as `5` or `5 to 8`."""
        first, last = self.bar_at(start), self.bar_at(end - 2 * SPAN_TOLERANCE)
        return f"{first} to {last}" if last > first else str(first)

    def _length_of(self, bar: int) -> float:
        return self.start_of(bar + 1) - self.start_of(bar)

    def _index_at(self, beats: float) -> int:
        after = bisect_right(self.meters, beats + SPAN_TOLERANCE, key=lambda meter: meter.beats)
        return max(after - 1, 0)


@frozen
class Locator:
    name: str
    beats: float


def locator_at(locators: Sequence[Locator], beats: float) -> Locator | None:
    """`locators` are in time order."""
    index = bisect_right(locators, beats + SPAN_TOLERANCE, key=lambda each: each.beats) - 1
    found = index >= 0 and locators[index].beats >= beats - SPAN_TOLERANCE
    return locators[index] if found else None
