"""A hold from its press to its release."""

from collections.abc import Callable, Iterator
from typing import Any

from attrs import frozen

from .. import (
    Cancel,
    Confirmed,
    Effect,
    Machine,
    Observed,
    Performed,
    Row,
    Snapshot,
    Target,
    Unload,
    Unreadable,
    a_call_failed,
)
from ..live.observations import NOTHING_FIRED, Clip, Track, Transport
from ..live.receipts import HoldReceipt, HoldStatus


@frozen(kw_only=True)
class Hold:
    """`ending` is the status to give once the release call returns."""

    track: Target
    clip: Target
    mode: str
    duration: float
    pressed_at: float = 0.0
    press_returned: bool = False
    playback_observed: bool = False
    clip_deleted: bool = False
    release_attempts: int = 0
    released_at: float | None = None
    release_returned: bool = False
    ending: HoldStatus | None = None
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
Facts = dict[str, Any]


# Guards


def interruption(hold: Hold, seen: HoldSeen) -> str | None:
    transport, track, clip = seen.transport, seen.track, seen.clip
    if clip is None or track is None:
        return "clip_deleted" if clip is None else "clip_moved"
    others = {track.playing_slot_index, track.fired_slot_index} - {clip.slot, NOTHING_FIRED}
    reasons = {
        "clip_moved": clip.track != hold.track.ref,
        "playback_stopped": not transport.playing,
        "recording_started": transport.recording,
        "track_armed": track.armed is not False,
        "track_frozen": track.frozen is not False,
        "launch_mode_changed": clip.launch_mode.name != hold.mode,
        "track_taken_over": bool(others),
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def interrupted(hold: Hold, look: Look) -> bool:
    return interruption(hold, look.seen) is not None


def time_is_up(hold: Hold, look: Look) -> bool:
    return look.now >= hold.due


def first_seen_playing(hold: Hold, look: Look) -> bool:
    return not hold.playback_observed and _is_playing(look)


def _is_playing(look: Look) -> bool:
    return bool(look.seen.clip and look.seen.clip.is_playing)


def first_seen_deleted(hold: Hold, look: Look) -> bool:
    return look.seen.clip is None and not hold.clip_deleted


def nothing_left_to_release(hold: Hold, performed: Performed) -> bool:
    """No retry can reach a deleted clip, so a cancel must still free the track."""
    return hold.clip_deleted and hold.ending == "cancelled" and bool(performed.errors)


def _ends_as(status: HoldStatus) -> Callable[[Hold, Performed], bool]:
    def guard(hold: Hold, _: Performed) -> bool:
        return hold.ending == status

    guard.__name__ = f"ends_as_{status}"
    return guard


def new_error(hold: Hold, unreadable: Unreadable) -> bool:
    return unreadable.error != hold.error


# Effects


def press(hold: Hold, _: Confirmed) -> Iterator[Effect]:
    yield Effect("press_clip", {"clip": hold.clip.ref})


def release(hold: Hold, _: object) -> Iterator[Effect]:
    yield Effect("release_clip", {"clip": hold.clip.ref})


# Facts


def _pressed(_: Hold, performed: Performed) -> Facts:
    return {"pressed_at": performed.now, "press_returned": True}


def _attempt(hold: Hold, ending: HoldStatus, reason: str | None) -> Facts:
    return {"ending": ending, "reason": reason, "release_attempts": hold.release_attempts + 1}


def _press_failed(hold: Hold, performed: Performed) -> Facts:
    failed = _attempt(hold, "failed", "press_raised")
    return {**failed, "pressed_at": performed.now, "error": performed.error}


def _interrupted(hold: Hold, look: Look) -> Facts:
    facts = _attempt(hold, "interrupted", interruption(hold, look.seen))
    return {**facts, "clip_deleted": look.seen.clip is None}


def _time_up(hold: Hold, look: Look) -> Facts:
    played = hold.playback_observed or _is_playing(look)
    return {**_attempt(hold, "complete", "duration_passed"), "playback_observed": played}


def _lost_sight(hold: Hold, unreadable: Unreadable) -> Facts:
    return {**_attempt(hold, "interrupted", "live_unreadable"), "error": unreadable.error}


def _released(_: Hold, performed: Performed) -> Facts:
    return {"released_at": performed.now, "release_returned": True}


def _release_failed(hold: Hold, performed: Performed) -> Facts:
    return {"cleanup_errors": (*hold.cleanup_errors, *performed.errors)[-8:]}


def _unproven(hold: Hold, performed: Performed) -> Facts:
    unproven = {"reason": "clip_deleted_release_unproven", "released_at": performed.now}
    return {**_release_failed(hold, performed), **unproven}


_RELEASE: dict[str, Any] = {"target": "releasing", "do": release, "cleanup": True}

# fmt: off
HOLD = Machine("hold", Hold, [
    Row("idle", Confirmed, "press_requested", "pressing", do=press),
    # A press that raised may have taken effect all the same.
    Row("pressing", Performed, "press_raised", when=a_call_failed, **_RELEASE, facts=_press_failed),
    Row("pressing", Performed, "pressed", "active", facts=_pressed),

    Row("active", Observed, "interrupted", when=interrupted, **_RELEASE, facts=_interrupted),
    Row("active", Observed, "time_up", when=time_is_up, **_RELEASE, facts=_time_up),
    Row("active", Observed, "playback_seen", when=first_seen_playing,
        facts=lambda *_: {"playback_observed": True}),
    Row("active", Unreadable, "lost_sight", **_RELEASE, facts=_lost_sight),
    Row(("active", "cleanup_failed"), Unload, "unloading", **_RELEASE,
        facts=lambda hold, _: _attempt(hold, "interrupted", "script_unloaded")),
    Row(("active", "cleanup_failed"), Cancel, "cancel_requested", **_RELEASE,
        facts=lambda hold, _: _attempt(hold, "cancelled", "cancelled")),

    Row("releasing", Performed, "release_unproven", "cancelled", when=nothing_left_to_release,
        facts=_unproven),
    Row("releasing", Performed, "release_raised", "cleanup_failed", when=a_call_failed,
        facts=_release_failed),
    *(Row("releasing", Performed, f"released_{status}", status, when=_ends_as(status),
          facts=_released) for status in ("complete", "cancelled", "failed")),
    Row("releasing", Performed, "released_interrupted", "interrupted", facts=_released),

    Row("cleanup_failed", Observed, "clip_deleted", when=first_seen_deleted,
        facts=lambda *_: {"clip_deleted": True}),
    Row("cleanup_failed", Unreadable, "read_raised", when=new_error,
        facts=lambda _, unreadable: {"error": unreadable.error}),
], ended=("complete", "interrupted", "cancelled", "failed"))
# fmt: on

_STATUS: dict[str, Any] = dict.fromkeys(("idle", "pressing", "releasing"), "active")


def report(now: Snapshot[Hold, HoldSeen]) -> HoldReceipt:
    hold, seen = now.data, now.seen
    track, clip = (seen.track, seen.clip) if seen else (None, None)
    until = now.now if hold.released_at is None else hold.released_at
    return HoldReceipt(
        hold_id=now.id,
        track_id=track.id if track else None,
        clip_id=clip.id if clip else None,
        name=hold.clip.name,
        status=_STATUS.get(now.phase, now.phase),
        outcome=now.outcome,
        reason=hold.reason,
        mode=hold.mode,
        duration_seconds=hold.duration,
        elapsed_seconds=round(until - hold.pressed_at, 6),
        press_call_returned=hold.press_returned,
        release_requested=hold.release_attempts > 0,
        release_call_returned=hold.release_returned,
        release_attempts=hold.release_attempts,
        release_late_seconds=round(max(until - hold.due, 0.0), 6)
        if hold.release_returned
        else None,
        is_playing=clip.is_playing if clip else None,
        is_triggered=clip.is_triggered if clip else None,
        playback_observed=hold.playback_observed,
        error=hold.error,
        cleanup_errors=hold.cleanup_errors,
    )
