"""Reversing notes, in a clip or in a copy of it."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import Any

from ....simulator import Call, Clip
from ..harness.script import Recorder
from ..oracle.engine import Message
from ..oracle.ground_truth import NoteRow, notes_of, slot_number
from ..oracle.spec import Breaches, Findings, Write
from ..search.command_rules import attempt, picker
from ..search.picker import Picker
from .copies import Copy

_EDIT = "Clip.apply_note_modifications"
_EDIT_CALLS = (_EDIT, _EDIT, "Song.begin_undo_step", "Song.end_undo_step")
_NOTE_TOLERANCE = 1e-6


class Reversal(Copy):
    tool = "reverse_midi_phrase"
    weak_spots = (*Copy.weak_spots, *_EDIT_CALLS)
    undo_steps = 2

    @staticmethod
    def example(pick: Picker) -> Message:
        where, window, chosen = _phrase(pick)
        arguments = where | window | ({"noteIds": chosen} if pick.sometimes(0.3) else {})
        if pick.sometimes(0.25):
            return {**arguments, "mode": "in-place"}
        if pick.sometimes(0.9 if pick.clip and not pick.clip.scene else 0.15):
            return {**arguments, "destinationStartBeats": pick.space(8)}
        slot = {"destinationClipId": pick.slot(where["trackId"])}
        return arguments | (slot if pick.sometimes(0.4) else {})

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
            yield from ((_EDIT, clip) for clip in self.edited)

    def obstacles(self, call: Call) -> Findings:
        found = super().obstacles(call)
        if call.name == _EDIT:
            same = _alike(notes_of(call.target), self.before, ids=self.in_place)
            found["the notes have changed since the plan"] = not same
        return found

    def after(self, call: Call) -> Breaches:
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


class Transform(Reversal):
    tool = "transform_midi_notes"
    weak_spots = _EDIT_CALLS

    @staticmethod
    def example(pick: Picker) -> Message:
        where, window, chosen = _phrase(pick)
        return {**where, "noteIds": chosen, "operation": {"type": "reverseTime", **window}}


def _phrase(pick: Picker) -> tuple[Message, Message, list[int]]:
    where = pick.on_clip(lambda clip: clip.notes)
    notes = pick.clip.notes if pick.clip else []
    edges = [pick.rng.choice(notes) for _ in "ab" if notes]
    edges = notes if pick.sometimes(0.3) else edges
    start = min((note.start for note in edges), default=0.0)
    end = max((n.start + n.duration for n in edges), default=4.0) + pick.sometimes(0.3)
    inside = [n.note_id for n in notes if start <= n.start and n.start + n.duration <= end]
    chosen = [note_id for note_id in inside if not pick.sometimes(0.15)]
    return where, {"startBeats": start, "endBeats": end}, chosen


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


def reverse(s: Recorder, rng: Random) -> None:
    attempt(s, picker(s, rng), rng.choice((Reversal, Reversal, Transform)))


SPECS = (Reversal, Transform)
RULES = (reverse,) * 3
