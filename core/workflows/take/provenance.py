"""Whose each clip is, which ones lie in the recording's way, and what has been overwritten.

Live does not say who made a clip. So one is the take's only if it first appeared where, and when,
the take's recording would.
"""

from collections.abc import Iterator

from ... import Target
from ...live.limits import SPAN_TOLERANCE
from ...live.observations import Span
from ...live.properties import same
from .receipt import Overwrite, OverwriteCause
from .state import LEAD_SECONDS, TRAIL_SECONDS, Sighting, Take, TakeSeen, is_unfinished

# On another track less is forgiven, since a mistake would cut a clip of the user's.
_STALE_SECONDS = 0.025
# How long after it began a growing clip may be listed.
_LISTING_SECONDS = 0.6
_MOST_OVERWRITES = 32


def is_our_record(take: Take, record_starts: int) -> bool:
    return record_starts - take.record_starts <= 1


def own_refs(take: Take, seen: TakeSeen) -> set[str]:
    if seen.evidence is None:
        at_start = (clip.ref for clip in seen.clips if same(clip.start_beats, take.start))
        return set(at_start).difference(take.users_clips)
    return {each.clip.ref for each in _own(take, seen)}


def names_of_own(take: Take, seen: TakeSeen) -> set[str]:
    """The pieces that are cut from a clip keep its name."""
    return {each.clip.name for each in _own(take, seen)}


def has_grown(take: Take, seen: TakeSeen) -> bool:
    """A clip that has not may be the user's, which a recording that is listed late will cover."""
    own = _own(take, seen)
    ends = {clip.ref: clip.end_beats for clip in seen.clips}
    listed = [each for each in own if each.clip.ref in ends]
    swapped = len(listed) < len(own)
    longer = (ends[each.clip.ref] > each.clip.end_beats + SPAN_TOLERANCE for each in listed)
    return bool(listed) and (swapped or any(e.is_growing for e in listed) or any(longer))


def in_the_way(take: Take, seen: TakeSeen) -> tuple[Span, ...]:
    """The clips that recording on to the end would write over."""
    transport, clips = seen.transport, (*seen.clips, *seen.other_clips)
    if transport.counting_in or not transport.playing:
        return clips
    here = max(transport.position, take.start)
    own_names = names_of_own(take, seen)
    written = _written_to(seen, here, own_names)
    if written >= take.end - SPAN_TOLERANCE:
        return ()
    others = [each for each in _sightings(take, seen) if each.track not in take.track_refs]
    growing = own_refs(take, seen) | {each.clip.ref for each in others if _just_begun(take, each)}
    lead, jumped = seen.beats(LEAD_SECONDS), may_have_jumped(take, seen)

    def lies_ahead(clip: Span) -> bool:
        if clip.ref in growing:
            # After a jump back, what lies ahead may be the take's own earlier pass.
            edge = clip.end_beats if jumped and not is_unfinished(clip) else clip.start_beats
            return edge > here + lead
        # A piece cut from the take ends where the playhead is, which may be further than it reads.
        return clip.end_beats > (
            here + lead if clip.name in own_names else written + SPAN_TOLERANCE
        )

    def is_being_cut(other: Sighting) -> bool:
        """Just behind the playhead, only the damage tells the user's clip from a new recording."""
        trails = other.clip.start_beats < here and other.clip.end_beats > written
        return trails and not (other.intact or other.is_growing or _was_swapped(take, seen, other))

    return (*filter(lies_ahead, clips), *(each.clip for each in others if is_being_cut(each)))


def _written_to(seen: TakeSeen, here: float, own_names: set[str]) -> float:
    """What Live has recorded trails the playhead, and is still written over what lies between."""
    if not (pieces := [clip for clip in seen.clips if clip.name in own_names]):
        return here
    ends = (clip.end_beats for clip in pieces if not is_unfinished(clip))
    return min(here, max([here - seen.beats(TRAIL_SECONDS), *ends]))


def tracks_with_an_impostor(take: Take, seen: TakeSeen) -> set[str]:
    """Those where a clip at the punch-in is not the recording, and so cut nothing in its name."""
    own = _own(take, seen)
    at_start = (each for each in _sightings(take, seen) if same(each.clip.start_beats, take.start))
    return {each.track for each in at_start if each not in own}


def may_have_jumped(take: Take, seen: TakeSeen) -> bool:
    transport = seen.transport
    slipped = seen.evidence is not None and seen.evidence.slipped
    records = transport.record and transport.moving and is_our_record(take, transport.record_starts)
    restarted = records and transport.stops != take.stops
    return slipped or restarted or transport.rewinds != take.rewinds


def punched_in(take: Take, seen: TakeSeen) -> bool:
    """Whether playback may have got through the run-up."""
    reached = max(seen.transport.position, take.play_from)
    if seen.evidence:
        reached = max(reached, seen.evidence.reached or 0.0)
    return reached + seen.beats(LEAD_SECONDS) >= take.start


def overwritten(take: Take, seen: TakeSeen) -> tuple[Overwrite, ...]:
    """Empty only if nothing but one unbroken recording has touched the range."""
    evidence = seen.evidence
    if evidence is None or evidence.reached is None:
        return ()
    own = _own(take, seen)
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
    on_track = (each for each in _sightings(take, seen) if each.track == track.ref)
    cut = [each for each in on_track if _in_range(take, each) and _cuts(each)]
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
    for each in _sightings(take, seen):
        clip, elsewhere = each.clip, each.track not in take.track_refs
        # A short clip of the user's can look just begun, until it is recorded over.
        grows = each.is_growing or (each.intact and _just_begun(take, each))
        made_by_live = each in own or (elsewhere and grows) or _was_swapped(take, seen, each)
        if (made_by_live and not each.was_a_take) or any(_is_piece_of(n, each) for n in named):
            continue
        # A namesake of the take is most likely a piece that another clip has cut from it.
        namesake = any(ours.clip.name == clip.name for ours in own) and not each.unlike_its_lane
        may_be_ours = namesake or (each.stood_still and not own and _looks_recorded(take, each))
        if not each.intact or (_in_range(take, each) and _cuts(each) and not may_be_ours):
            named.append(each)
            yield Overwrite(
                cause="clip_put_over_take" if each.intact else "recorded_over",
                track_name=each.track_name,
                clip_name=clip.name,
                start_beats=clip.start_beats,
                end_beats=clip.end_beats,
            )


def _was_swapped(take: Take, seen: TakeSeen, growing: Sighting) -> bool:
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
            for each in _sightings(take, seen)
            if each is not growing
        )
    )


def _sightings(take: Take, seen: TakeSeen) -> list[Sighting]:
    sightings = seen.evidence.sightings if seen.evidence else ()
    return [each for each in sightings if is_our_record(take, each.record_starts)]


def _own(take: Take, seen: TakeSeen) -> list[Sighting]:
    own, others = list[Sighting](), list[Sighting]()
    for each in _sightings(take, seen):
        if each.reached is None or each.was_a_take or not _in_range(take, each):
            continue
        before = [earlier for earlier in own if earlier.track == each.track]
        swapped_in = _is_swapped_in(take, seen, before, each)
        if _is_the_users(each, others) or (swapped_in and _was_outlasted(take, seen, each)):
            others.append(each)
            continue
        ours = swapped_in if before else _looks_recorded(take, each)
        begins_anew = each.is_growing and same(each.clip.start_beats, take.start)
        if begins_anew or (not ours and _looks_recorded(take, each)):
            # One of the two is the user's, and only growth says which.
            doubtful = [earlier for earlier in before if not (earlier.is_growing or earlier.grew)]
            own = [kept for kept in own if kept not in doubtful]
        (own if ours or each.is_growing else others).append(each)
    return own


def _is_the_users(sighting: Sighting, others: list[Sighting]) -> bool:
    cut_from_theirs = any(_is_piece_of(whole, sighting) for whole in others)
    recorded = sighting.is_growing or sighting.grew
    return sighting.stood_still or sighting.unlike_its_lane or (cut_from_theirs and not recorded)


def _is_swapped_in(take: Take, seen: TakeSeen, before: list[Sighting], later: Sighting) -> bool:
    """Live may swap the growing clip for a finished one."""
    gone = (each for each in before if not each.intact and _may_have_been_growing(seen, each))
    alike = not any(each.clip.ref in later.unlike for each in before)
    return alike and any(_succeeds(take, each, later) for each in gone)


def _looks_recorded(take: Take, sighting: Sighting) -> bool:
    return same(sighting.clip.start_beats, take.start) and _ends_at_playhead(take, sighting)


def _in_range(take: Take, sighting: Sighting) -> bool:
    clip, margin = sighting.clip, SPAN_TOLERANCE
    inside = clip.end_beats > take.start + margin and clip.start_beats < take.end - margin
    return inside and sighting.track in take.track_refs


def _cuts(sighting: Sighting) -> bool:
    """Whether it appeared on ground that the recording had already covered."""
    return sighting.clip.start_beats < (sighting.reached or 0.0)


def _ends_at_playhead(take: Take, sighting: Sighting) -> bool:
    places = [max(place, take.play_from) for place in (sighting.position, sighting.reached or 0.0)]
    # Live records nothing during the run-up.
    places = [
        place for place in places if (take.start - place) * 60 / sighting.tempo <= LEAD_SECONDS
    ]
    gaps = (min(max(place, take.start), take.end) - sighting.clip.end_beats for place in places)
    return any(-LEAD_SECONDS <= gap * 60 / sighting.tempo <= TRAIL_SECONDS for gap in gaps)


def _just_begun(take: Take, sighting: Sighting) -> bool:
    clip = sighting.clip
    behind = (clip.end_beats - sighting.position) * 60 / sighting.tempo <= _STALE_SECONDS
    at_playhead = behind and _ends_at_playhead(take, sighting)
    return sighting.is_growing or (_is_short(sighting) and at_playhead)


def _is_short(sighting: Sighting, more_seconds: float = 0.0) -> bool:
    """As a growing clip is when Live first lists it."""
    clip = sighting.clip
    return (
        clip.end_beats - clip.start_beats
    ) * 60 / sighting.tempo <= _LISTING_SECONDS + more_seconds


def _may_have_been_growing(seen: TakeSeen, sighting: Sighting) -> bool:
    seen_late = seen.evidence is not None and seen.evidence.unwatched
    return sighting.is_growing or _is_short(sighting, sighting.stalled) or seen_late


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


def _is_piece_of(whole: Sighting, piece: Sighting) -> bool:
    was, now = whole.clip, piece.clip
    inside = was.start_beats <= now.start_beats and now.end_beats <= was.end_beats
    return inside and (whole.track, was.name) == (piece.track, now.name)
