"""Copying a clip to empty slots, or to empty space in the Arrangement."""

from collections.abc import Iterator

from ....simulator import Call, Clip
from ..oracle.engine import Message
from ..oracle.ground_truth import occupied, slot_number
from ..oracle.spec import Breaches, Findings, Spec, Write, on_track
from ..search.picker import Picker

_TO_SLOT, _TO_BEAT = "ClipSlot.duplicate_clip_to", "Track.duplicate_clip_to_arrangement"


class Copy(Spec):
    weak_spots = (_TO_SLOT, _TO_BEAT, "Clip.name")
    undo_steps = 4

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
        found = super().obstacles(call) | on_track(self.track)
        if call.name == _TO_SLOT:
            found["the slot holds a clip"] = call.args[0].clip
        elif call.name == _TO_BEAT:
            clip, beat = call.args
            length = clip.length if clip.scene else clip.end - clip.start
            found["the space holds a clip"] = occupied(self.track, beat, beat + length)
            found["Live is playing"] = self.truth.started
            automated = any(each.automation for each in self.track.mixer.parameters())
            found["its envelopes replace automation"] = (
                clip.scene and clip.has_envelopes and automated
            )
        return found

    def after(self, call: Call) -> Breaches:
        if call.name in (_TO_SLOT, _TO_BEAT):
            self.copies += [clip for clip in self.track.clips() if clip not in self._existing]
            self._existing.update(self.copies)
        return ()

    def follow(self, action: str | None) -> None:
        """Live may give what is left of a copy, once the user has cut it, a new identity."""
        for index, copy in enumerate(self.copies):
            if copy.deleted and not copy.scene:
                new = (clip for clip in self.track.arrangement if clip not in self._existing)
                left = (c for c in new if (c.name, c.start) == (copy.name, copy.start))
                self.copies[index] = next(left, copy)

    def achieved(self) -> bool:
        return len(self.copies) == (len(self.slots) or 1)


class Variations(Copy):
    tool = "duplicate_midi_clip_variations"

    @staticmethod
    def example(pick: Picker) -> Message:
        track, source = pick.on_clip(lambda clip: clip.scene and clip.notes).values()
        slots = sorted({pick.slot(track) for _ in range(pick.rng.randint(1, 2))})
        variants = [{"clipId": slot, "name": "Variation"} for slot in slots]
        return {"trackId": track, "sourceClipId": source, "variants": variants}


class ArrangementCopy(Copy):
    tool = "duplicate_arrangement_clip"

    @staticmethod
    def example(pick: Picker) -> Message:
        return {**pick.on_clip(lambda _: True), "startBeats": pick.space(8), "name": "Copy"}


SPECS = (Variations, ArrangementCopy)
RULES = ()
