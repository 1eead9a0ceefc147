"""A reversal as two piano rolls, before and after."""

import math
from collections.abc import Iterator

from .markup import Html, tag
from .reversals import NoteChange, NoteChanges
from .wording import counted, pitch_name

_LEFT, _WIDTH, _TOP = 34.0, 420.0, 16.0
_MOST_HEIGHT, _TALLEST_ROW = 220.0, 11.0
_MOST_BEAT_LINES = 16
_BLACK_KEYS = (1, 3, 6, 8, 10)
_FARTHEST_BEAT = 1e9


def piano_rolls(changes: NoteChanges) -> Html:
    if not changes.notes:
        return Html()
    before = [(note, note.start_before) for note in changes.notes]
    if changes.read_back:
        after = [(note, note.start_seen) for note in changes.notes if note.start_seen is not None]
        title = "After, as read back"
    else:
        after = [(note, note.start_intended) for note in changes.notes]
        title = "As intended; not read back"
    grid = _Grid(changes, before + after)
    moving = f"{len(changes.moving):,} of {counted(len(changes.notes), 'note')} to move"
    return tag(
        "div",
        tag("figure", tag("figcaption", f"Before: {moving}"), grid.roll(before, "before")),
        tag(
            "figure",
            tag("figcaption", title),
            grid.roll(after, "after" if changes.read_back else "intended"),
        ),
        class_="rolls",
    )


def _bounded(beat: float) -> float:
    return min(_FARTHEST_BEAT, max(-_FARTHEST_BEAT, beat))


class _Grid:
    """The beats and pitches that both rolls share."""

    def __init__(self, changes: NoteChanges, placed: list[tuple[NoteChange, float]]):
        self._window = (changes.window.start_beats, changes.window.end_beats)
        edges = [*self._window, *(at + n.duration * end for n, at in placed for end in (0, 1))]
        self._first = math.floor(min(map(_bounded, edges)))
        self._beats = max(math.ceil(max(map(_bounded, edges))) - self._first, 1)
        pitches = [note.pitch for note in changes.notes]
        self._pitches = range(max(pitches) + 1, min(pitches) - 2, -1)
        self._row = min(_MOST_HEIGHT / len(self._pitches), _TALLEST_ROW)
        self._height = self._row * len(self._pitches)

    def roll(self, placed: list[tuple[NoteChange, float]], style: str) -> Html:
        def notes(*, moving: bool) -> str:
            chosen = (each for each in placed if each[0].moves == moving)
            return "".join(self._box(at, at + note.duration, note.pitch) for note, at in chosen)

        span = (self._first, self._first + self._beats)
        keys = "".join(self._box(*span, p) for p in self._pitches if p % 12 in _BLACK_KEYS)
        left, right = map(self._x, self._window)
        window = f"M{left:.1f} {_TOP}H{right:.1f}v{self._height:.1f}H{left:.1f}z"
        return tag(
            "svg",
            tag("path", d=keys, class_="keys"),
            tag("path", d=window, class_="window"),
            *self._labels(),
            tag("path", d=notes(moving=False), class_="still"),
            tag("path", d=notes(moving=True), class_=style),
            viewBox=f"0 0 {_LEFT + _WIDTH + 12:.0f} {_TOP + self._height + 1:.0f}",
            role="img",
        )

    def _labels(self) -> Iterator[Html]:
        step = 2 ** max(math.ceil(math.log2(self._beats / _MOST_BEAT_LINES)), 0)
        for beat in range(-(-self._first // step) * step, self._first + self._beats + 1, step):
            x = f"{self._x(beat):.1f}"
            yield tag("path", d=f"M{x} {_TOP}v{self._height:.1f}", class_="beat")
            yield tag("text", str(beat), x=x, y=_TOP - 5, class_="beats")
        for pitch in self._pitches:
            roomy = self._row == _TALLEST_ROW and pitch % 12 not in _BLACK_KEYS
            if roomy or pitch % 12 == 0:
                y = f"{self._y(pitch) + self._row / 2 + 3:.1f}"
                yield tag("text", pitch_name(pitch), x=_LEFT - 5, y=y, class_="pitches")

    def _box(self, start: float, end: float, pitch: int) -> str:
        left = self._x(start)
        width = max(self._x(end) - left, 1.0)
        return f"M{left:.1f} {self._y(pitch):.1f}h{width:.1f}v{self._row:.1f}h{-width:.1f}z"

    def _x(self, beat: float) -> float:
        return _LEFT + (_bounded(beat) - self._first) / self._beats * _WIDTH

    def _y(self, pitch: int) -> float:
        return _TOP + (self._pitches.start - pitch) * self._row
