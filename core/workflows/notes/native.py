"""The one call that edits notes."""

from collections.abc import Iterable

from ...live import notes
from ...live.native import Native
from .rows import Edit


def edit_notes(
    live: Native, clip: str, fields: Iterable[str], moves: bytes, rewrites: bytes
) -> None:
    """Live takes only a vector that it made itself, and only the chosen notes go in it."""
    native, starts = live.clip(clip), Edit(moves).starts()
    vector = live.notes_just_read(clip)
    if vector is None or len(vector) != len(starts):
        vector = native.get_notes_by_id(list(starts))
    by_id = {note.note_id: note for note in vector}
    for name in fields:
        if name == "start":
            for id, start in starts.items():
                by_id[id].start_time = start
        else:
            column = notes.Note._fields.index(name)
            for row in notes.rows_of(rewrites):
                setattr(by_id[row[0]], name, row[column])
    native.apply_note_modifications(vector)
