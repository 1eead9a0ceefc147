"""An edit of notes as two piano rolls, before and after."""

import math
from collections.abc import Iterator

from ...core.note_changes import NoteChange, NoteChanges
from ...core.text import counted, pitch_name
from .markup import Html, tag

_LEFT, _WIDTH, _TOP = 34.0, 420.0, 16.0
_MOST_HEIGHT, _TALLEST_ROW = 220.0, 11.0
_MOST_BEAT_LINES = 16
_BLACK_KEYS = (1, 3, 6, 8, 10)
_FARTHEST_BEAT = 1e9

_Placed = list[tuple[NoteChange, float]]


def piano_rolls(changes: NoteChanges) -> Html:
    if not changes.notes:
        return Html()
    before = [(note, note.start_before) for note in changes.notes]
    if changes.read_back:
        after = [
            (n.shaped_as("seen"), n.start_seen) for n in changes.notes if n.start_seen is not None
        ]
        astray = sum(note.astray for note in changes.notes)
        title = "After, as read back" + f": {astray:,} not as intended" * bool(astray)
    else:
        after = [(note.shaped_as("intended"), note.start_intended) for note in changes.notes]
        title = "As intended; not read back"
    # A short phrase in a long clip would be lost in the whole of it.
    start, end = changes.window.start_beats, changes.window.end_beats
    low, high = start - (end - start) / 2, end + (end - start) / 2
    before, after = (
        [(note, at) for note, at in side if note.changes or low - note.duration < at < high]
        for side in (before, after)
    )
    grid = _Grid(changes, before + after, (low, high))
    moving = f"{len(changes.changing):,} of {counted(len(changes.notes), 'note')} to {changes.verb}"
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

    def __init__(self, changes: NoteChanges, placed: _Placed, view: tuple[float, float]):
        self._window = (changes.window.start_beats, changes.window.end_beats)
        edges = [*self._window, *(at + n.duration * end for n, at in placed for end in (0, 1))]
        self._first = math.floor(_bounded(max(min(edges), view[0])))
        self._beats = max(math.ceil(_bounded(min(max(edges), view[1]))) - self._first, 1)
        pitches = [note.pitch for note, _ in placed] or [60]
        self._pitches = range(max(pitches) + 1, min(pitches) - 2, -1)
        self._row = min(_MOST_HEIGHT / len(self._pitches), _TALLEST_ROW)
        self._height = self._row * len(self._pitches)

    def roll(self, placed: _Placed, style: str) -> Html:
        boxes: dict[str, list[str]] = {"still": [], style: [], "astray": []}
        for note, at in placed:
            kind = (
                "astray" if style == "after" and note.astray else style if note.changes else "still"
            )
            boxes[kind].append(self._box(at, at + note.duration, note.pitch))
        span = (self._first, self._first + self._beats)
        keys = "".join(self._box(*span, p) for p in self._pitches if p % 12 in _BLACK_KEYS)
        left, right = map(self._x, self._window)
        window = f"M{left:.1f} {_TOP}H{right:.1f}v{self._height:.1f}H{left:.1f}z"
        return tag(
            "svg",
            tag("path", d=keys, class_="keys"),
            tag("path", d=window, class_="window"),
            *self._labels(),
            *(tag("path", d="".join(paths), class_=kind) for kind, paths in boxes.items()),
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
        width = max(self._x(end) - left, 2.0)
        return f"M{left:.1f} {self._y(pitch):.1f}h{width:.1f}v{self._row:.1f}h{-width:.1f}z"

    def _x(self, beat: float) -> float:
        return _LEFT + min(1.0, max(0.0, (beat - self._first) / self._beats)) * _WIDTH

    def _y(self, pitch: int) -> float:
        return _TOP + (self._pitches.start - pitch) * self._row
