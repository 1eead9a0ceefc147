"""Which inputs and outputs a track can choose, and what choosing one does."""

from typing import Literal

from ..model import EXTERNAL, MAIN, NOTHING, PARENT_GROUP, RESAMPLING, TRACK, Route, Track
from .document import Document

Side = Literal["input", "output"]
SIDES: tuple[Side, ...] = ("input", "output")

_NOWHERE = {"input": Route("No Input", NOTHING), "output": Route("Sends Only", NOTHING)}
_MIDI_CHANNELS = ("All Channels", *(f"Ch. {number}" for number in range(1, 17)))


def available_types(track: Track, side: Side) -> list[Route]:
    live_set = track.set
    others = [each for each in live_set.tracks if each is not track]
    if track.kind == "main":
        routes = [Route("Ext. Out")]
    elif side == "output":
        routes = [Route("Ext. Out"), Route("Main", MAIN)]
        routes += [Route("Group", PARENT_GROUP, track.group)] if track.group else []
        routes += [Route.to(each) for each in others if each.kind == "audio"]
    elif track.kind == "midi":
        routes = [Route("All Ins"), Route("Computer Keyboard")]
        routes += [Route.to(each) for each in others if each.kind == "midi"]
    else:
        routes = [Route("Ext. In"), Route("Resampling", RESAMPLING)]
        routes += [*map(Route.to, others + live_set.return_tracks), Route("Main", MAIN)]
    routes.append(_NOWHERE[side])
    current = getattr(track, f"{side}_routing_type")
    return routes if current in routes else [current, *routes]  # such as a saved Set's devices


def available_channels(track: Track, side: Side) -> list[str]:
    channels = _channels_of(track, side, getattr(track, f"{side}_routing_type"))
    current = getattr(track, f"{side}_routing_channel")
    return [*channels] if current in channels else [*channels, current]


def set_type(doc: Document, track: Track, side: Side, route: Route) -> None:
    if route == getattr(track, f"{side}_routing_type"):
        return
    doc.assign(track, f"{side}_routing_type", route)
    doc.assign(track, f"{side}_routing_channel", _channels_of(track, side, route)[0])
    doc.listeners.notify(track, f"available_{side}_routing_channels")
    if side == "input":
        doc.input_changed_at[track] = doc.clock.ns


def drop_routes_to_deleted_tracks(doc: Document) -> None:
    for track in (*doc.set.tracks, *doc.set.return_tracks):
        for side in SIDES:
            target = getattr(track, f"{side}_routing_type").track
            if target and target.deleted:
                set_type(doc, track, side, _NOWHERE[side])


def _channels_of(track: Track, side: Side, route: Route) -> tuple[str, ...]:
    if route.category == EXTERNAL:
        return _MIDI_CHANNELS if (side, track.kind) == ("input", "midi") else ("1", "2", "1/2")
    if route.category == TRACK:
        return ("Post Mixer", "Post FX", "Pre FX") if side == "input" else ("Track In",)
    return ("",)
