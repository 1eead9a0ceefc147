"""The notes of a reversal: which are selected, what refuses them, and what to warn of."""

import math
from collections.abc import Collection, Iterator
from reprlib import repr as brief

from attrs import evolve

from ...live import notes
from ...live.guards import Blockers
from ...live.limits import NOTE_TOLERANCE
from ...live.observations import Timing
from ...text import counted
from . import refusals

Window = tuple[float, float]

EMPTY_WINDOW = evolve(
    refusals.BAD_SELECTION,
    remedy="Choose a window that has notes in it.",
)
EMPTY_CLIP = evolve(refusals.BAD_SELECTION, remedy="Choose another clip.")


def select(packed: bytes, window: Window, named: tuple[int, ...] | None) -> tuple[int, ...]:
    return notes.touching(packed, *window) if named is None else named


def guard(packed: bytes, window: Window, named: tuple[int, ...] | None, timing: Timing) -> Blockers:
    rows, ids = notes.rows_by_id(packed), select(packed, window, named)
    if not ids and named is None:
        yield (
            EMPTY_WINDOW(_where_the_notes_are(packed, timing))
            if rows
            else EMPTY_CLIP("The clip has no notes.")
        )
    elif not ids:
        yield refusals.BAD_SELECTION("noteIds is empty.").about("noteIds")
    if len(set(ids)) < len(ids):
        yield refusals.BAD_SELECTION("A note is named more than once.")
    if missing := [id for id in ids if id not in rows]:
        yield refusals.BAD_SELECTION(f"The clip has no notes with the IDs {brief(missing)}.")
    selected = [rows[id] for id in ids if id in rows]
    if crossing := notes.outside(selected, *window):
        first = notes.Note(*crossing[0])
        start, end = _extent(selected)
        yield refusals.NOTE_OUTSIDE_WINDOW(
            f"Not wholly inside the window: notes {brief([row[0] for row in crossing])}. The "
            f"first, of pitch {first.pitch}, runs from beat {first.start:.9g} to "
            f"{first.start + first.duration:.9g}. The selection spans {start:.12g} to {end:.12g}."
        )
    else:
        yield from _no_new_overlap(packed, notes.mirror(selected, *window))


def _extent(rows: Collection[notes.Row]) -> Window:
    return min(row[2] for row in rows), max(row[2] + row[3] for row in rows)


def _where_the_notes_are(packed: bytes, timing: Timing) -> str:
    first, last = _extent(notes.rows_by_id(packed).values())
    found = (
        "No note is in the window, which is in the clip's own beats, not song time. Its notes lie "
        f"from beat {first:.9g} to {last:.9g}."
    )
    if timing.timeline is None:
        return found
    song_beat, entry = timing.timeline.start_beats, entry_beat(timing)
    return f"{found} It starts at song beat {song_beat:.9g}, with its beat {entry:.9g}."


def _no_new_overlap(packed: bytes, moves: notes.Moves) -> Blockers:
    if clash := notes.first_new_overlap(packed, moves):
        note, other = (notes.Note(*row) for row in clash)
        yield refusals.NEW_OVERLAP(
            f"Note {note.note_id} would overlap note {other.note_id}, of the same pitch "
            f"({other.pitch}), at beat {other.start:g}."
        )
    elif clash := notes.first_shared_start(packed, moves):
        note, other = (notes.Note(*row) for row in clash)
        yield refusals.NEW_OVERLAP(
            f"Notes {note.note_id} and {other.note_id}, of the same pitch ({note.pitch}), would "
            f"both start at beat {moves.get(note.note_id, note.start):g}. Live would delete one."
        )


def overlap_warnings(packed: bytes, *, in_place: bool) -> Iterator[str]:
    if notes.has_overlap(packed):
        yield (
            "Notes of one pitch already overlap. Live may cut or delete them in the clip that it "
            "edits, unselected ones too. "
        ) + ("To keep them safe, reverse a copy." if in_place else "That is only the copy.")


def loop_warnings(
    packed: bytes, window: Window, moves: notes.Moves, timing: Timing
) -> Iterator[str]:
    """Of notes that cross into or out of the part of the clip that plays."""
    played = _played(timing)
    if any(start <= window[0] and window[1] <= end for start, end in played):
        return

    def sounding(starts: notes.Moves) -> set[int]:
        return {
            id
            for start, end in played
            for id, at in starts.items()
            if start <= at + NOTE_TOLERANCE < end
        }

    rows = notes.rows_by_id(packed)
    before, after = sounding({id: rows[id][2] for id in moves}), sounding(moves)
    part = " and ".join(f"{start:.9g} to {end:.9g}" for start, end in played)
    for crossing, what in (
        (before - after, "out of that, and fall silent"),
        (after - before, "into that, and start to sound"),
    ):
        if crossing:
            count = counted(len(crossing), "note")
            yield f"The clip plays only its beats {part}. {count} will move {what}."


def entry_beat(timing: Timing) -> float:
    """Live ignores the start marker of a clip that does not loop."""
    return (timing.markers if timing.looping else timing.loop).start_beats


def _played(timing: Timing) -> list[Window]:
    """An Arrangement clip can end before it has been round its loop."""
    entry, span = entry_beat(timing), timing.timeline
    start, end = timing.loop.start_beats, timing.loop.end_beats
    reach = entry + (span.end_beats - span.start_beats if span else math.inf)
    if not timing.looping or reach <= end:
        return [(entry, min(reach, end))]
    again = start + reach - end
    return [(start, again), (entry, end)] if again < entry else [(min(entry, start), end)]
