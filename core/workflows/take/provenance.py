"""Whose each clip is.

Live does not say who made a clip. So one is the take's only if it first appeared where, and when,
the take's recording would.
"""

from ...live.limits import SPAN_TOLERANCE
from ...live.properties import same
from .state import LEAD_SECONDS, TRAIL_SECONDS, Sighting, Take, TakeSeen

# On another track less is forgiven, since a mistake would cut a clip of the user's.
_STALE_SECONDS = 0.025
# How long after it began a growing clip may be listed.
_LISTING_SECONDS = 0.6


def is_our_record(take: Take, record_starts: int) -> bool:
    return record_starts - take.record_starts <= 1


def sightings(take: Take, seen: TakeSeen) -> list[Sighting]:
    noted = seen.evidence.sightings if seen.evidence else ()
    return [each for each in noted if is_our_record(take, each.record_starts)]


def own_sightings(take: Take, seen: TakeSeen) -> list[Sighting]:
    own, others = list[Sighting](), list[Sighting]()
    for each in sightings(take, seen):
        if each.reached is None or each.was_a_take or not in_range(take, each):
            continue
        before = [earlier for earlier in own if earlier.track == each.track]
        swapped_in = _is_swapped_in(take, seen, before, each)
        own = [kept for kept in own if not _gave_way(take, seen, kept, each)]
        if _is_the_users(each, others) or (swapped_in and _was_outlasted(take, seen, each)):
            others.append(each)
            continue
        ours = swapped_in if before else looks_recorded(take, each)
        begins_anew = each.is_growing and same(each.clip.start_beats, take.start)
        if begins_anew or (not ours and looks_recorded(take, each)):
            # One of the two is the user's, and only growth says which.
            doubtful = [earlier for earlier in before if not (earlier.is_growing or earlier.grew)]
            own = [kept for kept in own if kept not in doubtful]
        (own if ours or each.is_growing else others).append(each)
    return own


def own_refs(take: Take, seen: TakeSeen) -> set[str]:
    if seen.evidence is None:
        at_start = (clip.ref for clip in seen.clips if same(clip.start_beats, take.start))
        return set(at_start).difference(take.users_clips)
    return {each.clip.ref for each in own_sightings(take, seen)}


def names_of_own(take: Take, seen: TakeSeen) -> set[str]:
    """The pieces that are cut from a clip keep its name."""
    return {each.clip.name for each in own_sightings(take, seen)}


def has_grown(take: Take, seen: TakeSeen) -> bool:
    """A clip that has not may be the user's, which a recording that is listed late will cover."""
    own = own_sightings(take, seen)
    ends = {clip.ref: clip.end_beats for clip in seen.clips}
    listed = [each for each in own if each.clip.ref in ends]
    swapped = len(listed) < len(own)
    longer = (ends[each.clip.ref] > each.clip.end_beats + SPAN_TOLERANCE for each in listed)
    return bool(listed) and (swapped or any(e.is_growing for e in listed) or any(longer))


def tracks_with_an_impostor(take: Take, seen: TakeSeen) -> set[str]:
    """Those where a clip at the punch-in is not the recording, and so cut nothing in its name."""
    own = own_sightings(take, seen)
    at_start = (each for each in sightings(take, seen) if same(each.clip.start_beats, take.start))
    return {each.track for each in at_start if each not in own}


def was_swapped(take: Take, seen: TakeSeen, growing: Sighting) -> bool:
    """Live begins other clips than the take's, and may swap each for a finished one too."""
    was, gap = growing.clip, (growing.position - growing.clip.end_beats) * 60 / growing.tempo
    at_playhead = -LEAD_SECONDS <= gap <= TRAIL_SECONDS and _may_have_been_growing(seen, growing)
    at_punch_in = growing.track in take.track_refs and same(was.start_beats, take.start)
    return (
        at_playhead
        and not (growing.intact or at_punch_in)
        and any(
            (each.track, each.clip.name) == (growing.track, was.name)
            and same(each.clip.start_beats, was.start_beats)
            and each.clip.end_beats > was.end_beats - SPAN_TOLERANCE
            for each in sightings(take, seen)
            if each is not growing
        )
    )


def looks_recorded(take: Take, sighting: Sighting) -> bool:
    return same(sighting.clip.start_beats, take.start) and _ends_at_playhead(take, sighting)


def just_begun(take: Take, sighting: Sighting) -> bool:
    clip = sighting.clip
    behind = (clip.end_beats - sighting.position) * 60 / sighting.tempo <= _STALE_SECONDS
    at_playhead = behind and _ends_at_playhead(take, sighting)
    return sighting.is_growing or (_is_short(sighting) and at_playhead)


def in_range(take: Take, sighting: Sighting) -> bool:
    clip, margin = sighting.clip, SPAN_TOLERANCE
    inside = clip.end_beats > take.start + margin and clip.start_beats < take.end - margin
    return inside and sighting.track in take.track_refs


def is_piece_of(whole: Sighting, piece: Sighting) -> bool:
    was, now = whole.clip, piece.clip
    inside = was.start_beats <= now.start_beats and now.end_beats <= was.end_beats
    return inside and (whole.track, was.name) == (piece.track, now.name)


def _is_the_users(sighting: Sighting, others: list[Sighting]) -> bool:
    cut_from_theirs = any(is_piece_of(whole, sighting) for whole in others)
    recorded = sighting.is_growing or sighting.grew
    return sighting.stood_still or sighting.unlike_its_lane or (cut_from_theirs and not recorded)


def _gave_way(take: Take, seen: TakeSeen, earlier: Sighting, later: Sighting) -> bool:
    """It never grew, and something else has its place, so it may only have looked recorded."""
    was, now = earlier.clip, later.clip
    in_its_place = earlier.track == later.track and same(was.start_beats, now.start_beats)
    replaced = in_its_place and (was.name != now.name or was.ref in later.unlike)
    return replaced and not earlier.grew and _was_outlasted(take, seen, earlier)


def _is_swapped_in(take: Take, seen: TakeSeen, before: list[Sighting], later: Sighting) -> bool:
    """Live may swap the growing clip for a finished one."""
    gone = (each for each in before if not each.intact and _may_have_been_growing(seen, each))
    alike = not any(each.clip.ref in later.unlike for each in before)
    return alike and any(_succeeds(take, each, later) for each in gone)


def _ends_at_playhead(take: Take, sighting: Sighting) -> bool:
    places = [max(place, take.play_from) for place in (sighting.position, sighting.reached or 0.0)]
    # Live records nothing during the run-up.
    places = [
        place for place in places if (take.start - place) * 60 / sighting.tempo <= LEAD_SECONDS
    ]
    gaps = (min(max(place, take.start), take.end) - sighting.clip.end_beats for place in places)
    return any(-LEAD_SECONDS <= gap * 60 / sighting.tempo <= TRAIL_SECONDS for gap in gaps)


def _is_short(sighting: Sighting) -> bool:
    """As a growing clip is when it is first seen."""
    seconds = (sighting.clip.end_beats - sighting.clip.start_beats) * 60 / sighting.tempo
    return seconds <= _LISTING_SECONDS + sighting.stalled


def _may_have_been_growing(seen: TakeSeen, sighting: Sighting) -> bool:
    seen_late = seen.evidence is not None and seen.evidence.unwatched
    return sighting.is_growing or _is_short(sighting) or seen_late


def _succeeds(take: Take, earlier: Sighting, later: Sighting) -> bool:
    was, now = earlier.clip, later.clip
    missing = (min(later.reached or 0.0, take.end) - now.end_beats) * 60 / later.tempo
    whole = same(now.start_beats, was.start_beats) and -LEAD_SECONDS <= missing <= TRAIL_SECONDS
    return whole and now.name == was.name


def _was_outlasted(take: Take, seen: TakeSeen, finished: Sighting) -> bool:
    """Live finishes a clip when its recording is over, so one that went on was not this clip's."""
    assert seen.evidence
    end = max(finished.position, finished.clip.end_beats) if finished.intact else finished.position
    went_on = min(seen.evidence.reached or 0.0, take.end) > end + SPAN_TOLERANCE
    return went_on and not finished.is_growing
