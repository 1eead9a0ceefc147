"""`Live.Scene.Scene`."""

from .. import model
from ..runtime.document import Document
from .members import member
from .native import LiveObject, Vector, wrap


def _scene_slots(doc: Document, scene: model.Scene) -> Vector:
    return Vector(doc.set.tracks, lambda track: wrap("ClipSlot", doc, track.slot_in(scene)))


def _scene_is_triggered(doc: Document, scene: model.Scene) -> bool:
    return any(track.fired_slot_index == scene.index for track in doc.set.tracks)


class Scene(LiveObject[model.Scene]):
    __slots__ = ()

    name = member(str, edit=True)
    canonical_parent = member(read=lambda doc, scene: wrap("Song", doc, doc.set), observable=False)
    clip_slots = member(read=_scene_slots, observable=False)
    is_triggered = member(read=_scene_is_triggered, observable=False)
    is_empty = member(
        read=lambda doc, scene: not any(track.slots[scene.index] for track in doc.set.tracks),
        observable=False,
    )
