"""A reversal's call on Live."""

from ...live import notes
from ...live.native import Native


def move_notes(live: Native, clip: str, moves: bytes) -> None:
    """Live takes only a vector that it made itself, and only the selected notes go in it."""
    native, starts = live.clip(clip), notes.unpack_moves(moves)
    vector = live.notes_just_read(clip)
    if vector is None or len(vector) != len(starts):
        vector = native.get_notes_by_id(list(starts))
    for note in vector:
        note.start_time = starts[note.note_id]
    native.apply_note_modifications(vector)
