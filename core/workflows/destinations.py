"""Where a copy of a clip goes. Live's copy calls overwrite, so the place must be empty."""

from attrs import field, frozen

from .. import Change, Claims, Effect
from ..live import codes, controls, facts, guards, limits
from ..live.guards import Blockers
from ..live.observations import Clip, Slot, Span, Track, Transport
from ..live.world import LiveWorld

MOVES_PLAYHEAD = "Copying into the Arrangement moves Live's playhead."


@frozen
class Place:
    """A slot of a track, or a beat on its timeline. `scene` finds the slot if scenes move."""

    track: str
    slot: int | None = None
    beat: float | None = None
    scene: str | None = None

    def __str__(self) -> str:
        return f"slot {self.slot}" if self.beat is None else f"beat {self.beat:g}"

    def change(self, fact: str, intended: object) -> Change:
        """The `fact` of the clip that will be here, where there is none now."""
        if self.beat is None:
            return Change(f"slot.{fact}", None, intended, self.track, (float(self.slot or 0),))
        return Change(f"timeline.{fact}", None, intended, self.track, (self.beat,))

    def clip(self, world: LiveWorld) -> Clip | None:
        if self.beat is not None:
            return facts.clip_starting_at(world, self.track, self.beat)
        scenes = world.scenes()
        if self.scene not in scenes:
            return None
        return facts.clip_in_slot(world, self.track, scenes.index(self.scene))

    def copy_here(self, clip: str, name: str) -> tuple[Effect, Effect]:
        where = {"track": self.track, "slot": self.slot, "beat": self.beat}
        copy = Effect("copy_clip", {"clip": clip, **where})
        return copy, Effect("name_clip", {**where, "name": name})


@frozen
class Destination:
    """A place, and what is there now."""

    place: Place
    slot: Slot | None = None
    occupants: tuple[Span, ...] = ()
    clip_count: int = field(default=0, eq=False)


def in_slot(world: LiveWorld, track: Track, slot: Slot) -> Destination:
    return Destination(Place(track.ref, slot.index, scene=world.scenes()[slot.index]), slot)


def on_timeline(world: LiveWorld, clip: Clip, beat: float) -> Destination:
    return Destination(
        Place(clip.track, beat=beat),
        occupants=facts.occupants(world, clip.track, beat, beat + _longest_copy(clip)),
        clip_count=world.clip_count(clip.track, arrangement=True),
    )


def _longest_copy(clip: Clip) -> float:
    timing = clip.timing
    if timing.timeline:
        return timing.timeline.end_beats - timing.timeline.start_beats
    # Sources differ on whether a Session clip's loop or its markers set the length.
    loop, markers = timing.loop, timing.markers
    end = loop.end_beats if timing.looping else max(loop.end_beats, markers.end_beats)
    return end - min(loop.start_beats, markers.start_beats)


def guard(destination: Destination, track: Track, clip: Clip, transport: Transport) -> Blockers:
    if slot := destination.slot:
        yield from guards.in_session(clip)
        if slot.has_clip:
            found = f"Slot {slot.index} of track {track.name!r} holds {slot.name!r}."
            yield codes.SLOT_OCCUPIED(found, trackId=track.ref)
        return
    if clip.timing.in_seconds and clip.slot is not None:
        yield codes.WRONG_KIND_OF_CLIP(f"Clip {clip.name!r} is unwarped, so its span is unknown.")
    yield from guards.in_song(destination.place.beat or 0.0)
    yield from guards.at_most(destination.clip_count, limits.MAX_CLIPS - 1, "Arrangement clips")
    yield from guards.vacant(track, destination.occupants)
    if transport.playing:
        yield codes.TRANSPORT_RUNNING(f"Live is playing. {MOVES_PLAYHEAD}")


def may_edit(
    track: Track, clip: Clip, transport: Transport, launching: tuple[Track, ...] = ()
) -> Blockers:
    """What any edit or copy of a clip needs."""
    yield from guards.editable(track)
    yield from guards.not_recording(transport)
    if clip.is_recording and not transport.recording:
        yield codes.RECORDING(f"Clip {clip.name!r} is recording.")
    for each in (track, *launching):
        yield from guards.no_pending_launch(each)


def clips_of(track: Track) -> str:
    """The claim on a track's clips. An edit disturbs no hold, so it leaves the track unclaimed."""
    return f"{track.ref}/clips"


def claims(track: Track, destination: Destination | None) -> Claims:
    clips = clips_of(track)
    moves_playhead = destination and destination.slot is None
    return Claims([clips], [clips, controls.TRANSPORT] if moves_playhead else [clips])
