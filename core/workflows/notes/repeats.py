"""Where in the song an edit of a looped Arrangement clip is heard."""

import math
from collections.abc import Iterator

from ...live.bars import Bars
from ...live.limits import SPAN_TOLERANCE
from ...live.observations import Timing
from .drafts import Draft
from .loops import entry_beat
from .rows import Window, extent

_MOST_LISTED = 8


def warnings(draft: Draft, timing: Timing, bars: Bars) -> Iterator[str]:
    """Of an edit in place that changes more than one stretch of the song."""
    if timing.timeline is None or not timing.looping:
        return
    changed = extent([*draft.changed, *(draft.before[row[0]] for row in draft.changed)])
    count, places = _places(changed, timing)
    if count < 2:
        return
    beats = [f"{start:.9g} to {end:.9g}" for start, end in places]
    touched = [bars.touched(*place) for place in places]
    yield (
        f"The clip loops, so this changes {count} places in the song: beats "
        f"{_listed(beats, count)}. {bars.source[:1].upper()}{bars.source[1:]}, those are in bars "
        f"{_listed(touched, count)}."
    )


def _places(changed: Window, timing: Timing) -> tuple[int, list[Window]]:
    """How many passes play any of `changed`, and the song beats of the first few and the last."""
    span, loop, entry = timing.timeline, timing.loop, entry_beat(timing)
    period = loop.end_beats - loop.start_beats
    if span is None or period <= 0:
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


def _listed(places: list[str], count: int) -> str:
    if count > len(places):
        return f"{', '.join(dict.fromkeys(places[:-1]))}, and so on until {places[-1]}"
    return ", ".join(dict.fromkeys(places))
