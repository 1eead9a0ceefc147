"""`Live.ClipSlot.ClipSlot`."""

import math
import sys
from functools import partial
from typing import Any

from ..model import Slot
from ..runtime import clip_edits
from ..runtime.document import Document
from .clip import Clip, check_editable, reads_playing
from .members import command, member
from .native import Enum, LiveObject, typed, unwrap, wrap


def duplicate_into_slot(doc: Document, source: Slot, target: Slot) -> None:
    if not source.clip:
        raise RuntimeError("Cannot duplicate an empty clip slot")
    if source.track.kind != target.track.kind:
        raise RuntimeError("The clip's type does not match the target track's")
    check_editable(doc, target.track)
    clip_edits.put_in_slot(doc, clip_edits.copy_of(doc, source.clip), target)


def _slot_is_playing(doc: Document, slot: Slot) -> bool:
    tracks = slot.track.descendants() or [slot.track]
    return any(reads_playing(doc, track.slots[slot.index]) for track in tracks)


def _slot_is_recording(doc: Document, slot: Slot) -> bool:
    return bool(slot.clip and slot.clip.is_recording)


def _slot_status(doc: Document, slot: Slot) -> int:
    return 2 if _slot_is_recording(doc, slot) else int(_slot_is_playing(doc, slot))


def _launch_grid(doc: Document, slot: Slot, asked: int | None = None) -> int | None:
    """A clip's quantization is latched now, so a script can restore it at once."""
    own = slot.clip.launch_quantization if slot.clip else None
    if asked is None or (own and not doc.switches.fire_quantization_beats_clip):
        return own
    if not 0 <= typed(asked, int) <= 13:
        raise RuntimeError(f"Invalid launch quantization {asked}")
    return asked + 1  # the argument counts as the Song's setting does, one below a clip's


class ClipSlot(LiveObject[Slot]):
    __slots__ = ()

    canonical_parent = member(
        read=lambda doc, slot: wrap("Track", doc, slot.track), observable=False
    )
    clip = member(read=lambda doc, slot: wrap("Clip", doc, slot.clip), observable=False)
    has_clip = member(read=lambda doc, slot: slot.clip is not None)
    has_stop_button = member(read=lambda doc, slot: True)
    is_group_slot = member(read=lambda doc, slot: slot.track.kind == "group", observable=False)
    is_triggered = member(read=lambda doc, slot: slot.track.fired_slot_index == slot.index)
    is_playing = member(read=_slot_is_playing, observable=False)
    is_recording = member(read=_slot_is_recording, observable=False)
    will_record_on_start = member(read=lambda doc, slot: False, observable=False)  # even if armed
    playing_status = member(Enum, read=_slot_status)

    @command()
    def fire(
        self,
        record_length: float = sys.float_info.max,
        launch_quantization: int | None = None,
        force_legato: bool = False,
    ) -> None:
        doc, slot = self._doc, self._model
        beats = typed(record_length, float)
        if beats == sys.float_info.max:
            beats = math.inf
        elif slot.clip or beats <= 0:
            raise RuntimeError("A record length must be above 0, and needs an empty slot")
        if typed(force_legato, bool) and not slot.clip:
            raise RuntimeError("Only a slot with a clip can be launched legato")
        grid = _launch_grid(doc, slot, launch_quantization)
        doc.defer(slot.track, partial(doc.launcher.fire, slot, grid, beats))

    @command()
    def stop(self) -> None:
        doc, track = self._doc, self._model.track
        if not doc.ledger.undo_depth:  # inside an undo step, Live drops this call
            doc.defer(track, partial(doc.launcher.stop, track))

    @command()
    def set_fire_button_state(self, state: bool, /) -> None:
        launcher, slot = self._doc.launcher, self._model

        def release() -> None:
            if not slot.deleted and slot.clip:
                launcher.release(slot.clip)

        pressed = typed(state, bool)
        press = partial(launcher.press, slot, _launch_grid(self._doc, slot))
        self._doc.defer(slot.track, press if pressed else release)

    @command(edit=True)
    def create_clip(self, length: float, /) -> Any:
        slot = self._model
        if slot.clip or slot.track.kind != "midi" or typed(length, float) <= 0:
            raise RuntimeError("A new clip needs an empty slot on a MIDI track, and a length")
        check_editable(self._doc, slot.track)
        clip = clip_edits.put_in_slot(self._doc, slot.track.new_clip("", length), slot)
        return Clip(self._doc, clip)

    @command(edit=True)
    def delete_clip(self) -> None:
        if not self._model.clip:
            raise RuntimeError("The slot holds no clip")
        clip_edits.delete(self._doc, self._model.clip)

    @command(edit=True)
    def duplicate_clip_to(self, target_clip_slot: object, /) -> None:
        duplicate_into_slot(self._doc, self._model, unwrap(target_clip_slot, "ClipSlot"))
