"""Editing tracks and scenes."""

from typing import Any

from ..model import Kind, Scene, TakeLane, Track
from ..runtime import automation, routing, selection, take_lanes, track_edits
from . import lookup
from .actions import ROUTING_SIDES, UNDOABLE, Actions, action, edit
from .lookup import TrackLike


class TrackActions(Actions):
    @action
    def set_track(self, track: TrackLike, **properties: Any) -> None:
        """A routing type is given by its display name, as a `Route`, or as the other `Track`."""
        doc, track = self._doc, self._track(track)
        properties = lookup.properties(Track, properties, **dict.fromkeys(ROUTING_SIDES, "Any"))
        for name, value in properties.items():
            if name in UNDOABLE:
                doc.ledger.undo_step_open = False
            if side := ROUTING_SIDES.get(name):
                routing.set_type(doc, track, side, lookup.route(track, side, value))
            elif name == "arm":
                selection.arm(doc, track, value, with_links=True)
            elif name == "mute":
                automation.set_mute(doc, track, value)
            elif name == "back_to_arranger" and value:
                doc.launcher.override(track, True)
            elif name == "back_to_arranger":
                doc.launcher.back_to_arrangement([track])
            else:
                doc.assign(track, name, value)

    @edit
    def change_devices(self, track: TrackLike) -> None:
        """Add or remove a device. Devices are not simulated, but the routing notices are."""
        self._track(track)
        self._doc.notify_routing()

    @edit
    def add_track(
        self,
        name: str,
        kind: Kind = "midi",
        group: TrackLike | None = None,
        *,
        index: int | None = None,
        **properties: Any,
    ) -> Track:
        doc, parent = self._doc, None if group is None else self._track(group)
        if index is not None:
            row = doc.set.return_tracks if kind == "return" else doc.set.tracks
            lookup.index(index, len(row) + 1, "a place for a track")
        properties = lookup.properties(Track, {"name": name, **properties})
        track = doc.set.add_track(kind=kind, group=parent, **properties)
        track_edits.track_added(doc, track)
        if index is not None:
            track_edits.move_track(doc, track, index, parent)
        return track

    @edit
    def move_track(self, track: TrackLike, index: int, group: TrackLike | None = None) -> None:
        track, parent = self._track(track), None if group is None else self._track(group)
        lookup.index(index, len(track_edits.row_of(track)), "a place for a track")
        track_edits.move_track(self._doc, track, index, parent)

    @edit
    def delete_track(self, track: TrackLike) -> None:
        doc, track = self._doc, self._track(track)
        index = track_edits.row_of(track).index(track)
        block = track_edits.delete_track(doc, track)
        self._last_deletion = doc, lambda: track_edits.restore_tracks(doc, block, index)

    @edit
    def add_scene(self, index: int | None = None, name: str = "") -> Scene:
        end = self._doc.set.scenes
        index = end if index is None else lookup.index(index, end + 1, "a place for a scene")
        return track_edits.add_scene(self._doc, index, name)

    @edit
    def delete_scene(self, index: int) -> None:
        doc = self._doc
        scene = doc.set.scene_list[lookup.index(index, doc.set.scenes, "a scene")]
        clips = [clip for track in doc.set.tracks if (clip := track.slots[index])]
        track_edits.delete_scene(doc, scene)
        self._last_deletion = doc, lambda: track_edits.restore_scene(doc, scene, clips)

    @edit
    def link_tracks(self, *tracks: TrackLike) -> None:
        """From now on they share their Arm state. No member of the API shows that."""
        number = max(each.link_group for each in self._doc.set.all_tracks()) + 1
        for track in [self._track(each) for each in tracks]:
            track.link_group = number

    @edit
    def add_take_lane(self, track: TrackLike, name: str = "Lane") -> TakeLane:
        return take_lanes.add(self._doc, self._track(track), name)

    @edit
    def delete_take_lane(self, track: TrackLike, index: int) -> None:
        track = self._track(track)
        lane = track.take_lanes.pop(lookup.index(index, len(track.take_lanes), "a take lane"))
        take_lanes.destroy(self._doc, lane)
        self._doc.listeners.notify(track, "take_lanes")
