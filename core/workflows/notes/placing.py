"""Where the edited copy goes, and where it could go when that is refused."""

from collections.abc import Sequence

from ... import Blocker, NextCall
from ...live import codes, destinations
from ...live.bars import Bars
from ...live.destinations import Destination
from ...live.guards import Blockers
from ...live.limits import OVERWRITE_TOLERANCE
from ...live.observations import Clip, Track, Transport
from ...live.world import LiveWorld
from . import refusals
from .arguments import WhereToEdit

_NO_SLOT = refusals.NO_PLACE("An Arrangement clip cannot be copied into a slot.")


def destination(
    world: LiveWorld, request: WhereToEdit, track: Track, clip: Clip
) -> Destination | None:
    if request.destination_start_beats is not None:
        return destinations.on_timeline(world, clip, request.destination_start_beats)
    if clip.slot is None:
        return None
    if request.destination_clip_id is not None:
        slot = world.slot(track.ref, request.destination_clip_id)
    else:
        slot = world.first_empty_slot(track.ref)
    return destinations.in_slot(world, track, slot) if slot else None


def free_place(
    world: LiveWorld, asked: Destination | None, track: Track, clip: Clip, bars: Bars
) -> dict[str, object]:
    """The argument for a place that is free, if the one asked for is not."""
    if asked and asked.slot:
        slot = world.first_empty_slot(track.ref) if asked.slot.has_clip else None
        return {"destinationClipId": f"{track.ref}:clip-{slot.index}"} if slot else {}
    if asked and not asked.occupants:
        return {}
    clips, span = world.timeline(track.ref), clip.timing.timeline
    # A Session clip has no place in the song, so its copy goes after the track's music.
    beat = asked.place.beat if asked else span.end_beats if span else max(clips.ends, default=0.0)
    length = destinations.longest_copy(clip)

    def bar_line(beat: float) -> float:
        line = bars.start_of(bar := bars.bar_at(beat))
        return line if line >= beat - OVERWRITE_TOLERANCE else bars.start_of(bar + 1)

    return {"destinationStartBeats": destinations.next_gap(clips, beat or 0.0, length, bar_line)}


def guard(
    request: WhereToEdit,
    place: Destination | None,
    free: dict[str, object],
    track: Track,
    clip: Clip,
    transport: Transport,
) -> Blockers:
    given = {
        "name": request.name,
        "destinationClipId": request.destination_clip_id,
        "destinationStartBeats": request.destination_start_beats,
    }
    given = [name for name, value in given.items() if value is not None]
    if request.mode == "in-place":
        if given:
            yield refusals.NO_COPY("An edit in place takes no destination and no name.").about(
                *given
            )
    elif clip.slot is None and "destinationClipId" in given:
        yield _NO_SLOT.about("destinationClipId", **free)
    elif {"destinationClipId", "destinationStartBeats"} <= {*given}:
        yield codes.BAD_DESTINATION("Both a slot and an Arrangement position are given.").about(
            *given
        )
    elif place:
        for blocker in destinations.guard(place, track, clip, transport):
            taken = blocker.code in (codes.SLOT_OCCUPIED.name, codes.RANGE_OCCUPIED.name)
            yield blocker.about(**free) if taken else blocker
    elif clip.slot is None:
        found = "The copy of an Arrangement clip needs a place in the Arrangement."
        beat = f" The next free bar starts at beat {free['destinationStartBeats']:.12g}."
        yield refusals.NO_PLACE(found + beat).about(**free)
    else:
        found = f"Track {track.name!r} has no empty slot for the copy."
        yield refusals.NO_EMPTY_SLOT(found).about(**free)


def without_the_slot(_: object, call: NextCall, blockers: Sequence[Blocker]) -> NextCall | None:
    """A blocker can suggest a value for an argument, but not that it be left out."""
    if not any(each.message == _NO_SLOT.message for each in blockers):
        return None
    return NextCall(
        call.tool, {k: v for k, v in call.arguments.items() if k != "destinationClipId"}
    )
