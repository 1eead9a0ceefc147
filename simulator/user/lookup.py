"""From what a test passes to the simulated user, to the thing that it means.

The wrong kind of value raises TypeError, and a name or number that fits nothing raises LookupError.
"""

import math
from collections.abc import Iterable
from operator import attrgetter, itemgetter
from typing import Any

from ..api import notes as live_notes
from ..model import Clip, LiveSet, Locator, Note, Parameter, Route, Slot, Track
from ..names import by_name, closest, in_lives_terms
from ..runtime import routing

TrackLike = Track | str
ClipLike = Clip | str
SlotLike = int | str

# By a field's annotation: what it accepts, and how to say so.
_FIELD_KINDS: dict[str, tuple[Any, str]] = {
    "bool": (int, "True or False"),
    "int": (int, "a whole number"),
    "float": (int | float, "a number"),
    "str": (str, "a string"),
    "Route": (Route, "a Route (or, in set_track, a name)"),
}


def track(live_set: LiveSet, given: TrackLike) -> Track:
    if isinstance(given, str):
        return live_set.track(given)
    if not isinstance(given, Track):
        raise _wrong_kind("a track", "its name or a Track of `sim.set`", given)
    _check_present(live_set, given, given)
    return given


def clip(live_set: LiveSet, given: ClipLike) -> Clip:
    if isinstance(given, str):
        clips = [found for each in live_set.tracks for found in each.clips()]
        return by_name(given, clips, "clip", place_of=_place)
    if not isinstance(given, Clip):
        raise _wrong_kind("a clip", "its name or a Clip of `sim.set`", given)
    _check_present(live_set, given, given.track)
    return given


def slot(owner: Track, given: object) -> Slot:
    if isinstance(given, str):
        clips = [*filter(None, owner.slots)]
        found = by_name(given, clips, f"Session clip on {owner.name!r}", place_of=_place)
        given = owner.slots.index(found)
    position = index(given, len(owner.slots), f"a slot of {owner.name!r}", " or its clip's name")
    return owner.slot_in(owner.set.scene_list[position])


def notes(owner: Clip, given: Iterable[Note | int]) -> list[Note]:
    if not isinstance(given, Iterable):
        raise _wrong_kind("notes", "a list", given)
    ids = [each.note_id if isinstance(each, Note) else each for each in given]
    for each in ids:
        if not isinstance(each, int):
            raise _wrong_kind("a note", "its `note_id` or a Note of the clip", each)
    return live_notes.find(owner, ids)


def route(owner: Track, side: routing.Side, given: Route | TrackLike) -> Route:
    if isinstance(given, Route):
        return given
    routes = routing.available_types(owner, side)
    if isinstance(given, str):
        return by_name(given, routes, f"{side} of {owner.name!r}", attrgetter("display_name"))
    other = track(owner.set, given)
    for each in routes:
        if each.track is other:
            return each
    raise LookupError(f"{other.name!r} cannot be the {side} of {owner.name!r}")


def locator(live_set: LiveSet, given: Locator | str) -> Locator:
    if isinstance(given, str):
        return by_name(given, live_set.cue_points, "locator", place_of=lambda at: f"{at.time:g}")
    if given not in live_set.cue_points:
        raise _wrong_kind("a locator", "its name or a Locator of `sim.set`", given)
    return given


def parameter(owner: Track, control: str) -> Parameter[Track]:
    if not isinstance(control, str):
        raise _wrong_kind("a control", "a name such as 'volume'", control)
    mixer, targets = owner.mixer, [] if owner.kind == "main" else owner.set.return_tracks
    controls = [(name, getattr(mixer, name)) for name in ("volume", "panning", "track_activator")]
    controls += [(target.name, mixer.send_to(target)) for target in targets]
    return by_name(control, controls, f"control of {owner.name!r}", itemgetter(0))[1]


def index(given: object, count: int, what: str, alternative: str = "") -> int:
    if not isinstance(given, int) or isinstance(given, bool):
        raise _wrong_kind(what, f"an index from 0{alternative}", given)
    if not 0 <= given < count:
        choices = f"they run from 0 to {count - 1}" if count else "there are none"
        raise IndexError(f"{given} is not {what}: {choices}")
    return given


def number(given: object, what: str) -> float:
    if not isinstance(given, int | float) or not math.isfinite(given):
        raise _wrong_kind(what, "a finite number", given)
    return float(given)


def properties(model: type, given: dict[str, Any], **also: str) -> dict[str, Any]:
    """Fields of a model class, in Live's terms. `also` adds or overrides annotations."""
    annotations = model.__annotations__ | also
    spelled = in_lives_terms(given)
    for name, value in spelled.items():
        if name not in annotations:
            raise TypeError(f"A {model.__name__} has no {name!r}. {closest(name, annotations)}")
        kind, wanted = _FIELD_KINDS.get(annotations[name], (object, ""))
        if not isinstance(value, kind):
            raise _wrong_kind(name, wanted, value)
    return spelled


def _check_present(live_set: LiveSet, subject: Track | Clip, owner: Track) -> None:
    if subject.deleted or owner.set is not live_set:
        raise ValueError(f"{subject.name!r} is not in the open Set")


def _place(found: Clip) -> str:
    if found.scene:
        return f"{found.track.name!r}, slots[{found.scene.index}]"
    return f"{found.track.name!r}, arrangement[{found.track.arrangement.index(found)}]"


def _wrong_kind(what: str, wanted: str, given: object) -> TypeError:
    kind = type(given)
    # A client has a Track and a Clip of its own, which only their module tells from ours.
    shown = (
        f"{given!r:.80}" if kind.__module__ == "builtins" else f"{kind.__module__}.{kind.__name__}"
    )
    hint = ". Try its `.name`" if "name" in wanted and "name" in dir(given) else ""
    return TypeError(f"For {what}, pass {wanted}, not {shown}{hint}")
