"""Where in the song an edit of a looped Arrangement clip is heard."""

import math
from collections.abc import Iterator

from ...live import notes
from ...live.limits import SPAN_TOLERANCE
from ...live.observations import Music, Timing
from .selection import Window, entry_beat

_MOST_LISTED = 8


def warnings(packed: bytes, moves: notes.Moves, timing: Timing, music: Music) -> Iterator[str]:
    """Of an edit in place that changes more than one stretch of the song."""
    count, places = _places(_changed(packed, moves), timing)
    if count < 2:
        return
    bar = 4 * music.numerator / music.denominator
    beats = [f"{start:.9g} to {end:.9g}" for start, end in places]
    bars = [_bars(place, bar) for place in places]
    # Live gives only the meter at the playhead, and does not say whether there are others.
    yield (
        f"The clip loops, so this changes {count} places in the song: beats "
        f"{_listed(beats, count)}. If the Set is in {music.numerator}/{music.denominator} "
        f"throughout, those are in bars {_listed(bars, count)}."
    )


def _changed(packed: bytes, moves: notes.Moves) -> Window:
    """From the first beat that a moved note leaves or reaches to the last."""
    rows = notes.rows_by_id(packed)
    moved = [(rows[id][2], moves[id], rows[id][3]) for id in notes.moved(packed, moves)]
    return (
        min(min(old, new) for old, new, _ in moved),
        max(max(old, new) + length for old, new, length in moved),
    )


def _places(changed: Window, timing: Timing) -> tuple[int, list[Window]]:
    """How many passes play any of `changed`, and the song beats of the first few and the last."""
    span, loop, entry = timing.timeline, timing.loop, entry_beat(timing)
    period = loop.end_beats - loop.start_beats
    if span is None or not timing.looping or period <= 0:
        return 0, []

    def place(turn: int) -> Window:
        shift = span.start_beats - entry + turn * period
        start = max(changed[0], loop.start_beats if turn else entry) + shift
        return start, min(min(changed[1], loop.end_beats) + shift, span.end_beats)

    def heard(turn: int) -> bool:
        start, end = place(turn)
        return end - start > SPAN_TOLERANCE

    # Only the first pass and the last can differ from the rest, of which there can be millions.
    last = max(math.ceil((entry + span.end_beats - span.start_beats - loop.end_beats) / period), 0)
    if not heard(last):
        last -= 1
    turns = range(0 if heard(0) else 1, last + 1 if heard(1) else 1)
    shown = turns if len(turns) <= _MOST_LISTED else [*turns[: _MOST_LISTED - 1], turns[-1]]
    return len(turns), [place(turn) for turn in shown]


def _bars(place: Window, bar: float) -> str:
    first = math.floor((place[0] + SPAN_TOLERANCE) / bar) + 1
    last = math.ceil((place[1] - SPAN_TOLERANCE) / bar)
    return f"{first} to {last}" if last > first else str(first)


def _listed(places: list[str], count: int) -> str:
    if count > len(places):
        return f"{', '.join(dict.fromkeys(places[:-1]))}, and so on until {places[-1]}"
    return ", ".join(dict.fromkeys(places))
