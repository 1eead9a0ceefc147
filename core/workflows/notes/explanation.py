"""How a recorded edit of notes is explained: from the packed rows in its records."""

import math
from collections.abc import Iterable

from ... import Explanation, Projection, Record
from ...kernel.codec import camel_case
from ...kernel.replay import apply_record
from ...live import notes
from ...note_changes import NoteChange, NoteChanges, Window
from .machine import REVERSAL

_NOTE_FIELDS = [camel_case(name) for name in notes.Note._fields]


def _note_changes(records: Iterable[Record]) -> NoteChanges | None:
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
    return NoteChanges(
        clip=clip,
        window=Window(window.start_beats, window.end_beats),
        read_back=after is not None,
        notes=changes,
    )


def _after_finding(recorded: Projection, finding: str) -> str:
    stray = finding == "neither" and recorded.plan.get("mode") == "copy"
    return "It may have left a copy that is not reversed, under the original's name." * stray


def _rows(packed: bytes) -> object:
    return [dict(zip(_NOTE_FIELDS, note, strict=True)) for note in notes.unpack(packed)]


def _moves(packed: bytes) -> object:
    return [{"noteId": id, "start": at} for id, at in notes.unpack_moves(packed).items()]


EXPLANATION = Explanation(
    noun="reversal",
    never_verified={
        "hiddenExpressionVerified": "Per-note expression and envelopes, which cannot be read."
    },
    after_finding=_after_finding,
    fact_names={"slot.phrase": "the copy's slot"},
    notes=_note_changes,
    unpack={"notes": _rows, "moves": _moves},
)
