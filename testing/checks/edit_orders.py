"""What the tools that copy clips and move notes may do."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from ...simulator import Call, Clip
from .auditor import Message
from .errors import Invariant
from .orders import Findings, Order, Write, on_track
from .truth import NoteRow, notes_of, occupied, slot_number

_TO_SLOT, _TO_BEAT = "ClipSlot.duplicate_clip_to", "Track.duplicate_clip_to_arrangement"
_EDIT = "Clip.apply_note_modifications"
_NOTE_TOLERANCE = 1e-6


class Copy(Order):
    def bind(self) -> None:
        self.clip = self.clip or self.truth.find(self.arguments.get("sourceClipId"))
        self.slots = [slot_number(each["clipId"]) for each in self.arguments.get("variants", ())]
        self.beat: float | None = self.arguments.get("startBeats")
        self.copies: list[Clip] = []
        self._existing: set[Clip] = set()

    def begin(self) -> None:
        super().begin()
        self._existing = set(self.track.clips())

    def writes(self) -> Iterator[Write]:
        if self.slots and self.clip.scene:
            yield _TO_SLOT, self.track.slot_in(self.clip.scene)
        if self.beat is not None:
            yield _TO_BEAT, self.track
        yield from (("Clip.name", copy) for copy in self.copies)

    def permits(self, call: Call) -> bool:
        if call.name == _TO_SLOT:
            asked = call.args[0].track is self.track and call.args[0].index in self.slots
        else:
            asked = call.name != _TO_BEAT or call.args == (self.clip, self.beat)
        return asked and super().permits(call)

    def obstacles(self, call: Call) -> Findings:
        if call.name == "Song.end_undo_step":
            return {}
        found = super().obstacles(call) | on_track(self.track)
        if call.name == _TO_SLOT:
            found["the slot holds a clip"] = call.args[0].clip
        elif call.name == _TO_BEAT:
            clip, beat = call.args
            length = clip.length if clip.scene else clip.end - clip.start
            found["the space holds a clip"] = occupied(self.track, beat, beat + length)
            found["Live is playing"] = self.truth.started
        return found

    def after(self, call: Call) -> Iterable[tuple[Invariant, str]]:
        if call.name in (_TO_SLOT, _TO_BEAT):
            self.copies += [clip for clip in self.track.clips() if clip not in self._existing]
            self._existing.update(self.copies)
        return ()

    def achieved(self) -> bool:
        return len(self.copies) == (len(self.slots) or 1)


class Reversal(Copy):
    def bind(self) -> None:
        super().bind()
        arguments = self.arguments
        self.in_place = "operation" in arguments or arguments.get("mode") == "in-place"
        self.beat = arguments.get("destinationStartBeats")
        if slot := arguments.get("destinationClipId"):
            self.slots = [slot_number(slot)]
        elif self.beat is None and not self.in_place:
            self.slots = [self.track.slots.index(None)] if None in self.track.slots else []
        self.before = notes_of(self.clip)
        self.expected = _reversed(self.before, arguments.get("operation", arguments), arguments)

    @property
    def edited(self) -> list[Clip]:
        return [self.clip] if self.in_place else self.copies

    def writes(self) -> Iterator[Write]:
        yield from super().writes()
        if not _alike(self.before, self.expected, ids=True, within=0):
            yield from (("Song.begin_undo_step", self.set), ("Song.end_undo_step", self.set))
            yield from ((_EDIT, clip) for clip in self.edited)

    def obstacles(self, call: Call) -> Findings:
        found = super().obstacles(call)
        if call.name == _EDIT:
            same = _alike(notes_of(call.target), self.before, ids=self.in_place)
            found["the notes have changed since the plan"] = not same
        return found

    def after(self, call: Call) -> Iterator[tuple[Invariant, str]]:
        yield from super().after(call)
        # Live itself may shorten notes that overlapped before the edit.
        exact = call.name == _EDIT and call.took_effect and not _overlap(self.before)
        if exact and not self.achieved():
            got, wanted = (
                sorted(n[:3] for n in ns) for ns in (notes_of(call.target), self.expected)
            )
            yield "nothing_lost", f"left the notes {got}, and not {wanted}"

    def achieved(self) -> bool:
        return any(_alike(notes_of(c), self.expected, ids=self.in_place) for c in self.edited)

    def claims(self, receipt: Message) -> Iterator[tuple[str, object]]:
        yield "reversalVerified", self.achieved()
        yield "nativeReturned", any(not call.raised for call in self.made(_EDIT))


def _reversed(notes: list[NoteRow], window: Message, arguments: Message) -> list[NoteRow]:
    start, end = window["startBeats"], window["endBeats"]

    def mirrored(pitch: int, at: float, length: float, *rest: Any) -> NoteRow:
        inside = at >= start - _NOTE_TOLERANCE and at + length <= end + _NOTE_TOLERANCE
        chosen = rest[-1] in arguments["noteIds"] if "noteIds" in arguments else inside
        return (pitch, start + (end - (at + length)) if chosen else at, length, *rest)

    return [mirrored(*note) for note in notes]


def _alike(
    one: list[NoteRow], other: list[NoteRow], *, ids: bool, within: float = _NOTE_TOLERANCE
) -> bool:
    def in_order(notes: list[NoteRow]) -> list[NoteRow]:
        return sorted(notes, key=lambda n: n[-1] if ids else (n[0], round(n[1], 4), *n[2:-1]))

    pairs = zip(in_order(one), in_order(other), strict=True)
    return len(one) == len(other) and all(
        abs(a - b) <= within
        for ours, theirs in pairs
        for a, b in zip(ours if ids else ours[:-1], theirs, strict=False)
    )


def _overlap(notes: list[NoteRow]) -> bool:
    neighbours = pairwise(sorted(notes))
    return any(a[0] == b[0] and a[1] + a[2] > b[1] + 1e-7 for a, b in neighbours)
