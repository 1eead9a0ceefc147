"""Setting the fields of notes."""

import math
import struct
from collections.abc import Collection, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

from attrs import evolve

from ... import INVALID_ARGUMENTS, STATE_CHANGED, counted
from ...live import codes, notes
from ...live.guards import Blockers
from ...live.limits import MAX_SONG_BEATS, NOTE_TOLERANCE
from ...live.observations import Timing
from ...live.wording import spoken
from .arguments import NoteFields, Operation
from .drafts import Draft, each_named_once, no_new_overlap, no_notes
from .rows import Rows, extent

# Each field that changes, with the IDs of its notes and their new values.
Changes = dict[str, list[tuple[int, Any]]]

as_row = attrgetter(*notes.Note._fields)

# Live has no note of velocity 0.
_RANGES = {
    "pitch": (0, 127),
    "start": (-MAX_SONG_BEATS, MAX_SONG_BEATS),
    "duration": (5 * NOTE_TOLERANCE, MAX_SONG_BEATS),
    "velocity": (1, 127),
    "velocity_deviation": (-127, 127),
    "release_velocity": (0, 127),
    "probability": (0, 1),
}


@lru_cache(maxsize=1)
def draft(operation: Operation, packed: bytes, timing: Timing) -> Draft:
    before = notes.rows_by_id(packed)
    if operation.revision not in (None, notes.checksum(packed)):
        return Draft(
            blockers=(STATE_CHANGED("The clip's notes have changed since they were read."),)
        )
    try:
        given = list(map(as_row, operation.notes or ())) or list(
            notes.rows_of(operation.rows or b"")
        )
    except struct.error:
        return Draft(blockers=(INVALID_ARGUMENTS("The packed rows are not whole notes."),))
    if blockers := tuple(each_named_once([row[0] for row in given], before, "operation")):
        return Draft(blockers=blockers)
    edited = {row[0]: _filled(row, before[row[0]]) if None in row else row for row in given}
    changes = changed_fields(before, edited.values())
    if blockers := tuple(in_range(changes)) or tuple(no_new_overlap(before, edited)):
        return Draft(blockers=blockers)
    start, end = extent([*edited.values(), *map(before.__getitem__, edited)])
    changing = tuple(changes)
    return Draft(
        before=before,
        edited=edited,
        window=(min(start, timing.loop.start_beats), max(end, timing.loop.end_beats)),
        fields=changing,
        action=f"Set the {spoken(changing)} of" if changing else "Edit",
    )


def transposed(
    operation: Operation, ids: Sequence[int] | None, packed: bytes, timing: Timing
) -> Draft:
    """Every note of the clip unless `ids` names some, outside its loop too."""
    before, semitones = notes.rows_by_id(packed), operation.semitones or 0
    if not before:
        return Draft(blockers=(no_notes(selected=False),))
    chosen = before if ids is None else ids
    if blockers := tuple(each_named_once(chosen, before, "noteIds")):
        return Draft(blockers=blockers)
    pitches = tuple(NoteFields(note_id=id, pitch=before[id][1] + semitones) for id in chosen)
    action = f"Transpose {'down' if semitones < 0 else 'up'} {counted(abs(semitones), 'semitone')}:"
    return evolve(draft(evolve(operation, notes=pitches), packed, timing), action=action)


def in_range(changes: Changes) -> Blockers:
    for name, values in changes.items():
        low, high = _RANGES.get(name, (-math.inf, math.inf))
        if odd := [(id, value) for id, value in values if not low <= value <= high]:
            more = f" So would {counted(len(odd) - 1, 'other note')}." * (len(odd) > 1)
            yield codes.OUT_OF_RANGE(
                f"Note {odd[0][0]} would have a {spoken([name])} of {odd[0][1]:.9g}, which is "
                f"not from {low:.9g} to {high:.9g}.{more}"
            )


def changed_fields(before: Rows, edited: Collection[Sequence[Any]]) -> Changes:
    old = list(zip(*(before[row[0]] for row in edited), strict=True))
    new = list(zip(*edited, strict=True))
    return {
        name: [(id, b) for id, a, b in zip(new[0], was, now, strict=True) if a != b]
        for name, was, now in zip(notes.Note._fields, old, new, strict=False)
        if was != now
    }


def _filled(given: Sequence[Any], old: notes.Row) -> Any:
    return tuple([was if new is None else new for new, was in zip(given, old, strict=True)])
