"""What a take knows and sees, and the questions that its table asks about them."""

from typing import Literal

from attrs import field, frozen

from .. import Observed, Target, Unload
from ..inputs import is_overdue
from ..live import controls
from ..live.facts import covers
from ..live.observations import Setup, Span, Transport

Ending = Literal["stopped", "cancelled", "interrupted", "start_failed"]

# Long enough for what Live does by itself: start playing on record, or list a finished clip.
_MOMENT_SECONDS = 0.2
_MOMENT_TICKS = 5
_EARLY_BEATS = 0.01
# How far the playhead, as read, may trail what Live has recorded.
_LAG_BEATS = 0.25


@frozen
class Surroundings:
    """Digests of what must stay the same for the transport to be ours."""

    topology: str = ""
    arms: str = ""
    session: str = ""
    routing: str = ""


@frozen(kw_only=True)
class Take:
    track: Target
    start: float
    end: float
    # What we have asked of the controls so far, on the way to `wanted`.
    setup: Setup
    wanted: Setup
    surroundings: Surroundings = Surroundings()
    count_in_seconds: float = 0.0

    # The transport's two counts, as they were when we asked for record.
    stops: int = 0
    record_starts: int = 0
    recording_requested: bool = False
    play_requested: bool = False
    # A request that has neither read back nor been given up.
    awaiting: Literal["record", "play"] | None = None
    # When we last asked the transport to start or to stop.
    asked_at: float = 0.0
    record_landed: bool = False
    recording_verified: bool = False
    past_count_in: bool = False

    cancel_requested: bool = False
    stop_requested: bool = False
    # Whether there was playback of ours to stop, and whether this attempt has called stop on it.
    owns_playback: bool = False
    stop_sent: bool = False
    # The status to give once the stop is seen.
    ending: Ending | None = None
    reason: str | None = None
    error: str | None = None
    cleanup_errors: tuple[str, ...] = ()

    # Refs: of clips that the user put in the range, and of the take's own once it has ended.
    users_clips: tuple[str, ...] = ()
    clips: tuple[str, ...] | None = None
    range_covered: bool = False


@frozen
class TakeSeen:
    """`clips` are those in the take's range, which was empty when it began."""

    transport: Transport
    surroundings: Surroundings = Surroundings()
    clips: tuple[Span, ...] = ()
    track_id: str | None = field(default=None, kw_only=True)


Look = Observed[TakeSeen]


# What is ours


def why_not_ours(take: Take, seen: TakeSeen) -> str | None:
    transport = seen.transport
    for part in ("topology", "arms", "session", "routing"):
        if getattr(seen.surroundings, part) != getattr(take.surroundings, part):
            return f"{part}_changed"
    if transport.session_record:
        return "session_record_started"
    if not (take.record_landed or take.awaiting):
        return "user_started_transport" if transport.moving or transport.record else None
    if controls.differing(transport.setup, take.setup, (*controls.SWITCHES, *controls.BRACE)):
        return "punch_controls_changed"
    if transport.moving and _has_stopped(take, seen):
        return "user_restarted_transport"
    # Record may read off during a count-in, and so come on twice for one request.
    if transport.record_starts - take.record_starts > (2 if take.count_in_seconds else 1):
        return "user_restarted_record"
    if transport.playing and _user_turned_record_off(take, seen):
        return "user_turned_record_off"
    return None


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


def users_clips(take: Take, seen: TakeSeen) -> tuple[Span, ...]:
    """The clips in the range that we cannot have recorded, and would record over."""
    transport = seen.transport
    if transport.counting_in or not transport.playing:
        return seen.clips
    return tuple(clip for clip in seen.clips if clip.start_beats > transport.position + _LAG_BEATS)


def own_clips(take: Take, seen: TakeSeen) -> tuple[Span, ...]:
    """Once they are collected, no later clip in the range counts as this take's."""
    if take.clips is not None:
        return tuple(clip for clip in seen.clips if clip.ref in take.clips)
    clips = seen.clips if record_landed(take, seen) else ()
    return tuple(clip for clip in clips if clip.ref not in take.users_clips)


def range_covered(take: Take, seen: TakeSeen) -> bool:
    return covers(own_clips(take, seen), take.start, take.end)


def _has_stopped(take: Take, seen: TakeSeen) -> bool:
    return seen.transport.stops != take.stops


def _user_turned_record_off(take: Take, seen: TakeSeen) -> bool:
    """Record also goes off at our own stops, and may do so at the punch-out."""
    transport = seen.transport
    if transport.recording or take.stop_requested or transport.stop_pending:
        return False
    recorded_to = seen.clips[-1].end_beats if seen.clips else transport.position
    return record_landed(take, seen) and recorded_to < take.end - _LAG_BEATS


def no_longer_ours(take: Take, look: Look) -> bool:
    return why_not_ours(take, look.seen) is not None


def range_filled(take: Take, look: Look) -> bool:
    return bool(users_clips(take, look.seen))


def ours_to_stop(take: Take, unload: Unload[TakeSeen]) -> bool:
    seen = unload.seen
    return seen is not None and take.recording_requested and not why_not_ours(take, seen)


# Setting up


def next_setup_write(take: Take, transport: Transport) -> dict[str, float]:
    """The start marker goes last: it cannot pass the song's end, which the brace moves."""
    if move := controls.next_brace_move(transport, take.wanted):
        return dict([move])
    misplaced = controls.differing(transport.setup, take.wanted, ("start_marker",))
    return dict.fromkeys(misplaced, take.start)


def more_to_set_up(take: Take, look: Look) -> bool:
    """The last write has read back, and there is a next one that gets further."""
    transport = look.seen.transport
    write = next_setup_write(take, transport)
    advances = any(getattr(take.setup, name) != value for name, value in write.items())
    return advances and not controls.differing(transport.setup, take.setup)


def set_up(take: Take, look: Look) -> bool:
    return not controls.differing(look.seen.transport.setup, take.wanted)


# Starting


def rolling(_: Take, look: Look) -> bool:
    transport = look.seen.transport
    return transport.counting_in or (transport.record and transport.playing)


def record_came_on(take: Take, look: Look) -> bool:
    return look.seen.transport.record and not take.record_landed


def waits_for_play(take: Take, look: Look) -> bool:
    """Record usually starts playback by itself, and a second start could restart it."""
    return look.seen.transport.record and not take.play_requested and _a_moment_passed(look)


def _a_moment_passed(look: Look) -> bool:
    return look.waited >= _MOMENT_SECONDS and look.ticks >= _MOMENT_TICKS


# Recording


def passed_the_end(take: Take, look: Look) -> bool:
    """A stopped playhead may have been put there by hand, so then the clips must show it."""
    transport = look.seen.transport
    if not transport.playing:
        return _has_stopped(take, look.seen) and range_covered(take, look.seen)
    past = transport.position >= take.end and not transport.counting_in
    return past and record_landed(take, look.seen)


def user_stopped(take: Take, look: Look) -> bool:
    transport = look.seen.transport
    had_started = take.recording_verified or _has_stopped(take, look.seen)
    withdrawn = take.record_landed and not transport.record
    return not transport.moving and (had_started or withdrawn)


def before_the_range(take: Take, look: Look) -> bool:
    transport = look.seen.transport
    early = transport.position < take.start - _EARLY_BEATS and not transport.counting_in
    return early and transport.playing and record_landed(take, look.seen)


def count_in_over(take: Take, look: Look) -> bool:
    return not take.past_count_in and not look.seen.transport.counting_in


def standing_still(take: Take, look: Look) -> bool:
    if look.seen.transport.counting_in:
        return is_overdue(look.waited - take.count_in_seconds, look.ticks)
    return look.seen.transport.standing_still


def advancing(_: Take, look: Look) -> bool:
    return not (look.seen.transport.standing_still or look.seen.transport.counting_in)


# Stopping


def unanswered(take: Take, look: Look) -> bool:
    """Timed from our request, so that repeating a cancel cannot put the verdict off."""
    return look.overdue or is_overdue(look.now - take.asked_at, look.ticks)


def nothing_in_flight(take: Take, look: Look) -> bool:
    """A stop that overtakes our own start would leave Live recording with nobody watching."""
    if take.awaiting is None or unanswered(take, look):
        return True
    if take.awaiting == "record":
        return record_landed(take, look.seen)
    return look.seen.transport.moving or _has_stopped(take, look.seen)


def stop_needed(take: Take, seen: TakeSeen) -> bool:
    """A stop that lands on a stopped transport resets the playhead, so a second joins the first."""
    return our_playback(take, seen) and not seen.transport.stop_pending


def stop_owed(take: Take, look: Look) -> bool:
    """Playback began before our record-off landed, or the stop that we joined came to nothing."""
    return not take.stop_sent and stop_needed(take, look.seen)


def stop_seen(take: Take, look: Look) -> bool:
    transport = look.seen.transport
    return not (transport.record or transport.counting_in or our_playback(take, look.seen))


def clips_settled(take: Take, look: Look) -> bool:
    """Live may list the new clip, or its final length, a little after the stop."""
    more_to_come = take.ending == "stopped" or (
        take.past_count_in and not own_clips(take, look.seen)
    )
    waited = unanswered(take, look) if more_to_come else _a_moment_passed(look)
    return waited or range_covered(take, look.seen)
