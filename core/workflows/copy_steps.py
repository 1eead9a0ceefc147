"""Copying clips into empty slots, or into empty Arrangement space."""

from attrs import field, frozen

from .. import Proposal, Refusal, argument
from ..live import codes, guards
from ..live.guards import Blockers
from ..live.limits import MAX_VARIATIONS
from ..live.observations import Clip, Track, Transport
from ..live.world import LiveContext
from . import destinations
from .destinations import Destination
from .write_machine import Step, Writes, simple_write, writing


@frozen
class Copying:
    track: Track
    clip: Clip
    destinations: tuple[Destination, ...]
    transport: Transport = field(eq=False)


def _guard(_: object, bound: Copying) -> Blockers:
    yield from destinations.may_edit(bound.track, bound.clip, bound.transport)
    for destination in bound.destinations:
        yield from destinations.guard(destination, bound.track, bound.clip, bound.transport)


def _copies(bound: Copying, names: list[str]) -> Step:
    named = list(zip((each.place for each in bound.destinations), names, strict=True))
    return Step(
        tuple(effect for place, name in named for effect in place.copy_here(bound.clip.ref, name)),
        tuple(place.change("name", name) for place, name in named),
    )


@frozen
class Variant:
    clip_id: str = argument("An empty slot on the same track.")
    name: str = argument("The copy's name.")


@frozen
class DuplicateVariations:
    track_id: str = argument("The clip's track.")
    source_clip_id: str = argument("A Session MIDI clip.")
    variants: tuple[Variant, ...] = argument("1 to 4 copies.")


def _bind_variations(context: LiveContext, request: DuplicateVariations) -> Copying:
    world, count = context.world, len(request.variants)
    if not 1 <= count <= MAX_VARIATIONS:
        raise Refusal(codes.OUT_OF_RANGE(f"Give 1 to {MAX_VARIATIONS} variants, not {count}."))
    track = world.track(request.track_id)
    slots = (world.slot(track.ref, variant.clip_id) for variant in request.variants)
    return Copying(
        track,
        world.clip(track.ref, request.source_clip_id),
        tuple(destinations.in_slot(track, slot) for slot in slots),
        world.transport(),
    )


def _guard_variations(request: DuplicateVariations, bound: Copying) -> Blockers:
    yield from guards.midi(bound.clip)
    if len(set(bound.destinations)) < len(bound.destinations):
        yield codes.BAD_DESTINATION("Two variants name the same slot.")
    yield from _guard(request, bound)


def _propose_variations(request: DuplicateVariations, bound: Copying) -> Proposal[Writes]:
    places = ", ".join(str(each.place) for each in bound.destinations)
    return writing(
        _copies(bound, [variant.name for variant in request.variants]),
        summary=f"Copy {bound.clip.name!r} on {bound.track.name!r} to {places}.",
        targets=(bound.track.target, bound.clip.target),
        leaves_alone="The source and every other clip.",
    )


DUPLICATE_VARIATIONS = simple_write(
    name="duplicate_midi_clip_variations",
    description="Copy a Session MIDI clip into empty slots. The copies have their own note IDs.",
    arguments=DuplicateVariations,
    bind=_bind_variations,
    guard=_guard_variations,
    propose=_propose_variations,
    claims=lambda bound: destinations.claims(bound.track, bound.destinations[0]),
)


@frozen
class DuplicateToArrangement:
    track_id: str = argument("The clip's track.")
    clip_id: str = argument("An Arrangement or Session clip.")
    start_beats: float = argument("Where the copy starts, in song time. It must overlap nothing.")
    name: str | None = argument("The copy's name.", default=None)


def _bind_arrangement(context: LiveContext, request: DuplicateToArrangement) -> Copying:
    world = context.world
    track = world.track(request.track_id)
    clip = world.clip(track.ref, request.clip_id)
    destination = destinations.on_timeline(world, clip, request.start_beats)
    return Copying(track, clip, (destination,), world.transport())


def _propose_arrangement(request: DuplicateToArrangement, bound: Copying) -> Proposal[Writes]:
    place = bound.destinations[0].place
    return writing(
        _copies(bound, [bound.clip.name if request.name is None else request.name]),
        reports={"copied_clip_id": place.change("clip_id", None)},
        summary=f"Copy {bound.clip.name!r} on {bound.track.name!r} to {place}.",
        targets=(bound.track.target, bound.clip.target),
        leaves_alone="The source and every other clip. The copy may lose clip envelopes.",
        warnings=(destinations.MOVES_PLAYHEAD,),
    )


DUPLICATE_TO_ARRANGEMENT = simple_write(
    name="duplicate_arrangement_clip",
    description="Copy a clip into empty Arrangement space on its track, with playback stopped.",
    arguments=DuplicateToArrangement,
    bind=_bind_arrangement,
    guard=_guard,
    propose=_propose_arrangement,
    claims=lambda bound: destinations.claims(bound.track, bound.destinations[0]),
)
