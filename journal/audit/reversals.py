"""The notes of a reversal, read from the packed rows in its records."""

import math
import struct
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from attrs import frozen

from ...core import Catalogue, Workflow
from ...core.kernel.codec import camel_case
from ...core.kernel.ports import Record
from ...core.kernel.replay import apply_record
from ...core.live import notes
from ...core.live.observations import Range
from ...core.workflows.notes.machine import REVERSAL

_NOTE_FIELDS = [camel_case(name) for name in notes.Note._fields]
_DEEPEST_ROWS = 3


@frozen(kw_only=True)
class NoteChange:
    """`start_seen` is None if the note was not read back."""

    note_id: int
    pitch: int
    duration: float
    start_before: float
    start_intended: float
    start_seen: float | None

    @property
    def moves(self) -> bool:
        return abs(self.start_intended - self.start_before) > notes.NOTE_TOLERANCE

    @property
    def astray(self) -> bool:
        """It was not seen where it was meant to be."""
        seen = self.start_seen
        return seen is None or abs(seen - self.start_intended) > notes.NOTE_TOLERANCE


@frozen(kw_only=True)
class NoteChanges:
    """Every note of the clip, in order of its start before the edit."""

    clip: str
    window: Range
    read_back: bool
    notes: tuple[NoteChange, ...]

    @property
    def moving(self) -> list[NoteChange]:
        return [note for note in self.notes if note.moves]


def has_reversals(catalogue: Catalogue) -> bool:
    return any(isinstance(tool, Workflow) and tool.machine is REVERSAL for tool in catalogue)


def note_changes(
    workflow: Workflow[Any, Any, Any], records: Iterable[Record]
) -> NoteChanges | None:
    """None for another workflow, and for a reversal whose records do not fold."""
    if workflow.machine is REVERSAL:
        with suppress(Exception):
            return _fold(records)
    return None


def _fold(records: Iterable[Record]) -> NoteChanges | None:
    state, after = None, None
    for record in records:
        if record.kind == "input" and state and state.phase == "verifying":
            seen = record.body.get("seen")
            after = notes.rows_by_id(seen["notes"]) if seen and seen["clip"] else None
        state = apply_record(REVERSAL, state, record)
    if state is None:
        return None
    moves = notes.unpack_moves(state.data.moves)
    changes = tuple(
        NoteChange(
            note_id=note.note_id,
            pitch=note.pitch,
            duration=note.duration,
            start_before=note.start,
            start_intended=moves.get(note.note_id, note.start),
            start_seen=after[note.note_id][2] if after and note.note_id in after else None,
        )
        for note in sorted(notes.unpack(state.data.notes), key=lambda n: (n.start, n.pitch))
        if math.isfinite(note.start + note.duration)
    )
    clip, window = state.data.clip.name, state.data.window
    return NoteChanges(clip=clip, window=window, read_back=after is not None, notes=changes)


def unpacked(body: Any, depth: int = 0) -> Any:
    """A record's body with its packed `notes` and `moves` as lists of objects."""
    if depth <= _DEEPEST_ROWS and isinstance(body, list):
        return [unpacked(each, depth + 1) for each in body]
    if depth <= _DEEPEST_ROWS and isinstance(body, dict):
        return {
            key: _rows(key, value) if isinstance(value, bytes) else unpacked(value, depth + 1)
            for key, value in body.items()
        }
    return body


def _rows(key: object, packed: bytes) -> object:
    with suppress(struct.error):
        if key == "notes":
            return [dict(zip(_NOTE_FIELDS, note, strict=True)) for note in notes.unpack(packed)]
        if key == "moves":
            return [{"noteId": id, "start": at} for id, at in notes.unpack_moves(packed).items()]
    return packed
