"""Reversing notes, transposing them or setting their fields, in a clip or in a copy of it."""

import math
import struct
from base64 import b64decode, b64encode
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from ....simulator import Call, Clip
from ..harness.script import Recorder
from ..oracle.engine import Message
from ..oracle.ground_truth import TOLERANCE, NoteRow, clip_id, notes_of, slot_number
from ..oracle.spec import END_UNDO, Breaches, Findings, Spec, Write, on_track
from ..search.command_rules import attempt, picker
from ..search.picker import Picker
from ..search.sets import phrase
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
_ROW = struct.Struct("<qBdddddd?")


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
            (0.7, window),
            (0.3, {"noteIds": chosen}),
            (0.2, {"pitches": [note.pitch for note in pick.clip.notes[::2]] if pick.clip else []}),
            (0.5 if pick.clip and pick.clip.selected_note_ids else 0.02, {"selected": True}),
            (0.3, {"edges": pick.rng.choice(("fit", "leave", "refuse"))}),
            (0.3, {"mirror": pick.rng.choice(("onsets", "onsets", "notes"))}),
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
        edits = not _alike(self.before, self.expected, ids=True)
        if edits and not self.in_place and _overlap(self.before):
            self.expected = _legato(self.expected)

    def transformed(self) -> list[NoteRow]:
        chosen, (start, end) = self.before, _what_plays(self.clip)
        if self.asked.get("selected"):
            chosen = [note for note in chosen if note[-1] in self.clip.selected_note_ids]
            start, end = _own_span(chosen, self.asked.get("mirror"))
        asked = {"startBeats": start, "endBeats": end} | self.asked
        return [_reversed(note, asked) if note in chosen else note for note in self.before]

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
        if call.name == _EDIT and call.took_effect:
            if _overlap(self.expected):
                yield "nothing_lost", "edited a clip so that notes of one pitch overlap"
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
        match pick.rng.randrange(4):
            case 0:
                where["noteIds"], operation = chosen, {"type": "reverseTime", **window}
            case 1:
                where |= {"noteIds": chosen} if pick.sometimes(0.5) else {}
                semitones = pick.rng.choice((-12, -5, 0, 2, 7, 60, 61))
                operation = {"type": "transpose", "semitones": semitones}
            case _:
                operation = {"type": "setFields", **_new_fields(pick, chosen[:3])}
        return {**where, "operation": operation, **_destination(pick, where, in_place=0.7)}

    def transformed(self) -> list[NoteRow]:
        operation = self.asked["operation"]
        if operation["type"] == "reverseTime":
            return [_reversed(note, self.asked | operation) for note in self.before]
        if operation["type"] == "transpose":
            ids = self.asked.get("noteIds", [note[-1] for note in self.before])
            return [(n[0] + operation["semitones"] * (n[-1] in ids), *n[1:]) for n in self.before]
        rows = operation.get("rows") or b""
        packed = _ROW.iter_unpack(b64decode(rows) if isinstance(rows, str) else rows)
        given = operation.get("notes") or [dict(zip(_PACKED, row, strict=True)) for row in packed]
        wanted = {each["noteId"]: each for each in given}

        def edited(note: NoteRow) -> NoteRow:
            new = [wanted.get(note[-1], {}).get(name) for name in _FIELDS]
            return tuple(a if b is None else b for a, b in zip(note, new, strict=True))

        return list(map(edited, self.before))


def _new_fields(pick: Picker, ids: list[int]) -> Message:
    """As a list of what changes, or as whole notes, packed."""
    rng, notes = pick.rng, notes_of(pick.clip) if pick.clip else []
    old = {note[-1]: dict(zip(_FIELDS, note, strict=True)) for note in notes}
    changes = list[Message]()
    for id in ids:
        pitch, start, *_ = rng.choice(notes)
        values = {
            "pitch": rng.choice((pitch, pitch, 0, 127)),
            "start": start + rng.choice((0, 0.125, 16)),
            "duration": rng.choice((0.25, 0.25, 8)),
            "velocity": rng.choice((1, 64, 127)),
            "velocityDeviation": -20,
            "releaseVelocity": 100,
            "probability": 0.5,
            "mute": True,
        }
        change = {name: value for name, value in values.items() if pick.sometimes(0.3)}
        if pick.sometimes(0.05):
            change |= rng.choice(({"pitch": 128}, {"duration": 0}, {"velocity": 0}))
        changes.append({"noteId": id, **change})
    if pick.sometimes(0.7):
        return {"notes": changes} | ({"revision": "0" * 16} if pick.sometimes(0.05) else {})
    whole = (old[change["noteId"]] | change for change in changes)
    packed = b"".join(_ROW.pack(*(note[name] for name in _PACKED)) for note in whole)
    return {"rows": b64encode(packed).decode()}


def _destination(pick: Picker, where: Message, *, in_place: float) -> Message:
    if pick.sometimes(in_place):
        return {"mode": "in-place"}
    copy = {"mode": "copy"} | ({"name": "Edit"} if pick.sometimes(0.2) else {})
    if pick.sometimes(0.9 if pick.clip and not pick.clip.scene else 0.15):
        return copy | {"destinationStartBeats": pick.space(8)}
    slot = {"destinationClipId": pick.slot(where["trackId"])}
    return copy | (slot if pick.sometimes(0.4) else {})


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


def _own_span(notes: list[NoteRow], mirror: str | None) -> tuple[float, float]:
    """Onsets are mirrored in whole beats. One that is a little early belongs to the next."""
    starts = [note[1] for note in notes]
    if mirror == "onsets":
        return math.floor(min(starts) + 0.125), math.floor(max(starts) + 0.125) + 1
    return min(starts), max(note[1] + note[2] for note in notes)


def _what_plays(clip: Clip) -> tuple[float, float]:
    start, end = clip.loop_start, clip.loop_end
    first = clip.start_marker if clip.looping else start
    last = first + clip.end - clip.start
    if not clip.scene and last <= end + TOLERANCE:
        start = first if last <= start else max(first, start)
        end = last if last < end - TOLERANCE else end
    return start, end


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


def _legato(notes: list[NoteRow]) -> list[NoteRow]:
    """Each note ends by the next later one of its pitch. Only a copy may be changed so."""

    def length(note: NoteRow) -> float:
        gaps = (other[1] - note[1] for other in notes if other[0] == note[0])
        return min([note[2], *(gap for gap in gaps if gap > _NOTE_TOLERANCE)])

    return [(*note[:2], length(note), *note[3:]) for note in notes]


def _overlap(notes: list[NoteRow]) -> bool:
    neighbours = pairwise(sorted(notes))
    return any(a[0] == b[0] and a[1] + a[2] > b[1] + _NOTE_TOLERANCE for a, b in neighbours)


def edit_notes(s: Recorder, rng: Random) -> None:
    attempt(s, picker(s, rng), rng.choice((Reversal, Transform)))


def work_on_a_phrase(s: Recorder, rng: Random) -> None:
    """Set the stage, since most scenarios leave Live recording, and edit several times."""
    s.heal()
    if s.harness.oracle.open:
        s.call("cancel_all_workflows")
    s.user("stop")
    s.user("set", record_mode=False, session_record=False)
    s.user("add_track", "Phrases")
    track = f"track-{len(s.harness.simulator.set.tracks) - 1}"
    notes = [(note.pitch, note.start, note.duration) for note in phrase(rng)]
    clip = s.user("add_clip", track, 0, "Phrase", 8.0, notes)
    s.user("select_clip", clip_id(clip), [n.note_id for n in clip.notes if rng.random() < 0.6])
    for _ in range(rng.randint(3, 6)):
        edit_notes(s, rng)


SPECS = (Reversal, Transform)
RULES = (edit_notes, *[work_on_a_phrase] * 3)
