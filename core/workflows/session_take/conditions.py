"""When a Session take must end, whether the slot is still its own, and how it ended."""

from ... import Unreadable, is_overdue
from ...live.properties import same
from .state import Ending, Look, SessionTake

# A launch reads back within a few ticks. After this many it is not coming.
_LANDING_TICKS = 10
# In a longer gap between ticks, a person could have launched the slot themselves.
_UNWATCHED_SECONDS = 0.25
_TICK_SECONDS = 0.01
# One failed read is no reason to end a performance.
_BLIND_TICKS = 2


def stopped_since(take: SessionTake, look: Look) -> bool:
    transport = look.seen.transport
    return transport.stops != take.stops or not transport.moving


def restarted_playback(take: SessionTake, look: Look) -> bool:
    """Our launch undid a stop. One that is only inferred is no ground to stop the music."""
    seen_outright = look.seen.transport.plain_stops != take.plain_stops
    watched = look.stall < _UNWATCHED_SECONDS
    return seen_outright and watched and _landed_after_a_stop(take, look)


def _landed_after_a_stop(take: SessionTake, look: Look) -> bool:
    """A stall holds our launch back too, so after one it is ours if it has only just landed."""
    launched = look.seen.queued or look.seen.recording
    fresh = look.stall < _UNWATCHED_SECONDS or look.seen.transport.just_started
    return launched and fresh and not take.landed and stopped_since(take, look)


def is_ours(take: SessionTake, look: Look) -> bool:
    """Our launch still waits or records. A stop drops it, so what follows one is someone else's."""
    seen = look.seen
    if stopped_since(take, look) and not (take.stop_sent or _landed_after_a_stop(take, look)):
        return False
    if take.clip is None:
        return seen.queued or seen.recording
    return seen.recording and seen.slot is not None and seen.slot.ref == take.clip


def interruption(take: SessionTake, look: Look) -> str | None:
    seen, transport, track = look.seen, look.seen.transport, look.seen.track
    if track is None or seen.slot is None:
        return "slot_deleted"
    waits = take.clip is None and not seen.filled
    reasons = {
        "playback_stopped": stopped_since(take, look),
        "track_disarmed": track.armed is False,
        "slot_filled": take.clip is None and seen.filled and seen.queued and not seen.recording,
        "recording_started": waits and (transport.record or transport.session_record),
        "overdub_possible": seen.overdub_possible,
        "playhead_stuck": transport.standing_still,
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def must_stop(take: SessionTake, look: Look) -> bool:
    """A stop would also drop another launch that waits, and that will end the recording anyway."""
    track = look.seen.track
    gives_way = track is not None and track.waits_to_launch and not look.seen.queued
    wanted = take.ending is not None or interruption(take, look) is not None
    return wanted and is_ours(take, look) and not gives_way


def is_over(take: SessionTake, look: Look) -> bool:
    if is_ours(take, look):
        # A launch of the same slot, just after ours, records with no end.
        late = (look.seen.least_beats - 2 * take.beats) * 60 / look.seen.tempo - look.stall
        return is_overdue(late, look.ticks)
    if take.landed or look.seen.slot is None:
        return True
    called_off = take.ending or look.seen.filled or interruption(take, look)
    return look.ticks >= _LANDING_TICKS if called_off else look.overdue


def had_time(take: SessionTake, look: Look) -> bool:
    """Whether the whole length can have passed. A clip that was cut short may still show it."""
    return look.seen.most_beats >= take.beats - 0.05


def ends_in_overdub(take: SessionTake, look: Look) -> bool:
    """Live may stay in Session Record after a whole take. Off, it would end others' takes too."""
    seen = look.seen
    whole = seen.filled and not seen.recording and had_time(take, look)
    left_on = seen.transport.session_record and not seen.others_record
    return whole and left_on and is_over(take, look)


def overdub_seconds(take: SessionTake, look: Look) -> float:
    """The longest that the clip can have played on past its end. Only MIDI is overdubbed."""
    seen = look.seen
    if seen.track is None or seen.track.type != "midi":
        return 0.0
    return round(max((seen.most_beats - take.beats) * 60 / seen.tempo, _TICK_SECONDS), 2)


def is_clean(take: SessionTake) -> bool:
    overdubbed = take.session_record_left_on or take.overdub_seconds > _UNWATCHED_SECONDS
    return take.ending == "complete" and not overdubbed


def verdict(take: SessionTake, look: Look) -> tuple[Ending, str | None]:
    slot, reason = look.seen.slot, interruption(take, look)
    if take.ending:
        return take.ending, take.reason
    if slot is None or reason not in (None, "overdub_possible"):
        return "interrupted", reason
    if take.clip is None:
        if slot.has_clip:
            return "interrupted", "not_seen_recording" if had_time(take, look) else "slot_filled"
        return ("interrupted", "launch_replaced") if take.landed else ("failed", "never_started")
    if slot.ref != take.clip:
        return "interrupted", "clip_removed"
    if slot.is_recording:
        return "interrupted", "ran_over"
    # An unwarped audio clip has no length in beats.
    long_enough = slot.length_beats is None or same(slot.length_beats, take.beats)
    if long_enough and slot.is_playing and had_time(take, look):
        return "complete", None
    return "interrupted", "ended_early" if slot.is_playing else "track_taken_over"


def first_seen_queued(take: SessionTake, look: Look) -> bool:
    return not take.landed and is_ours(take, look) and not look.seen.recording


def first_seen_recording(take: SessionTake, look: Look) -> bool:
    return take.clip is None and is_ours(take, look) and look.seen.recording


def must_stop_blind(take: SessionTake, unreadable: Unreadable) -> bool:
    """What cannot be read could be a clip that Live is overdubbing."""
    return take.ending is not None or unreadable.ticks >= _BLIND_TICKS


def session_record_settled(_: SessionTake, look: Look) -> bool:
    return look.overdue or not look.seen.transport.session_record
