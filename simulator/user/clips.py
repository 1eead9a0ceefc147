"""Editing clips and their notes."""

from collections.abc import Iterable
from typing import Any

from ..api import notes as live_notes
from ..model import Clip, Note, NoteLike
from ..runtime import clip_edits
from ..runtime.clip_edits import notes_edited
from . import lookup
from .actions import Actions, edit
from .lookup import ClipLike, SlotLike, TrackLike


class ClipActions(Actions):
    @edit
    def set_clip(self, clip: ClipLike, **properties: Any) -> None:
        if properties.keys() & {"start", "end"}:
            raise ValueError("Use move_clip or resize_clip to change a clip's edges")
        clip = self._clip(clip)
        for name, value in lookup.properties(Clip, properties).items():
            self._doc.assign(clip, name, value)

    @edit
    def add_clip(
        self,
        track: TrackLike,
        slot: SlotLike,
        name: str = "",
        length: float = 4.0,
        notes: Iterable[NoteLike] = (),
        **properties: Any,
    ) -> Clip:
        track, length = self._track(track), lookup.number(length, "length")
        properties = lookup.properties(Clip, {"name": name, **properties})
        clip = track.new_clip(length=length, notes=notes, **properties)
        notes_edited(self._doc, clip)
        return clip_edits.put_in_slot(self._doc, clip, lookup.slot(track, slot))

    @edit
    def add_arrangement_clip(
        self,
        track: TrackLike,
        start: float,
        end: float,
        name: str = "",
        notes: Iterable[NoteLike] = (),
        **properties: Any,
    ) -> Clip:
        properties = lookup.properties(
            Clip, {"name": name, "start": start, "end": end, **properties}
        )
        clip = self._track(track).new_arrangement_clip(notes=notes, **properties)
        notes_edited(self._doc, clip)
        return clip_edits.put_in_arrangement(self._doc, clip)

    @edit
    def move_clip(self, clip: ClipLike, to: float | str, track: TrackLike | None = None) -> Clip:
        """Drag a Session clip to slot `to`, or an Arrangement clip to beat `to`."""
        doc, clip = self._doc, self._clip(clip)
        target = clip.track if track is None else self._track(track)
        if target.kind != clip.track.kind:
            raise ValueError(f"{target.name!r} cannot hold a {clip.track.kind} clip")
        if clip.scene:
            slot = lookup.slot(target, to)
            return clip_edits.put_in_slot(doc, clip_edits.lift_to_edit(doc, clip), slot)
        to = lookup.number(to, "an Arrangement clip's new beat")
        clip = clip_edits.lift_to_edit(doc, clip)
        clip.track, clip.lane = target, clip.lane if target is clip.track else None
        clip_edits.place(doc, clip, to, to + clip.end - clip.start)
        return clip_edits.put_in_arrangement(doc, clip)

    @edit
    def resize_clip(self, clip: ClipLike, start: float, end: float) -> Clip:
        clip = self._clip(clip)
        start, end = lookup.number(start, "start"), lookup.number(end, "end")
        if clip.scene or end <= start:
            raise ValueError("Only an Arrangement clip has edges, and its end follows its start")
        clip = clip_edits.lift_to_edit(self._doc, clip)
        clip_edits.trim(self._doc, clip, start, end)
        return clip_edits.put_in_arrangement(self._doc, clip)

    @edit
    def delete_clip(self, clip: ClipLike) -> None:
        doc, clip = self._doc, self._clip(clip)
        clip_edits.delete(doc, clip)
        self._last_deletion = doc, lambda: clip_edits.restore(doc, clip)

    @edit
    def use_take(self, take: Clip) -> Clip:
        """Copy a take lane's clip over the main lane, which no script can do."""
        clip = self._clip(take)
        if not clip.lane:
            raise ValueError(f"{clip.name!r} is not in a take lane")
        copy = clip_edits.copy_of(self._doc, clip, lane=None)
        return clip_edits.put_in_arrangement(self._doc, copy)

    @edit
    def add_notes(self, clip: ClipLike, notes: Iterable[NoteLike]) -> list[Note]:
        clip = self._clip(clip)
        added = clip.add_notes(notes)
        notes_edited(self._doc, clip)
        return added

    @edit
    def edit_note(self, clip: ClipLike, note: Note | int, **fields: Any) -> None:
        clip = self._clip(clip)
        (found,) = lookup.notes(clip, [note])
        for name, value in lookup.properties(Note, fields).items():
            setattr(found, name, type(getattr(found, name))(value))
        notes_edited(self._doc, clip)

    @edit
    def delete_notes(self, clip: ClipLike, notes: Iterable[Note | int]) -> None:
        clip = self._clip(clip)
        live_notes.remove(self._doc, clip, lookup.notes(clip, notes))
