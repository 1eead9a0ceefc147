"""What a take has recorded over, or may have."""

from collections.abc import Iterator

from ... import Target
from ...live.properties import same
from .course import may_have_jumped
from .provenance import (
    in_range,
    is_piece_of,
    just_begun,
    looks_recorded,
    own_sightings,
    sightings,
    was_swapped,
)
from .receipt import Overwrite, OverwriteCause
from .state import Sighting, Take, TakeSeen

_MOST_OVERWRITES = 32


def overwritten(take: Take, seen: TakeSeen) -> tuple[Overwrite, ...]:
    """Empty only if nothing but one unbroken recording has touched the range."""
    evidence = seen.evidence
    if evidence is None or evidence.reached is None:
        return ()
    own = own_sightings(take, seen)
    found = [*_clips_lost(take, seen, own), *_takes_lost(take, seen)]
    for track in take.tracks:
        found += _recorded_astray(take, seen, track, evidence.reached, bool(own))
    if not found:
        spoiled = (t for t in take.tracks if evidence.unwatched or _broken(take, seen, t, own))
        found += (_overwrite("unaccounted", track, take.start, take.end) for track in spoiled)
    return tuple(found[:_MOST_OVERWRITES])


def _overwrite(cause: OverwriteCause, track: Target, start: float, end: float) -> Overwrite:
    return Overwrite(cause=cause, track_name=track.name, start_beats=start, end_beats=end)


def _recorded_astray(
    take: Take, seen: TakeSeen, track: Target, reached: float, made_a_clip: bool
) -> Iterator[Overwrite]:
    assert seen.evidence
    jumped = may_have_jumped(take, seen) if take.jumped is None else take.jumped
    if jumped and (made_a_clip or reached >= take.start or seen.evidence.slipped):
        yield _overwrite("recorded_twice", track, take.start, take.end)
    if (changed_at := seen.evidence.punch_changed_at) is None:
        return
    if jumped:
        yield _overwrite("punch_changed", track, 0.0, max(reached, take.end))
        return
    if changed_at < min(reached, take.start):
        yield _overwrite("punch_changed", track, changed_at, min(reached, take.start))
    if reached > take.end:
        yield _overwrite("punch_changed", track, take.end, reached)


def _broken(take: Take, seen: TakeSeen, track: Target, own: list[Sighting]) -> bool:
    own = [each for each in own if each.track == track.ref]
    on_track = (each for each in sightings(take, seen) if each.track == track.ref)
    cut = [each for each in on_track if in_range(take, each) and _cuts(each)]
    unbroken = all(each in own and same(each.clip.start_beats, take.start) for each in cut)
    listed = {clip.ref for clip in seen.clips}
    restarted = (
        max(sum(e.is_growing for e in own), sum(each.clip.ref in listed for each in own)) > 1
    )
    return restarted or not unbroken


def _takes_lost(take: Take, seen: TakeSeen) -> Iterator[Overwrite]:
    """The earlier takes that a retake replaced, and that no longer read back from a lane."""
    if seen.lanes is None:
        return
    kept = {(each.take_id, each.track_ref, each.start_beats) for each in seen.lanes}
    for each in take.replaces:
        if (each.take_id, each.track_ref, each.start_beats) not in kept:
            track = take.tracks[take.track_refs.index(each.track_ref)]
            yield _overwrite("take_not_in_lane", track, each.start_beats, each.end_beats)


def _clips_lost(take: Take, seen: TakeSeen, own: list[Sighting]) -> Iterator[Overwrite]:
    named = list[Sighting]()
    for each in sightings(take, seen):
        clip, elsewhere = each.clip, each.track not in take.track_refs
        # A short clip of the user's can look just begun, until it is recorded over.
        grows = each.is_growing or (each.intact and just_begun(take, each))
        astray = grows if elsewhere else each.is_growing and not in_range(take, each)
        made_by_live = each in own or astray or was_swapped(take, seen, each)
        if (made_by_live and not each.was_a_take) or any(is_piece_of(n, each) for n in named):
            continue
        # A namesake of the take is most likely a piece that another clip has cut from it.
        namesake = any(ours.clip.name == clip.name for ours in own) and not each.unlike_its_lane
        may_be_ours = namesake or (each.stood_still and not own and looks_recorded(take, each))
        if not each.intact or (in_range(take, each) and _cuts(each) and not may_be_ours):
            named.append(each)
            yield Overwrite(
                cause="clip_put_over_take" if each.intact else "recorded_over",
                track_name=each.track_name,
                clip_name=clip.name,
                start_beats=clip.start_beats,
                end_beats=clip.end_beats,
            )


def _cuts(sighting: Sighting) -> bool:
    """Whether it appeared on ground that the recording had already covered."""
    return sighting.clip.start_beats < (sighting.reached or 0.0)
