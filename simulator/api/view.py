"""`Live.Song.Song.View`: the selection. The Arrangement's time selection cannot be read."""

from typing import Any

from ..model import LiveSet
from ..runtime import selection
from ..runtime.document import Document
from .members import member
from .native import LiveObject, unwrap, wrap


def _selected(class_name: str, name: str) -> Any:
    return member(
        read=lambda doc, song: wrap(class_name, doc, getattr(song, name)),
        write=lambda doc, song, value: doc.assign(song, name, unwrap(value, class_name)),
    )


def _highlighted_slot(doc: Document, song: LiveSet) -> Any:
    track, scene = song.selected_track, song.selected_scene
    return wrap("ClipSlot", doc, track.slot_in(scene)) if track and track.slots and scene else None


def _highlight_slot(doc: Document, song: LiveSet, value: object) -> None:
    slot = unwrap(value, "ClipSlot")
    selection.select_track(doc, slot.track)
    doc.assign(song, "selected_scene", slot.scene)


class View(LiveObject[LiveSet]):
    __slots__ = ()

    canonical_parent = member(read=lambda doc, song: wrap("Song", doc, song), observable=False)
    selected_track = member(
        read=lambda doc, song: wrap("Track", doc, song.selected_track),
        write=lambda doc, song, value: selection.select_track(doc, unwrap(value, "Track")),
    )
    selected_scene = _selected("Scene", "selected_scene")
    detail_clip = _selected("Clip", "detail_clip")
    highlighted_clip_slot = member(read=_highlighted_slot, write=_highlight_slot, observable=False)
