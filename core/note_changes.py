"""An edit of notes, as the audit lists and draws it."""

from attrs import frozen

_SAME_BEAT = 2e-7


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
        return abs(self.start_intended - self.start_before) > _SAME_BEAT

    @property
    def astray(self) -> bool:
        """It was not seen where it was meant to be."""
        return self.start_seen is None or abs(self.start_seen - self.start_intended) > _SAME_BEAT


@frozen
class Window:
    start_beats: float
    end_beats: float


@frozen(kw_only=True)
class NoteChanges:
    """Every note of the clip, in order of its start before the edit."""

    clip: str
    window: Window
    read_back: bool
    notes: tuple[NoteChange, ...]

    @property
    def moving(self) -> list[NoteChange]:
        return [note for note in self.notes if note.moves]
