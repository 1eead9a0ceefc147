"""Reversing notes or setting their fields, in a clip or in a copy of it."""

import struct
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from ....simulator import Call, Clip
from ..harness.script import Recorder
from ..oracle.engine import Message
from ..oracle.ground_truth import NoteRow, notes_of, slot_number
from ..oracle.spec import END_UNDO, Breaches, Findings, Spec, Write, on_track
from ..search.command_rules import attempt, picker
from ..search.picker import Picker
from .copies import Copy

_EDIT = "Clip.apply_note_modifications"
_EDIT_CALLS = (_EDIT, _EDIT, "Song.begin_undo_step", "Song.end_undo_step")
_NOTE_TOLERANCE = 1e-6
# In the order of a `NoteRow`, and then in that of a packed row.
_FIELDS = (
    *("pitch", "start", "duration", "velocity", "mute", "probability"),
    *("velocityDeviation", "releaseVelocity", "noteId"),
)
_PACKED = (
    *("noteId", "pitch", "start", "duration", "velocity", "velocityDeviation"),
    *("releaseVelocity", "probability", "mute"),
)


class Reversal(Spec):
    tool = "reverse_midi_phrase"
    weak_spots = (*Copy.weak_spots, *_EDIT_CALLS)
    undo_steps = 1
    default_mode = "copy"

    @staticmethod
    def example(pick: Picker) -> Message:
        where, window, chosen = _phrase(pick)
        if pick.sometimes(0.3):
            window["endBeats"] -= pick.rng.choice((0.125, 0.5))
        options = (
            (0.8, window),
            (0.3, {"noteIds": chosen}),
            (0.2, {"pitches": [note.pitch for note in pick.clip.notes[::2]] if pick.clip else []}),
            (0.3, {"edges": pick.rng.choice(("fit", "leave", "refuse"))}),
            (0.2, {"mirror": "onsets"}),
        )
        given = {
            k: v for chance, each in options if pick.sometimes(chance) for k, v in each.items()
        }
        return where | given | _destination(pick, where, in_place=0.25)

    def bind(self) -> None:
        # A subcommand's record spells out the arguments that were left out.
        self.asked = {name: value for name, value in self.arguments.items() if value is not None}
        self.in_place = self.asked.get("mode", self.default_mode) == "in-place"
        self.beat, self.slots = self.asked.get("destinationStartBeats"), []
        if slot := self.asked.get("destinationClipId"):
            self.slots = [slot_number(slot)]
        elif self.beat is None and None in self.track.slots:
            self.slots = [self.track.slots.index(None)]
        self.before = notes_of(self.clip)
        self.expected = self.transformed()

    def transformed(self) -> list[NoteRow]:
        loop = {"startBeats": self.clip.loop_start, "endBeats": self.clip.loop_end}
        return [_reversed(note, loop | self.asked) for note in self.before]

    @property
    def edited(self) -> list[Clip]:
        copies = [copy for step in self.steps if isinstance(step, Copy) for copy in step.copies]
        return [self.clip] if self.in_place else copies

    def starts(self, step: Spec) -> Breaches:
        copies = (step.clip, step.slots, step.beat) if isinstance(step, Copy) else None
        if self.in_place or len(self.steps) > 1 or copies != (self.clip, self.slots, self.beat):
            yield "inside_the_plan", f"started a {step.tool} that its plan did not show"

    def writes(self) -> Iterator[Write]:
        if not _alike(self.before, self.expected, ids=True, within=0):
            yield from ((_EDIT, clip) for clip in self.edited)

    def permits(self, call: Call) -> bool:
        """Until its copy has been made, an undo step is the copy's."""
        copying = any(step.has_room_for(call) and not step.is_over for step in self.steps)
        return (
            bool(self.edited) and super().permits(call) and not (copying and call.name == END_UNDO)
        )

    def obstacles(self, call: Call) -> Findings:
        found = super().obstacles(call) | on_track(self.track)
        if call.name == _EDIT:
            same = _alike(notes_of(call.target), self.before, ids=self.in_place)
            found["the notes have changed since the plan"] = not same
        return found

    def after(self, call: Call) -> Breaches:
        # Live itself may shorten notes that overlapped before the edit.
        if call.name == _EDIT and call.took_effect and not _overlap(self.before):
            if _overlap(self.expected):
                yield "nothing_lost", "made notes of one pitch overlap"
            elif not self.achieved():
                got, wanted = (
                    sorted(n[:4] for n in ns) for ns in (notes_of(call.target), self.expected)
                )
                yield "nothing_lost", f"left the notes {got}, and not {wanted}"

    def achieved(self) -> bool:
        return any(_alike(notes_of(c), self.expected, ids=self.in_place) for c in self.edited)

    def claims(self, receipt: Message) -> Iterator[tuple[str, object]]:
        yield "verified", self.achieved()
        yield "reversalVerified", self.achieved()
        yield "nativeReturned", any(not call.raised for call in self.made(_EDIT))


class Transform(Reversal):
    tool = "transform_midi_notes"
    weak_spots = _EDIT_CALLS
    default_mode = "in-place"

    @staticmethod
    def example(pick: Picker) -> Message:
        where, window, chosen = _phrase(pick)
        if pick.sometimes(0.4):
            return {**where, "noteIds": chosen, "operation": {"type": "reverseTime", **window}}
        rng, others = pick.rng, pick.clip.notes if pick.clip else []
        notes = []
        for id in chosen[:3]:
            other = rng.choice(others)
            values = {
                "pitch": rng.choice((other.pitch, other.pitch, 0, 127, 128)),
                "start": other.start + rng.choice((0, 0.125, 16)),
                "duration": rng.choice((0.25, 0.25, 8, 0)),
                "velocity": rng.choice((1, 64, 127, 0)),
                "probability": 0.5,
                "mute": True,
            }
            notes.append({"noteId": id, **{k: v for k, v in values.items() if pick.sometimes(0.4)}})
        operation = {"type": "setFields", "notes": notes}
        return {**where, "operation": operation, **_destination(pick, where, in_place=0.7)}

    def transformed(self) -> list[NoteRow]:
        operation = self.asked["operation"]
        if operation["type"] == "reverseTime":
            return [_reversed(note, self.asked | operation) for note in self.before]
        packed = struct.iter_unpack("<qBdddddd?", operation.get("rows") or b"")
        given = operation.get("notes") or [dict(zip(_PACKED, row, strict=True)) for row in packed]
        wanted = {each["noteId"]: each for each in given}

        def edited(note: NoteRow) -> NoteRow:
            new = [wanted.get(note[-1], {}).get(name) for name in _FIELDS]
            return tuple(a if b is None else b for a, b in zip(note, new, strict=True))

        return list(map(edited, self.before))


def _destination(pick: Picker, where: Message, *, in_place: float) -> Message:
    if pick.sometimes(in_place):
        return {"mode": "in-place"}
    if pick.sometimes(0.9 if pick.clip and not pick.clip.scene else 0.15):
        return {"mode": "copy", "destinationStartBeats": pick.space(8)}
    slot = {"destinationClipId": pick.slot(where["trackId"])}
    return {"mode": "copy"} | (slot if pick.sometimes(0.4) else {})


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


def _reversed(note: NoteRow, asked: Message) -> NoteRow:
    (pitch, at, length, *rest), start, end = note, asked["startBeats"], asked["endBeats"]
    reaches_in = at < end - 2e-7 and at + length > start + 2e-7
    crosses = at < start - 2e-7 or at + length > end + 2e-7
    chosen = note[-1] in asked["noteIds"] if "noteIds" in asked else reaches_in
    if not chosen or pitch not in asked.get("pitches", [pitch]):
        return note
    if crosses and asked.get("edges") == "leave":
        return note
    if asked.get("mirror") == "onsets":
        new = start + (end - at) if at > start + 1e-5 else at
    else:
        new = min(start + (end - (at + length)), end - length)
    return (pitch, max(new, start), length, *rest)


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
