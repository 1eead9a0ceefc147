"""What a hold knows and sees, and the questions that its table asks about them."""

from typing import Literal

from attrs import frozen

from .. import Observed, Performed, Target, Unreadable
from ..live.observations import NOTHING_FIRED, Clip, Track, Transport

Ending = Literal["complete", "cancelled", "failed", "interrupted"]


@frozen(kw_only=True)
class Hold:
    track: Target
    clip: Target
    mode: str
    duration: float
    # The transport's count of stops, as it was at the press.
    stops: int = 0

    pressed_at: float = 0.0
    press_returned: bool = False
    playback_observed: bool = False
    clip_deleted: bool = False

    release_attempts: int = 0
    released_at: float | None = None
    release_returned: bool = False
    # The status to give once the release call returns.
    ending: Ending | None = None
    reason: str | None = None
    error: str | None = None
    cleanup_errors: tuple[str, ...] = ()

    @property
    def due(self) -> float:
        return self.pressed_at + self.duration


@frozen
class HoldSeen:
    """The track or the clip is None once it has been deleted."""

    transport: Transport
    track: Track | None
    clip: Clip | None


Look = Observed[HoldSeen]


# Holding


def interruption(hold: Hold, seen: HoldSeen) -> str | None:
    transport, track, clip = seen.transport, seen.track, seen.clip
    if clip is None:
        return "clip_deleted"
    if track is None or clip.track != track.ref:
        return "clip_moved"
    others = {track.playing_slot_index, track.fired_slot_index} - {clip.slot, NOTHING_FIRED}
    reasons = {
        "live_unreadable": track.unread,
        "playback_stopped": not transport.playing or transport.stops != hold.stops,
        "recording_started": transport.recording,
        "track_armed": track.armed,
        "track_frozen": track.frozen,
        "launch_mode_changed": clip.launch_mode.name != hold.mode,
        "track_taken_over": others,
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def interrupted(hold: Hold, look: Look) -> bool:
    return interruption(hold, look.seen) is not None


def time_is_up(hold: Hold, look: Look) -> bool:
    return look.now >= hold.due


def first_seen_playing(hold: Hold, look: Look) -> bool:
    clip = look.seen.clip
    return not hold.playback_observed and clip is not None and clip.is_playing


# Releasing


def nothing_left_to_release(hold: Hold, _: Performed) -> bool:
    """No retry can reach a deleted clip, so a cancel must still free the track."""
    return hold.clip_deleted and hold.ending == "cancelled"


def first_seen_deleted(hold: Hold, look: Look) -> bool:
    return look.seen.clip is None and not hold.clip_deleted


def first_error(hold: Hold, _: Unreadable) -> bool:
    return hold.error is None
