"""Whose each clip is, which ones lie in the recording's way, and what has been overwritten.

Live does not say who made a clip. So one is the take's only if it first appeared where, and when,
the take's recording would.
"""

from collections.abc import Iterator

from ...live.limits import MAX_SONG_BEATS, SPAN_TOLERANCE
from ...live.observations import Sighting, Span
from ...live.properties import same
from .receipt import Overwrite, OverwriteCause
from .state import Take, TakeSeen

# How far a recorded clip's end may trail the playhead, and how far it may lead it as read.
_TRAIL_SECONDS = 0.4
_LEAD_SECONDS = 0.1
# On another track less is forgiven, since a mistake would cut a clip of the user's.
_STALE_SECONDS = 0.025
# How long after it began a growing clip may be listed.
_LISTING_SECONDS = 0.6
_MOST_OVERWRITES = 32


def is_our_record(take: Take, record_starts: int) -> bool:
    """Record may read off during a count-in, and so come on twice for one request."""
    if take.last_own_record_start is not None:
        return record_starts <= take.last_own_record_start
    return record_starts - take.record_starts <= (2 if take.count_in_seconds else 1)


def own_refs(take: Take, seen: TakeSeen) -> set[str]:
    if seen.evidence is None:
        at_start = (clip.ref for clip in seen.clips if same(clip.start_beats, take.start))
        return set(at_start).difference(take.users_clips)
    return {each.clip.ref for each in _own(take, seen)}


def in_the_way(take: Take, seen: TakeSeen) -> tuple[Span, ...]:
    """The clips that recording on to the end would write over."""
    transport, clips = seen.transport, (*seen.clips, *seen.other_clips)
    if transport.counting_in or not transport.playing:
        return clips
    here = max(transport.position, take.start)
    if here >= take.end:
        return ()
    others = (each for each in _sightings(take, seen) if each.track != take.track.ref)
    growing = own_refs(take, seen) | {each.clip.ref for each in others if _just_begun(take, each)}
    own_names = {each.clip.name for each in _own(take, seen)}
    lead, jumped = seen.beats(_LEAD_SECONDS), may_have_jumped(take, seen)

    def lies_ahead(clip: Span) -> bool:
        if clip.ref in growing:
            # After a jump back, what lies ahead may be the take's own earlier pass.
            edge = clip.end_beats if jumped and not is_unfinished(clip) else clip.start_beats
            return edge > here + lead
        # A piece cut from the take ends where the playhead is, which may be further than it reads.
        return clip.end_beats > here + (lead if clip.name in own_names else SPAN_TOLERANCE)

    return tuple(filter(lies_ahead, clips))


def may_have_jumped(take: Take, seen: TakeSeen) -> bool:
    transport = seen.transport
    slipped = seen.evidence is not None and seen.evidence.slipped
    records = transport.record and transport.moving and is_our_record(take, transport.record_starts)
    restarted = records and transport.stops != take.stops
    return slipped or restarted or transport.rewinds != take.rewinds


def is_unfinished(clip: Span) -> bool:
    """Live may give a clip that it is still recording an end beyond any song's."""
    return clip.end_beats > MAX_SONG_BEATS


def overwritten(take: Take, seen: TakeSeen) -> tuple[Overwrite, ...]:
    """Empty only if nothing but one unbroken recording has touched the range."""
    evidence = seen.evidence
    if evidence is None or evidence.reached is None:
        return ()
    own = _own(take, seen)
    jumped = may_have_jumped(take, seen) if take.jumped is None else take.jumped
    found = [*_clips_lost(take, seen, own)]

    def add(cause: OverwriteCause, start: float, end: float) -> None:
        track = take.track.name
        found.append(Overwrite(cause=cause, track_name=track, start_beats=start, end_beats=end))

    if jumped:
        add("recorded_twice", take.start, take.end)
    if evidence.punch_changed and (jumped or evidence.reached > take.end):
        add("punch_changed", 0.0 if jumped else take.end, max(evidence.reached, take.end))
    cut = [each for each in _sightings(take, seen) if _in_range(take, each) and _cuts(each)]
    unbroken = all(each in own and same(each.clip.start_beats, take.start) for each in cut)
    listed = {clip.ref for clip in seen.clips}
    restarted = max(sum(map(_is_growing, own)), sum(each.clip.ref in listed for each in own)) > 1
    if not found and (evidence.unwatched or restarted or not unbroken):
        add("unaccounted", take.start, take.end)
    return tuple(found[:_MOST_OVERWRITES])


def _clips_lost(take: Take, seen: TakeSeen, own: list[Sighting]) -> Iterator[Overwrite]:
    named = list[Sighting]()
    for each in _sightings(take, seen):
        clip, elsewhere = each.clip, each.track != take.track.ref
        made_by_live = each in own or (elsewhere and _just_begun(take, each))
        if made_by_live or any(_is_piece_of(earlier, each) for earlier in named):
            continue
        # A namesake of the take is most likely a piece that another clip has cut from it.
        namesake = any(ours.clip.name == clip.name for ours in own)
        if not each.intact or (_in_range(take, each) and _cuts(each) and not namesake):
            named.append(each)
            yield Overwrite(
                cause="clip_put_over_take" if each.intact else "recorded_over",
                track_name=each.track_name,
                clip_name=clip.name,
                start_beats=clip.start_beats,
                end_beats=clip.end_beats,
            )


def _sightings(take: Take, seen: TakeSeen) -> list[Sighting]:
    sightings = seen.evidence.sightings if seen.evidence else ()
    return [each for each in sightings if is_our_record(take, each.record_starts)]


def _own(take: Take, seen: TakeSeen) -> list[Sighting]:
    own = list[Sighting]()
    for each in _sightings(take, seen):
        if not _in_range(take, each) or each.reached is None:
            continue
        if own:
            # Live may swap the growing clip for a finished one.
            ours = any(not earlier.intact and _succeeds(take, earlier, each) for earlier in own)
        else:
            ours = same(each.clip.start_beats, take.start) and _ends_at_playhead(take, each)
        if ours or _is_growing(each):
            own.append(each)
    return own


def _in_range(take: Take, sighting: Sighting) -> bool:
    clip, margin = sighting.clip, SPAN_TOLERANCE
    inside = clip.end_beats > take.start + margin and clip.start_beats < take.end - margin
    return inside and sighting.track == take.track.ref


def _cuts(sighting: Sighting) -> bool:
    """Whether it appeared on ground that the recording had already covered."""
    return sighting.clip.start_beats < (sighting.reached or 0.0)


def _is_growing(sighting: Sighting) -> bool:
    return sighting.is_recording or is_unfinished(sighting.clip)


def _ends_at_playhead(take: Take, sighting: Sighting) -> bool:
    places = (sighting.position, sighting.reached or 0.0)
    gaps = (min(max(place, take.start), take.end) - sighting.clip.end_beats for place in places)
    return any(-_LEAD_SECONDS <= gap * 60 / sighting.tempo <= _TRAIL_SECONDS for gap in gaps)


def _just_begun(take: Take, sighting: Sighting) -> bool:
    clip = sighting.clip
    short = (clip.end_beats - clip.start_beats) * 60 / sighting.tempo <= _LISTING_SECONDS
    behind = (clip.end_beats - sighting.position) * 60 / sighting.tempo <= _STALE_SECONDS
    return _is_growing(sighting) or (short and behind and _ends_at_playhead(take, sighting))


def _succeeds(take: Take, earlier: Sighting, later: Sighting) -> bool:
    was, now = earlier.clip, later.clip
    missing = (min(later.reached or 0.0, take.end) - now.end_beats) * 60 / later.tempo
    whole = same(now.start_beats, was.start_beats) and missing <= _TRAIL_SECONDS
    return whole and now.name == was.name


def _is_piece_of(whole: Sighting, piece: Sighting) -> bool:
    was, now = whole.clip, piece.clip
    inside = was.start_beats <= now.start_beats and now.end_beats <= was.end_beats
    return inside and (whole.track, was.name) == (piece.track, now.name)
