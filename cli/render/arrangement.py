"""A small picture of the Arrangement under its locators."""

from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from ...core.workflows.overview.results import ArrangementClipRow, Mark, Overview, TrackRow
from .terminal import short_name

_NAME_WIDTH = 14
_SHORTEST_SONG = 16.0
# The room after the last locator, for its name.
_TAIL = 8
_COLOURS = ("cyan", "magenta")


def picture(overview: Overview, width: int) -> Iterator[Text]:
    """A line for each track that has clips. A clip shows the number in its ID, then its name."""
    tracks = [track for track in overview.tracks if track.arrangement_clips]
    cells = max(width - _NAME_WIDTH - 1, 2 * _TAIL)
    end = max([_SHORTEST_SONG, *(track.arrangement_clips[-1].end_beats for track in tracks)])
    marks = (*overview.locators, *overview.meter_changes)
    scale = min([cells / end, *((cells - _TAIL) / mark.beats for mark in marks if mark.beats > 0)])
    if not (tracks or marks):
        return
    starts = (Mark("", c.start_beats, c.bar) for track in tracks for c in track.arrangement_clips)
    yield _line("Bar" if overview.bars else "Beat", _ruler([*marks, *starts], scale, cells), "dim")
    for title, row in (("Locator", overview.locators), ("Meter", overview.meter_changes)):
        if row:
            yield _line(title, _flags(row, scale, cells), "dim")
    for track in tracks:
        yield _line(short_name(track.name), _clips(track, scale, cells), "bold")


def _line(title: str, drawing: Text, style: str) -> Text:
    line = Text.assemble((set_cell_size(title, _NAME_WIDTH), style), " ", drawing)
    line.rstrip()
    return line


def _ruler(marks: Iterable[Mark], scale: float, cells: int) -> Text:
    """Numbers where things start, as many as fit. Those that come first in `marks` win."""
    row = [" "] * (cells + 1)
    for mark in marks:
        label = mark.bar.removesuffix(".1.1") if mark.bar else f"{mark.beats:.9g}"
        start = int(mark.beats * scale)
        end = start + len(label)
        if end <= cells and set(row[max(start - 1, 0) : end + 1]) == {" "}:
            row[start:end] = label
    return Text("".join(row), "dim")


def _flags(marks: Sequence[Mark], scale: float, cells: int) -> Text:
    columns = {int(mark.beats * scale): mark.name for mark in reversed(marks)}
    starts = sorted(columns)
    ends = [*starts[1:], cells]
    flags = (
        set_cell_size(f"|{short_name(columns[start])}", end - start)
        for start, end in zip(starts, ends, strict=True)
    )
    return Text(" " * starts[0] + "".join(flags), "yellow")


def _clips(track: TrackRow, scale: float, cells: int) -> Text:
    """Clips that share a column are drawn as one."""
    row, drawn = Text(), 0
    for index, clip in enumerate(track.arrangement_clips):
        first = min(int(clip.start_beats * scale), cells - 1)
        start, end = max(first, drawn), min(max(int(clip.end_beats * scale), first + 1), cells)
        if end > start:
            row.append(" " * (start - drawn))
            row.append(_clip(index, clip, end - start), _COLOURS[index % 2])
            drawn = end
    return row


def _clip(index: int, clip: ArrangementClipRow, width: int) -> str:
    """Part of a number would be another clip's, so it is shown whole or not at all."""
    if width == 1:
        return "|"
    inside, number = width - 2, str(index)
    label = f"{number} {short_name(clip.name)}".strip() if len(number) <= inside else ""
    label = set_cell_size(label, min(cell_len(label), inside)).rstrip()
    return f"[{label}{'=' * (inside - cell_len(label))}]"
