"""`Live.Track.Track` and its routing objects."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from .. import model
from ..ledger import LiveCrashed
from ..runtime import clip_edits, routing
from ..runtime.clock import SECOND
from ..runtime.document import Document
from ..runtime.routing import Side
from .clip import check_editable
from .members import command, member
from .native import Enum, LiveObject, Vector, typed, unwrap, wrap, wrap_all
from .slot import duplicate_into_slot

# Stand-ins: what matters is that they are not the English names.
_GERMAN = {"No Input": "Kein Eingang", "Sends Only": "Nur Sends", "All Ins": "Alle Eingänge"}
_UNNAMED = model.Route("", model.INVALID)


@dataclass(slots=True)
class RoutingType:
    _doc: Document = field(repr=False)
    _route: model.Route

    @property
    def display_name(self) -> str:
        route = self._route
        if self._doc.switches.language == "de" and not route.track:
            return _GERMAN.get(route.label, route.label)
        return route.display_name

    @property
    def category(self) -> int:
        return Enum(self._route.category)

    @property
    def attached_object(self) -> Any:
        return wrap("Track", self._doc, self._route.track)


@dataclass(slots=True)
class RoutingChannel:
    _name: str

    @property
    def display_name(self) -> str:
        return self._name

    @property
    def layout(self) -> int:
        is_midi = self._name.startswith(("All Channels", "Ch. "))
        return Enum(0 if is_midi else 1 if self._name.isdigit() else 2)


def _check_not_a_bus(doc: Document, track: model.Track) -> None:
    if track.kind in ("return", "main"):
        raise RuntimeError("Main and Return Tracks have no such state!")


def _check_has_arm(doc: Document, track: model.Track) -> None:
    if not track.holds_clips and (track.kind != "group" or doc.switches.group_arm_raises):
        raise RuntimeError("Main, Group and Return Tracks have no 'Arm' state!")


def _check_has_input(doc: Document, track: model.Track) -> None:
    if not track.holds_clips and (track.kind != "group" or doc.switches.group_input_raises):
        raise RuntimeError("This track has no input or monitoring state!")


def _check_has_arrangement(doc: Document, track: model.Track) -> None:
    if not track.holds_clips:
        raise RuntimeError("Main, Group and Return Tracks have no arrangement clips")


def _write_arm(doc: Document, track: model.Track, on: bool, name: str = "arm") -> None:
    if not track.holds_clips:
        raise RuntimeError("This track cannot be armed")
    doc.assign(track, name, on)


def _write_back_to_arranger(doc: Document, track: model.Track, overridden: bool) -> None:
    if not overridden:
        doc.defer(track, partial(doc.launcher.back_to_arrangement, [track]))


def _slots(doc: Document, track: model.Track) -> Vector:
    scenes = doc.set.scene_list if track.slots else ()
    return Vector(scenes, lambda scene: wrap("ClipSlot", doc, track.slot_in(scene)))


def _lists_are_blank(doc: Document, track: model.Track) -> bool:
    added_at = doc.track_added_at.get(track)
    blank_for = round(doc.switches.new_track_routing_seconds * SECOND)
    return added_at is not None and doc.clock.ns - added_at < blank_for


def _routing_members(side: Side) -> tuple[Any, Any, Any, Any]:
    """The current type and channel of one side, then the lists to choose them from."""
    type_field, channel_field = f"{side}_routing_type", f"{side}_routing_channel"

    def read_type(doc: Document, track: model.Track) -> RoutingType:
        return RoutingType(doc, getattr(track, type_field))

    def read_channel(doc: Document, track: model.Track) -> RoutingChannel:
        return RoutingChannel(getattr(track, channel_field))

    def read_types(doc: Document, track: model.Track) -> Vector:
        blank = _lists_are_blank(doc, track)
        routes = [_UNNAMED] if blank else routing.available_types(track, side)
        return Vector(routes, partial(RoutingType, doc))

    def read_channels(doc: Document, track: model.Track) -> Vector:
        changed_at = doc.input_changed_at.get(track) if side == "input" else None
        settling = round(doc.switches.routing_settle_seconds * SECOND)
        if changed_at is not None and doc.clock.ns - changed_at < settling:
            raise LiveCrashed("The input channels were listed just after the input type changed")
        blank = _lists_are_blank(doc, track)
        return Vector([""] if blank else routing.available_channels(track, side), RoutingChannel)

    def write_type(doc: Document, track: model.Track, value: RoutingType) -> None:
        if value._route not in routing.available_types(track, side):
            raise RuntimeError("The routing type is not available on this track")
        routing.set_type(doc, track, side, value._route)

    def write_channel(doc: Document, track: model.Track, value: RoutingChannel) -> None:
        if value._name not in routing.available_channels(track, side):
            raise RuntimeError("The routing channel is not available on this track")
        doc.assign(track, channel_field, value._name)

    check = _check_has_input if side == "input" else None
    return (
        member(RoutingType, read=read_type, write=write_type, check=check, edit=True),
        member(RoutingChannel, read=read_channel, write=write_channel, check=check, edit=True),
        member(read=read_types, check=check),
        member(read=read_channels, check=check),
    )


class Track(LiveObject[model.Track]):
    __slots__ = ()

    name = member(str, edit=True)
    canonical_parent = member(read=lambda doc, track: wrap("Song", doc, doc.set), observable=False)
    mute = member(bool, edit=True)
    solo = member(bool, writable=True)
    is_frozen = member()
    has_midi_input = member(read=lambda doc, track: track.kind == "midi")
    has_audio_input = member(read=lambda doc, track: track.kind != "midi")
    is_foldable = member(read=lambda doc, track: track.kind == "group", observable=False)
    is_grouped = member(read=lambda doc, track: track.group is not None, observable=False)
    group_track = member(read=lambda doc, track: wrap("Track", doc, track.group), observable=False)

    can_be_armed = member(read=lambda doc, track: track.holds_clips, observable=False)
    arm = member(bool, write=_write_arm, check=_check_has_arm)
    implicit_arm = member(
        bool, write=partial(_write_arm, name="implicit_arm"), check=_check_has_arm
    )
    current_monitoring_state = member(int, within=(0, 2), check=_check_has_input)
    (
        input_routing_type,
        input_routing_channel,
        available_input_routing_types,
        available_input_routing_channels,
    ) = _routing_members("input")
    (
        output_routing_type,
        output_routing_channel,
        available_output_routing_types,
        available_output_routing_channels,
    ) = _routing_members("output")

    clip_slots = member(read=_slots)
    playing_slot_index = member(check=_check_not_a_bus)
    fired_slot_index = member(check=_check_not_a_bus)
    back_to_arranger = member(bool, write=_write_back_to_arranger, since=(12, 0, 5))
    arrangement_clips = member(
        read=lambda doc, track: wrap_all("Clip", doc, track.arrangement),
        check=_check_has_arrangement,
    )

    @command()
    def stop_all_clips(self, quantized: bool = True, /) -> None:
        stop = partial(self._doc.launcher.stop_all, typed(quantized, bool), [self._model])
        self._doc.defer(self._model, stop)

    @command(edit=True)
    def delete_clip(self, clip: object, /) -> None:
        doomed: model.Clip = unwrap(clip, "Clip")
        if doomed.track is not self._model:
            raise RuntimeError("The clip belongs to another track")
        clip_edits.delete(self._doc, doomed)

    @command(edit=True)
    def duplicate_clip_slot(self, index: int, /) -> int:
        """Overwrites the next slot, whatever Live's docstring promises."""
        track, scenes = self._model, self._doc.set.scene_list
        if not 0 <= typed(index, int) < len(track.slots) - 1:
            raise RuntimeError(f"Invalid slot index {index}")
        source, target = (track.slot_in(scene) for scene in scenes[index : index + 2])
        duplicate_into_slot(self._doc, source, target)
        return index + 1

    @command(edit=True)
    def duplicate_clip_to_arrangement(self, clip: object, destination_time: float, /) -> Any:
        doc, track = self._doc, self._model
        source: model.Clip = unwrap(clip, "Clip")
        start = typed(destination_time, float)
        if source.track.kind != track.kind:
            raise RuntimeError("The clip's type does not match the track's")
        if start < 0:
            raise RuntimeError(f"Invalid destination time {start}")
        check_editable(doc, track)
        end = start + clip_edits.timeline_length(doc, source)
        if not source.scene and track.overlapping(start, end):
            raise LiveCrashed("An Arrangement clip was duplicated over another")
        copy = clip_edits.copy_of(doc, source, track=track, scene=None, start=start, end=end)
        clip_edits.put_in_arrangement(doc, copy)
        doc.playback.jump(start)
        return wrap("Clip", doc, copy)
