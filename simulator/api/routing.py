"""A track's routing members, with `Live.Track.RoutingType` and `RoutingChannel`."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from .. import model
from ..ledger import LiveCrashed
from ..runtime import routing
from ..runtime.clock import SECOND
from ..runtime.document import Document
from ..runtime.routing import Side
from .members import member
from .native import Enum, Vector, wrap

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


def check_has_input(doc: Document, track: model.Track) -> None:
    if not track.holds_clips and (track.kind != "group" or doc.switches.group_input_raises):
        raise RuntimeError("This track has no input or monitoring state!")


def _lists_are_blank(doc: Document, track: model.Track) -> bool:
    added_at = doc.track_added_at.get(track)
    blank_for = round(doc.switches.new_track_routing_seconds * SECOND)
    return added_at is not None and doc.clock.ns - added_at < blank_for


def routing_members(side: Side) -> tuple[Any, Any, Any, Any]:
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

    check = check_has_input if side == "input" else None
    return (
        member(RoutingType, read=read_type, write=write_type, check=check, edit=True),
        member(RoutingChannel, read=read_channel, write=write_channel, check=check, edit=True),
        member(read=read_types, check=check),
        member(read=read_channels, check=check),
    )
