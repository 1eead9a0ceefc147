"""Selecting tracks, slots, clips and notes."""

from collections.abc import Iterable

from ..model import Note
from ..runtime import selection
from . import lookup
from .actions import Actions, action
from .lookup import ClipLike, SlotLike, TrackLike


class SelectionActions(Actions):
    @action
    def select_track(self, track: TrackLike, *also: TrackLike) -> None:
        selection.select_track(self._doc, self._track(track), tuple(map(self._track, also)))

    @action
    def select_slot(self, track: TrackLike, slot: SlotLike) -> None:
        """An empty slot leaves `detail_clip` as it was."""
        doc, found = self._doc, lookup.slot(self._track(track), slot)
        selection.select_track(doc, found.track)
        doc.assign(doc.set, "selected_scene", found.scene)
        doc.assign(doc.set, "detail_clip", found.clip or doc.set.detail_clip)

    @action
    def select_clip(self, clip: ClipLike, notes: Iterable[Note | int] = ()) -> None:
        """An Arrangement clip leaves the selected scene, and so some other slot is highlighted."""
        doc, clip = self._doc, self._clip(clip)
        clip.selected_note_ids = frozenset(note.note_id for note in lookup.notes(clip, notes))
        selection.select_track(doc, clip.track)
        doc.assign(doc.set, "selected_scene", clip.scene or doc.set.selected_scene)
        doc.assign(doc.set, "detail_clip", clip)

    @action
    def connect_push(self) -> None:
        """Push sets implicit arm afresh after each change of arm or selection."""
        self._doc.studio.has_push = True
        selection.rearm_for_push(self._doc)
