"""Planning over what a take's range already holds: only a retake of our own takes may."""

from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from attrs import frozen

from ...live import guards, properties
from ...live.guards import Blockers
from ...live.limits import SPAN_TOLERANCE
from ...live.observations import Span, Track
from ...live.wording import listed
from ...live.world import LiveWorld
from . import native, refusals
from .arguments import RecordTake
from .own_takes import Standing
from .receipt import LaneTake
from .recording_log import RecordingLog

_MOST_REPLACED = 32
_MOST_NAMED = 4
_WHY_NOT: dict[Standing, str] = {
    "not_a_take": "is not a take as Punchin left it",
    "edited": "has been edited since Punchin recorded it",
    "has_envelopes": "has envelopes, which cannot be compared with its take lane",
    "not_in_a_lane": "does not read back the same from any take lane",
}


@frozen
class Occupant:
    """A clip in the range. `kept` is where its take stays, unless that is yet to be recorded."""

    clip: Span
    standing: Standing
    kept: LaneTake | None = None

    @property
    def gives_way(self) -> bool:
        return self.standing == "kept"


def lane_clips(world: LiveWorld, track: Track, start: float, end: float) -> int:
    """In a job's plan, this counts what earlier steps will record too."""
    read = world.properties[native.LANE_CLIPS]
    return 0 if track.is_group else cast(int, read(world, track.ref, start, end))


def occupants(world: LiveWorld, track: Track, request: RecordTake) -> tuple[Occupant, ...]:
    start, end = request.start_beats, request.end_beats
    clips = properties.occupants(world, track.ref, start, end, _MOST_REPLACED + 1)
    return tuple(_occupant(world, track, clip) for clip in clips)


def _occupant(world: LiveWorld, track: Track, clip: Span) -> Occupant:
    if world.native.find("clip", clip.ref) is not None:
        return Occupant(clip, *world.listener(RecordingLog).own_takes.standing(track.ref, clip))
    # An earlier step of a job will make it. Only a take adds to the lanes.
    at = (clip.start_beats, clip.end_beats)
    is_take = lane_clips(world, track, *at) > native.count_lane_clips(world, track.ref, *at)
    return Occupant(clip, "kept" if is_take else "not_a_take")


def room(track: Track, occupants: Sequence[Occupant], *, retake: bool) -> Blockers:
    others = [each for each in occupants if not each.gives_way]
    clips = tuple(each.clip for each in occupants[:_MOST_NAMED])
    if retake:
        yield from guards.at_most(len(occupants), _MOST_REPLACED, "clips in the range, or more")
        for each in others[:_MOST_NAMED]:
            found = f"On track {track.name!r}, {listed([each.clip])} {_WHY_NOT[each.standing]}."
            yield refusals.NOT_RETAKEABLE(found)
    elif others:
        yield from guards.vacant(track, clips)
    elif occupants:
        found = f"On track {track.name!r} the range holds Punchin's earlier {listed(clips)}."
        yield refusals.COULD_RETAKE(found).about(retake=True)


def replaced(occupants: Iterable[Occupant]) -> tuple[LaneTake, ...]:
    return tuple(dict.fromkeys(each.kept for each in occupants if each.kept))


def warnings(occupants: Sequence[Occupant], request: RecordTake) -> Iterator[str]:
    yield (
        "Fades and per-note expression cannot be read. Any that were added to an earlier take go "
        "with it, and are not in its take lane."
    )
    if any(each.clip.end_beats > request.end_beats + SPAN_TOLERANCE for each in occupants):
        yield "An earlier take runs past the punch-out. If Live drops that part, its lane has it."
