"""An edit of notes, as the audit lists and draws it."""

from typing import Literal

from attrs import evolve, frozen

_SAME_BEAT = 2e-7
_SAME_VALUE = 1e-4


@frozen
class FieldChange:
    name: str
    before: float
    intended: float
    seen: float | None

    @property
    def astray(self) -> bool:
        return self.seen is None or abs(self.seen - self.intended) > _SAME_VALUE

    def __str__(self) -> str:
        seen = f" (seen: {self.seen:.6g})" if self.astray and self.seen is not None else ""
        return f"{self.name.replace('_', ' ')} {self.before:.6g} to {self.intended:.6g}{seen}"


@frozen(kw_only=True)
class NoteChange:
    """`start_seen` is None if the note was not read back. `fields` are its other changes.

    `pitch` and `duration` are from before the edit.
    """

    note_id: int
    pitch: int
    duration: float
    start_before: float
    start_intended: float
    start_seen: float | None
    fields: tuple[FieldChange, ...] = ()

    @property
    def moves(self) -> bool:
        return abs(self.start_intended - self.start_before) > _SAME_BEAT

    @property
    def changes(self) -> bool:
        return self.moves or bool(self.fields)

    def shaped_as(self, side: Literal["intended", "seen"]) -> "NoteChange":
        """With the pitch and duration that it was to have, or was seen to have."""
        shape = (each for each in self.fields if each.name in ("pitch", "duration"))
        return evolve(self, **{each.name: getattr(each, side) for each in shape})

    @property
    def astray(self) -> bool:
        """It was not seen as it was meant to be."""
        if any(each.astray for each in self.fields):
            return True
        return self.start_seen is None or abs(self.start_seen - self.start_intended) > _SAME_BEAT


@frozen
class NoteWindow:
    start_beats: float
    end_beats: float


@frozen(kw_only=True)
class NoteChanges:
    """Every note of the clip, in order of its start before the edit."""

    clip: str
    window: NoteWindow
    read_back: bool
    notes: tuple[NoteChange, ...]

    @property
    def moving(self) -> list[NoteChange]:
        return [note for note in self.notes if note.moves]

    @property
    def changing(self) -> list[NoteChange]:
        return [note for note in self.notes if note.changes]

    @property
    def verb(self) -> str:
        return "change" if any(note.fields for note in self.notes) else "move"
