"""The course that a recording takes: how far it has got, and which clips lie in its way."""

from ...live.limits import SPAN_TOLERANCE
from ...live.observations import Span
from .provenance import is_our_record, just_begun, names_of_own, own_refs, sightings, was_swapped
from .state import LEAD_SECONDS, TRAIL_SECONDS, Sighting, Take, TakeSeen, is_unfinished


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
    others = [each for each in sightings(take, seen) if each.track not in take.track_refs]
    growing = own_refs(take, seen) | {each.clip.ref for each in others if just_begun(take, each)}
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
        return trails and not (other.intact or other.is_growing or was_swapped(take, seen, other))

    return (*filter(lies_ahead, clips), *(each.clip for each in others if is_being_cut(each)))


def _written_to(seen: TakeSeen, here: float, own_names: set[str]) -> float:
    """What Live has recorded trails the playhead, and is still written over what lies between."""
    if not (pieces := [clip for clip in seen.clips if clip.name in own_names]):
        return here
    ends = (clip.end_beats for clip in pieces if not is_unfinished(clip))
    return min(here, max([here - seen.beats(TRAIL_SECONDS), *ends]))


def may_have_jumped(take: Take, seen: TakeSeen) -> bool:
    transport = seen.transport
    noted = seen.evidence is not None and (seen.evidence.slipped or seen.evidence.resumed)
    records = transport.record and transport.moving and is_our_record(take, transport.record_starts)
    restarted = records and transport.stops != take.stops
    return noted or restarted or transport.rewinds != take.rewinds


def punched_in(take: Take, seen: TakeSeen) -> bool:
    """Whether playback may have got through the run-up."""
    reached = max(seen.transport.position, take.play_from)
    if seen.evidence:
        reached = max(reached, seen.evidence.reached or 0.0)
    return reached + seen.beats(LEAD_SECONDS) >= take.start
