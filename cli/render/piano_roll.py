"""A small piano roll: one phrase, before and after."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from attrs import frozen
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from ...core.text import pitch_name

if TYPE_CHECKING:
    from ...core.live.results import NoteRow

_MOST_ROWS = 12
_MOST_COLUMNS = 32
_NAME_WIDTH = 4
_GAP = "   "


@frozen
class PianoRoll:
    """One row for each pitch in the window. Beyond twelve, neighbours share a row."""

    start: float
    end: float
    before: "Sequence[NoteRow]"
    after: "Sequence[NoteRow]"
    titles: tuple[str, str] = ("before", "after")

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        room = (options.max_width - _NAME_WIDTH - len(_GAP)) // 2
        columns = max(min(room, _MOST_COLUMNS) // 8 * 8, 8)
        sides = [self._cells(notes, columns) for notes in (self.before, self.after)]
        pitches = sorted({pitch for side in sides for pitch, _ in side}, reverse=True)
        share = max(math.ceil(len(pitches) / _MOST_ROWS), 1)
        marks = "#." if options.ascii_only else "■·"
        yield Text(" " * _NAME_WIDTH + _GAP.join(t.ljust(columns) for t in self.titles), "dim")
        for first in range(0, len(pitches), share):
            row = pitches[first : first + share]
            left, right = (
                _lane([any((p, at) in side for p in row) for at in range(columns)], marks, colour)
                for side, colour in zip(sides, ("cyan", "magenta"), strict=True)
            )
            yield Text.assemble((pitch_name(row[0]).ljust(_NAME_WIDTH), "dim"), left, _GAP, right)

    def _cells(self, notes: "Sequence[NoteRow]", columns: int) -> set[tuple[int, int]]:
        def column(beat: float) -> float:
            exact = round((beat - self.start) * columns / (self.end - self.start), 4)
            return min(max(exact, 0), columns)

        return {
            (note.pitch, cell)
            for note in notes
            for cell in range(
                math.floor(column(note.start)), math.ceil(column(note.start + note.duration))
            )
        }


def _lane(sounding: list[bool], marks: str, colour: str) -> Text:
    lane, (note, rest) = Text(), marks
    for sounds, run in groupby(sounding):
        lane.append((note if sounds else rest) * len(list(run)), colour if sounds else "dim")
    return lane
