"""Live as the earlier steps of a job will leave it. It reads the real Set, and writes nothing."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import Any

from attrs import evolve

from ... import Change, Refusal
from ...live import codes
from ...live.observations import (
    CLIP_QUANTIZATION,
    LAUNCH_MODES,
    MONITORING,
    NOTHING_FIRED,
    STOP_FIRED,
    Choice,
    Clip,
    Motion,
    Port,
    Ports,
    Routing,
    Slot,
    Span,
    Timeline,
    Track,
    Transport,
)
from ...live.world import LiveWorld
from .made import Made, placeholder_in
from .refusals import UNFORESEEABLE

_CHOICES = {"launch_mode": LAUNCH_MODES, "launch_quantization": CLIP_QUANTIZATION}
_NOT_RECORDING = {
    "record": False,
    "session_record": False,
    "slot_record": False,
    "counting_in": False,
}
_UNKNOWN_PORT = Port("", "")


class Foreseen:
    """A `LiveWorld`. `guessed` says that a reading was only likely; `named` maps IDs to refs."""

    def __init__(self, world: LiveWorld):
        self._world = world
        self._facts: dict[tuple[str, str | None, tuple[float, ...]], Any] = {}
        self._flags: dict[str, dict[str, Any]] = {}
        self.made: dict[str, Made] = {}
        self.guessed = False
        self.named: dict[str, str] = {}
        # A plan is made within one tick, so many steps can share one reading.
        self._tracks, self._transport = cache(world.tracks), cache(world.transport)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._world, name)

    def leave(self, changes: Iterable[Change], made: Made | None) -> None:
        for change in changes:
            if change.fact == "clip.launched" and change.before != change.intended:
                self._launch(change.target or "", change.intended)
            elif change.fact in ("track.armed", "track.arrangement_override"):
                self._flag(change)
            self._facts[change.fact, change.target, change.at] = change.intended
        if made:
            self.made[made.ref] = made

    def value_of(self, change: Change) -> Any:
        """The fact as an earlier step leaves it, or as the change found it."""
        return self._facts.get((change.fact, change.target, change.at), change.before)

    def _flag(self, change: Change) -> None:
        flags = self._flags.setdefault(change.target or "", {})
        flags[change.fact.removeprefix("track.")] = change.intended
        if change.intended is False and change.fact == "track.armed":
            flags["implicit_arm"] = False
        elif change.intended is False:
            flags["playing_slot_index"] = -1

    def _launch(self, ref: str, launched: bool) -> None:
        """A quantized launch or stop is accepted at once, and is still waiting at the next step."""
        clip = self._clip(ref)
        own = clip.launch_quantization.name if launched else "global"
        grid = self._world.music().launch_quantization.name if own == "global" else own
        if self.transport().playing and grid != "none":
            flags = {"fired_slot_index": clip.slot if launched else STOP_FIRED}
        else:
            flags = {"playing_slot_index": clip.slot if launched else -1}
            flags["fired_slot_index"] = NOTHING_FIRED
        self._flags.setdefault(clip.track, {}).update(flags, arrangement_override=True)

    def _set(self, kind: str, target: str | None = None) -> dict[str, Any]:
        return {
            fact.removeprefix(f"{kind}."): value
            for (fact, of, _), value in self._facts.items()
            if of == target and fact.startswith(f"{kind}.")
        }

    @property
    def properties(self) -> Mapping[str, Callable[..., object]]:
        def read(fact: str, world: LiveWorld, target: str, *at: float) -> object:
            if (key := (fact, target or None, at)) in self._facts:
                return self._facts[key]
            return self._world.properties[fact](world, target, *at)

        return {fact: partial(read, fact) for fact in self._world.properties}

    # The transport

    def transport(self) -> Transport:
        now = self._transport()
        left = evolve(now, **self._motion(), setup=evolve(now.setup, **self._set("setup")))
        return evolve(left, starting=True) if left.playing and not now.playing else left

    def motion(self) -> Motion:
        return evolve(self._world.motion(), **self._motion())

    def _motion(self) -> dict[str, Any]:
        left = self._set("transport")
        playing = {"playing": left["playing"]} if "playing" in left else {}
        return {**playing, **(_NOT_RECORDING if left.get("recording") is False else {})}

    # Tracks

    def _new_tracks(self) -> list[Track]:
        return [made.track for made in self.made.values() if made.track]

    def _as_left(self, track: Track) -> Track:
        return evolve(track, **self._flags[track.ref]) if track.ref in self._flags else track

    def _is_new(self, track: str) -> bool:
        self.guessed |= track in self.made
        return track in self.made

    def tracks(self) -> tuple[Track, ...]:
        return tuple(map(self._as_left, (*self._tracks(), *self._new_tracks())))

    def track_count(self) -> int:
        return self._world.track_count() + len(self._new_tracks())

    def overridden(self) -> bool:
        return any(track.arrangement_override and not track.is_group for track in self.tracks())

    def track(self, track: str) -> Track:
        new = next((each for each in self._new_tracks() if track == each.id), None)
        made = self._made_as(track)
        if made and not made.track:
            raise Refusal(codes.UNKNOWN_TRACK(f"Step {made.step} makes a clip, not a track."))
        found = new or (made and made.track) or self._world.track(track)
        self._is_new(found.ref)
        self.named[track] = found.ref
        return self._as_left(found)

    def find_track(self, track: str) -> Track | None:
        return next((each for each in self.tracks() if track in (each.id, each.ref)), None)

    def routing(self, track: str) -> Routing:
        if self._is_new(track):
            now = Routing(output_type=_UNKNOWN_PORT, output_channel=_UNKNOWN_PORT)
            now = evolve(now, input_type=Port("", "Live's default"))
        else:
            now = self._world.routing(track)
        for name, value in self._set("routing", track).items():
            if name == "monitoring":
                now = evolve(now, monitoring=Choice.of(MONITORING, value))
                continue
            self.guessed, offered = True, self._world.ports(track, "input")
            port = next(
                (p for p in (*offered.types, *(offered.channels or ())) if p.id == value), None
            )
            now = evolve(now, **{"input_channel": None, name: port}, no_input=False)
        return now

    def ports(self, track: str, side: str) -> Ports:
        if self._is_new(track) or "input_type" in self._set("routing", track):
            raise _unforeseeable("which inputs that track will offer")
        return self._world.ports(track, side)

    # Clips

    def _made_as(self, name: str) -> Made | None:
        if (ref := placeholder_in(name)) is None:
            return None
        if ref not in self.made:
            found = f"{name!r} names nothing: no earlier step of that number makes a track or clip."
            raise Refusal(codes.OUT_OF_RANGE(found))
        return self.made[ref]

    def _made_on(self, track: str) -> list[Made]:
        return [made for made in self.made.values() if made.on == track]

    def _filled(self, track: str, slot: Slot) -> Slot:
        for made in self._made_on(track):
            if slot.index in made.slots:
                return evolve(slot, ref=made.ref, name=made.name, has_clip=True)
        return slot

    def slots(self, track: str) -> tuple[Slot, ...]:
        if self._is_new(track):
            rows = range(len(self._world.scenes()))
            found = tuple(Slot(id=f"{track}:clip-{index}", index=index) for index in rows)
        else:
            found = self._world.slots(track)
        return tuple(self._filled(track, slot) for slot in found)

    def slot(self, track: str, slot: int | str) -> Slot:
        if self._is_new(track):
            name = f"clip-{slot}" if isinstance(slot, int) else slot.rpartition(":")[2]
            if not (
                found := next((s for s in self.slots(track) if s.id.endswith(f":{name}")), None)
            ):
                raise Refusal(codes.UNKNOWN_CLIP(f"The new track has no slot {slot!r}."))
        else:
            found = self._filled(track, self._world.slot(track, slot))
        if isinstance(slot, str):
            self.named[slot] = f"{track}:clip-{found.index}"
        return found

    def first_empty_slot(self, track: str) -> Slot | None:
        if not (self._is_new(track) or self._made_on(track)):
            return self._world.first_empty_slot(track)
        return next((slot for slot in self.slots(track) if not slot.has_clip), None)

    def _new_spans(self, track: str) -> list[Span]:
        return [made.span for made in self._made_on(track) if made.span]

    def clip_count(self, track: str, *, arrangement: bool) -> int:
        now = 0 if self._is_new(track) else self._world.clip_count(track, arrangement=arrangement)
        in_slots = sum(len(made.slots) for made in self._made_on(track))
        return now + (len(self._new_spans(track)) if arrangement else in_slots)

    def timeline(self, track: str) -> Timeline:
        now = Timeline() if self._is_new(track) else self._world.timeline(track)
        if not (new := [(span.start_beats, span.end_beats) for span in self._new_spans(track)]):
            return now
        starts, ends = zip(*sorted([*zip(now.starts, now.ends, strict=True), *new]), strict=True)
        return Timeline(starts, ends, now.identity)

    def spans(self, track: str, start: float, end: float, most: int = -1) -> tuple[Span, ...]:
        now = () if self._is_new(track) else self._world.spans(track, start, end, most)
        new = (s for s in self._new_spans(track) if s.end_beats > start and s.start_beats < end)
        found = sorted([*now, *new], key=lambda span: span.start_beats)
        return tuple(found if most < 0 else found[:most])

    def clip(self, track: str, clip: str) -> Clip:
        here = (m for m in self._made_on(track) if m.slots and clip.endswith(f":clip-{m.slots[0]}"))
        if made := self._made_as(clip) or next(here, None):
            if made.on != track:
                raise Refusal(codes.UNKNOWN_CLIP(f"Step {made.step} makes no clip on that track."))
            found = self._clip(made.ref)
        elif self._is_new(track):
            raise Refusal(codes.UNKNOWN_CLIP("The new track has no clips."))
        else:
            found = self._with_settings(self._world.clip(track, clip))
        self.named[clip] = found.ref
        return found

    def find_clip(self, clip: str) -> Clip | None:
        if made := self.made.get(clip):
            if made.clip is None:
                raise _unforeseeable(f"what step {made.step} will record")
            self.guessed = True
        found = made.clip if made else self._world.find_clip(clip)
        return found and self._with_settings(found)

    def _clip(self, ref: str) -> Clip:
        if clip := self.find_clip(ref):
            return clip
        raise LookupError("the clip has been deleted")

    def _with_settings(self, clip: Clip) -> Clip:
        left = self._set("clip", clip.ref)
        chosen = {n: Choice.of(names, left[n]) for n, names in _CHOICES.items() if n in left}
        return evolve(clip, **chosen, launch_legato=left.get("launch_legato", clip.launch_legato))

    def notes(self, clip: str, start: int = 0, stop: int | None = None) -> tuple[int, bytes]:
        made = self.made.get(clip)
        if "phrase" in self._set("clip", clip) or (made and not made.same_notes_as):
            raise _unforeseeable("the notes that an earlier step will leave in that clip")
        return self._world.notes((made and made.same_notes_as) or clip, start, stop)


def _unforeseeable(what: str) -> Refusal:
    return Refusal(UNFORESEEABLE(f"Nobody can say yet {what}."))
