"""Notes, and Live's rules for those of one clip."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

_TOLERATED_OVERLAP = 2e-7  # Sets saved by Live hold overlaps up to this size


@dataclass(eq=False, slots=True)
class Note:
    pitch: int
    start: float
    duration: float
    velocity: float = 100.0
    mute: bool = False
    probability: float = 1.0
    velocity_deviation: float = 0.0
    release_velocity: float = 64.0
    note_id: int = 0

    def copy(self, note_id: int, shift: float = 0.0) -> Note:
        return Note(
            self.pitch,
            float(self.start + shift),
            float(self.duration),
            float(self.velocity),
            self.mute,
            float(self.probability),
            float(self.velocity_deviation),
            float(self.release_velocity),
            note_id,
        )


NoteLike = Note | tuple[Any, ...]


def as_note(note: NoteLike) -> Note:
    match note:
        case Note():
            return note
        case (int(), int() | float(), int() | float(), *_):
            return Note(*note)
    raise TypeError(f"A note is (pitch, start, duration) or the simulator's Note, not {note!r:.80}")


def resolve_overlaps(notes: list[Note]) -> list[Note]:
    """Cut each note at the next one of its pitch. Of two equal starts, the newest survives."""
    if len(notes) < 2:
        return notes
    lost: set[Note] = set()
    ordered = iter(sorted(notes, key=lambda note: (note.pitch, note.start)))
    earlier = next(ordered)
    for note in ordered:
        gap = note.start - earlier.start
        if note.pitch == earlier.pitch:
            if gap <= _TOLERATED_OVERLAP:
                older, earlier = sorted((earlier, note), key=lambda each: each.note_id)
                lost.add(older)
                continue
            if earlier.duration - gap > _TOLERATED_OVERLAP:
                earlier.duration = gap
        earlier = note
    return [note for note in notes if note not in lost] if lost else notes
