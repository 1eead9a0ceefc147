"""The one call that edits notes."""

from ...live import notes
from ...live.native import Native
from .rows import Edit


def edit_notes(live: Native, clip: str, moves: bytes, rewrites: bytes) -> None:
    """Live takes only a vector that it made itself, and only the chosen notes go in it."""
    native, starts = live.clip(clip), Edit(moves).starts()
    rewritten = {row[0]: row for row in notes.rows_of(rewrites)}
    vector = live.notes_just_read(clip)
    if vector is None or len(vector) != len(starts):
        vector = native.get_notes_by_id(list(starts))
    for note in vector:
        note.start_time = starts[id := note.note_id]
        if row := rewritten.get(id):
            _, note.pitch, _, note.duration, note.velocity = row[:5]
            note.velocity_deviation, note.release_velocity, note.probability, note.mute = row[5:]
    native.apply_note_modifications(vector)
