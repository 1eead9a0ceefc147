"""The questions that a take's table asks about what it knows and sees."""

from ... import SETTLE_SECONDS, Unload, is_overdue
from ...live import controls
from ...live.bars import Bars
from ...live.observations import Span
from ...live.properties import covers
from . import course, provenance
from .state import UNKNOWN, Look, Take, TakeSeen, is_unfinished

PUNCH_CONTROLS = (*controls.SWITCHES, *controls.BRACE)

# Long enough for what Live does by itself: start playing on record, or list a finished clip.
_MOMENT_SECONDS = 0.2
_MOMENT_TICKS = 5
# How far the playhead, as read, may trail what Live has recorded.
_LAG_BEATS = 0.25
_LONGEST_LEAD_IN_BEATS = 64.0
# How long a finished pass gets to show in its take lane.
_LANE_SECONDS = 1.0


# What is ours


def why_not_ours(take: Take, seen: TakeSeen) -> str | None:
    transport = seen.transport
    if seen.surroundings != take.surroundings:
        for part in ("topology", "arms", "session", "routing"):
            now, was = (getattr(each.surroundings, part).split() for each in (seen, take))
            if any(word not in (UNKNOWN, old) for word, old in zip(now, was, strict=False)):
                return f"{part}_changed"
    if transport.session_record:
        return "session_record_started"
    if not (take.record_landed or take.awaiting):
        return "user_started_transport" if transport.moving or transport.record else None
    if punch_changed(take, seen):
        return "punch_controls_changed"
    if transport.moving and _has_stopped(take, seen):
        return "user_restarted_transport"
    if not provenance.is_our_record(take, transport.record_starts):
        return "user_restarted_record"
    if transport.playing and _user_turned_record_off(take, seen):
        return "user_turned_record_off"
    return None


def punch_changed(take: Take, seen: TakeSeen) -> bool:
    """A change that was put back during a stall counts too."""
    noticed = seen.evidence is not None and seen.evidence.punch_changed_at is not None
    return noticed or bool(controls.differing(seen.transport.setup, take.setup, PUNCH_CONTROLS))


def record_landed(take: Take, seen: TakeSeen) -> bool:
    """Whether our record request has taken effect. After a stall, only its clip may show that."""
    transport = seen.transport
    left_a_clip = bool(seen.clips) and (transport.playing or _has_stopped(take, seen))
    return take.record_landed or (
        take.awaiting == "record" and (transport.recording or left_a_clip)
    )


def our_playback(take: Take, seen: TakeSeen) -> bool:
    """Playback that begins once we have turned record off is the user's."""
    transport = seen.transport
    request_stands = record_landed(take, seen) and (transport.recording or not take.stop_requested)
    unbroken = transport.moving and not _has_stopped(take, seen)
    return unbroken and (take.owns_playback or request_stands)


def clip_began(take: Take, look: Look) -> bool:
    begun = len(take.clips_begun)
    return (
        begun < len(take.tracks) and rolling(take, look) and len(own_clips(take, look.seen)) > begun
    )


def own_clips(take: Take, seen: TakeSeen) -> tuple[Span, ...]:
    """Once they are collected, no later clip in the range counts as this take's."""
    refs = take.clips
    if refs is None:
        refs = provenance.own_refs(take, seen) if record_landed(take, seen) else ()
    return tuple(clip for clip in seen.clips if clip.ref in refs)


def finished_clips(take: Take, seen: TakeSeen) -> tuple[Span, ...]:
    return tuple(clip for clip in own_clips(take, seen) if not is_unfinished(clip))


def range_covered(take: Take, seen: TakeSeen) -> bool:
    clips = finished_clips(take, seen)
    return all(covers(seen.on_track(take, t, clips), take.start, take.end) for t in take.track_refs)


def _position_lags(take: Take, look: Look) -> bool:
    """Live may say that it plays before the position has left its resting place."""
    return look.seen.transport.position == take.playhead


def _has_stopped(take: Take, seen: TakeSeen) -> bool:
    return seen.transport.stops != take.stops


def _user_turned_record_off(take: Take, seen: TakeSeen) -> bool:
    """Record also goes off at our own stops, and may do so at the punch-out."""
    transport = seen.transport
    if transport.recording or take.stop_requested or transport.stop_pending:
        return False
    # Until the take's clip or a piece of it is listed, the others say nothing of how far it got.
    names = provenance.names_of_own(take, seen)
    listed = own_clips(take, seen) or any(clip.name in names for clip in seen.clips)
    clips = seen.clips if listed else ()
    recorded_to = max((clip.end_beats for clip in clips), default=transport.position)
    # After a jump forward, the clip that reaches the punch-out may not be listed yet.
    if seen.evidence and not seen.evidence.unwatched:
        recorded_to = max(recorded_to, seen.evidence.ended_at or 0.0)
    return record_landed(take, seen) and recorded_to < take.end - _LAG_BEATS


def range_filled(take: Take, look: Look) -> bool:
    return bool(course.in_the_way(take, look.seen))


# Starting


def rolling(_: Take, look: Look) -> bool:
    transport = look.seen.transport
    return transport.counting_in or (transport.record and transport.playing)


def record_came_on(take: Take, look: Look) -> bool:
    return look.seen.transport.record and not take.record_landed


def waits_for_play(take: Take, look: Look) -> bool:
    """Record usually starts playback by itself, and a second start could restart it."""
    waits = look.seen.transport.record and not take.play_requested
    held = look.now < take.link_holds_until
    return waits and a_moment_passed(look) and not (held or look.seen.unread)


def too_late_to_play(take: Take, look: Look) -> bool:
    waited = look.now - take.asked_at - take.link_wait_seconds
    return waits_for_play(take, look) and waited > controls.STALL_SECONDS


def no_start_seen(take: Take, look: Look) -> bool:
    return is_overdue(look.waited - take.link_wait_seconds * take.record_landed, look.ticks)


def a_moment_passed(look: Look) -> bool:
    return look.waited >= _MOMENT_SECONDS and look.ticks >= _MOMENT_TICKS


# Recording


def passed_the_end(take: Take, look: Look) -> bool:
    """A stopped playhead may have been put there by hand, so then the clips must show it."""
    transport = look.seen.transport
    if not transport.playing:
        return _has_stopped(take, look.seen) and range_covered(take, look.seen)
    overrun = look.seen.beats(take.overrun_seconds)
    past = transport.position >= take.end + overrun and not transport.counting_in
    return past and record_landed(take, look.seen)


def user_stopped(take: Take, look: Look) -> bool:
    transport = look.seen.transport
    had_started = take.recording_verified or _has_stopped(take, look.seen)
    turned_off = take.record_landed and not transport.record
    return not transport.moving and (had_started or turned_off)


def before_the_range(take: Take, look: Look) -> bool:
    transport = look.seen.transport
    lead_in = take.play_from if take.playhead is None else take.playhead
    earliest = max(lead_in, take.play_from - _LONGEST_LEAD_IN_BEATS) - _LAG_BEATS
    early = transport.position < earliest and not _position_lags(take, look)
    plays = transport.playing and not transport.counting_in
    return early and plays and record_landed(take, look.seen)


def meter_differs(take: Take, seen: TakeSeen, leeway: float = 0.0) -> bool:
    """Live's meter shows a change that was never saved, so the plan's bars are not Live's."""
    if seen.meter is None:
        return False
    near = (seen.transport.position + each for each in (-leeway, 0.0, leeway))
    return seen.meter not in (str(Bars(take.meters, "").meter_at(beats)) for beats in near)


def run_up_meter_differs(take: Take, look: Look) -> bool:
    """The meter and the position may each trail the other."""
    transport, leeway = look.seen.transport, look.seen.beats(_MOMENT_SECONDS)
    plays = transport.playing and not (transport.counting_in or _position_lags(take, look))
    ahead = plays and not transport.starting and transport.position < take.start - leeway
    return ahead and record_landed(take, look.seen) and meter_differs(take, look.seen, leeway)


def moved_back(take: Take, look: Look) -> bool:
    """Going on would record over the performance so far."""
    seen = look.seen
    # Lost time alone may be a dropout, which is no reason to end a performance.
    hidden = course.may_have_jumped(take, seen) and range_filled(take, look)
    return (hidden or seen.transport.rewinds != take.rewinds) and record_landed(take, seen)


def cannot_see(take: Take, look: Look) -> bool:
    """What cannot be read could be an armed track or a clip that Live is about to record over."""
    return bool(look.seen.unread) and record_landed(take, look.seen)


def count_in_over(take: Take, look: Look) -> bool:
    transport = look.seen.transport
    return not take.past_count_in and transport.playing and not transport.counting_in


def standing_still(take: Take, look: Look) -> bool:
    if look.seen.transport.counting_in:
        return is_overdue(look.waited - take.count_in_seconds - take.link_wait_seconds, look.ticks)
    held = take.link_wait_seconds and look.now < take.link_holds_until + SETTLE_SECONDS
    return look.seen.transport.standing_still and not held


def advancing(_: Take, look: Look) -> bool:
    return not (look.seen.transport.standing_still or look.seen.transport.counting_in)


# Stopping


def unanswered(take: Take, look: Look) -> bool:
    """Timed from our request, so that repeating a cancel cannot put the verdict off."""
    return look.overdue or is_overdue(look.now - take.asked_at, look.ticks)


def no_stop_seen(take: Take, look: Look) -> bool:
    return unanswered(take, look) and not held_by_link(take, look)


def held_by_link(take: Take, look: Look) -> bool:
    """A start that Link holds back cannot be stopped until it shows."""
    started = take.recording_verified or take.stop_sent or _has_stopped(take, look.seen)
    return record_landed(take, look.seen) and not started and look.now < take.link_holds_until


def nothing_in_flight(take: Take, look: Look) -> bool:
    """A stop that overtakes our own start would leave Live recording with nobody watching."""
    if take.awaiting is None or unanswered(take, look):
        return True
    if take.awaiting == "record":
        return record_landed(take, look.seen)
    return look.seen.transport.moving or _has_stopped(take, look.seen)


def start_on_its_way(take: Take, unload: Unload[TakeSeen]) -> bool:
    """Live may yet start playing at our request, when no script is there to stop it."""
    seen = unload.seen
    if seen is None or seen.transport.moving or seen.transport.stop_pending:
        return False
    held = unload.now < take.link_holds_until and not (take.recording_verified or take.stop_sent)
    return bool(take.awaiting or held) and not _has_stopped(take, seen)


def stop_needed(take: Take, seen: TakeSeen) -> bool:
    return our_playback(take, seen) and not seen.transport.stop_pending


def stop_owed(take: Take, look: Look) -> bool:
    """Playback began before our record-off landed, or the stop that we joined came to nothing."""
    return not take.stop_sent and stop_needed(take, look.seen)


def stop_seen(take: Take, look: Look) -> bool:
    transport = look.seen.transport
    playback = our_playback(take, look.seen) or held_by_link(take, look)
    return not (transport.record or transport.counting_in or playback)


def clips_settled(take: Take, look: Look) -> bool:
    """Live may list the new clip, or its final length, a little after the stop."""
    if look.seen.awaits_lane and not (a_moment_passed(look) and look.waited >= _LANE_SECONDS):
        return False
    recorded = take.past_count_in and course.punched_in(take, look.seen)
    missing = len(own_clips(take, look.seen)) < len(take.tracks)
    more_to_come = take.ending == "stopped" or (recorded and missing)
    waited = unanswered(take, look) if more_to_come else a_moment_passed(look)
    return waited or range_covered(take, look.seen)
