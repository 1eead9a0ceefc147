"""`Live.Clip.MidiNote` and its vector: detached copies of a clip's notes."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from ..model import Clip, Note
from ..runtime.clip_edits import notes_edited
from ..runtime.document import Document
from .native import ArgumentError, Vector, typed


def _field(name: str, kind: type) -> Any:
    def set_(self: "MidiNote", value: object) -> None:
        setattr(self._note, name, typed(value, kind))

    return property(attrgetter(f"_note.{name}"), set_)


class MidiNote:
    __slots__ = ("_note",)

    def __init__(self, note: Note) -> None:
        self._note = note

    note_id = property(attrgetter("_note.note_id"))
    pitch = _field("pitch", int)
    start_time = _field("start", float)
    duration = _field("duration", float)
    velocity = _field("velocity", float)
    mute = _field("mute", bool)
    probability = _field("probability", float)
    velocity_deviation = _field("velocity_deviation", float)
    release_velocity = _field("release_velocity", float)


class MidiNoteVector(Vector):
    __slots__ = ()

    def __init__(self, items: Iterable[Note] = (), wrap: Any = MidiNote) -> None:
        super().__init__(tuple(items), wrap)

    def append(self, note: MidiNote) -> None:
        self.extend([note])

    def extend(self, notes: Iterable[MidiNote]) -> None:
        added = (typed(note, MidiNote)._note for note in notes)
        self._items += tuple(note.copy(note.note_id) for note in added)


@dataclass(frozen=True, slots=True)
class MidiNoteSpecification:
    pitch: int
    start_time: float
    duration: float
    velocity: float = 100.0
    mute: bool = False
    probability: float = 1.0
    velocity_deviation: float = 0.0
    release_velocity: float = 64.0


def detach(notes: Iterable[Note]) -> MidiNoteVector:
    """Copies in Live's order, which is by pitch and not by time."""
    ordered = sorted(notes, key=attrgetter("pitch", "start"))
    return MidiNoteVector(note.copy(note.note_id) for note in ordered)


def find(clip: Clip, note_ids: Iterable[int]) -> list[Note]:
    by_id = {note.note_id: note for note in clip.notes}
    try:
        return [by_id[typed(note_id, int)] for note_id in note_ids]
    except KeyError as missing:
        raise RuntimeError(f"The clip has no note with ID {missing}") from None


def apply_modifications(doc: Document, clip: Clip, vector: object) -> None:
    if not isinstance(vector, MidiNoteVector):
        raise ArgumentError(f"Expected a MidiNoteVector, not {type(vector).__name__}")
    edits: tuple[Note, ...] = vector._items
    notes = find(clip, [edit.note_id for edit in edits])
    for edit in edits:
        _check(edit)
    for note, edit in zip(notes, edits, strict=True):
        if edit.start != note.start:
            note.start = _rounded(doc, edit.start)
        if edit.duration != note.duration:
            note.duration = _rounded(doc, edit.duration)
        note.pitch, note.mute, note.probability = edit.pitch, edit.mute, edit.probability
        note.velocity, note.velocity_deviation = edit.velocity, edit.velocity_deviation
        note.release_velocity = edit.release_velocity
    notes_edited(doc, clip)


def add_new(doc: Document, clip: Clip, specifications: Iterable[object]) -> Vector:
    notes = []
    for each in specifications:
        spec: MidiNoteSpecification = typed(each, MidiNoteSpecification)
        start, duration = (_rounded(doc, typed(t, float)) for t in (spec.start_time, spec.duration))
        note = Note(typed(spec.pitch, int), start, duration, spec.velocity, spec.mute)
        note.probability, note.velocity_deviation = spec.probability, spec.velocity_deviation
        note.release_velocity = spec.release_velocity
        _check(note)
        notes.append(note)
    added = clip.add_notes(notes)
    notes_edited(doc, clip)
    survivors = set(clip.notes)
    return Vector([note.note_id for note in added if note in survivors])


def remove(doc: Document, clip: Clip, notes: Iterable[Note]) -> None:
    doomed = set(notes)
    clip.notes = [note for note in clip.notes if note not in doomed]
    notes_edited(doc, clip)


def _rounded(doc: Document, beats: float) -> float:
    step = doc.switches.note_time_step
    return round(beats / step) * step if step else beats


def _check(note: Note) -> None:
    if not (
        0 <= note.pitch <= 127
        and note.duration > 0
        and 0 < note.velocity <= 127
        and 0 <= note.release_velocity <= 127
        and -127 <= note.velocity_deviation <= 127
        and 0 <= note.probability <= 1
    ):
        raise RuntimeError(f"Invalid note: {note}")
