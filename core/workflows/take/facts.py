"""What a take learns from each event of its table."""

from collections.abc import Callable
from typing import Any

from attrs import evolve

from ... import Confirmed, Facts, Performed, Unreadable
from ...live import controls
from ...live.limits import MAX_CLEANUP_ERRORS
from . import conditions as ask
from . import setup
from .state import Ending, Look, Take


def note(**facts: Any) -> Callable[[Take, Any], Facts]:
    return lambda *_: facts


def switches_set(take: Take, _: Confirmed) -> Facts:
    switches = {name: getattr(take.wanted, name) for name in controls.SWITCHES}
    return {"setup": evolve(take.setup, **switches)}


def brace_moved(take: Take, look: Look) -> Facts:
    return {"setup": evolve(take.setup, **setup.next_brace_write(take, look))}


def playhead_aimed(take: Take, look: Look) -> Facts:
    return {"aimed": (setup.next_aim(take, look), look.seen.transport.position)}


def playhead_placed(take: Take, look: Look) -> Facts:
    marked = evolve(take.setup, start_marker=take.start)
    return {"playhead": look.seen.transport.position, "setup": marked}


def record_requested(_: Take, look: Look) -> Facts:
    transport = look.seen.transport
    counts = {name: getattr(transport, name) for name in ("stops", "record_starts", "rewinds")}
    return {"recording_requested": True, "awaiting": "record", "asked_at": look.now, **counts}


def play_requested(_: Take, look: Look) -> Facts:
    return {"play_requested": True, "awaiting": "play", "asked_at": look.now}


def started(take: Take, look: Look) -> Facts:
    seen = {"record_landed": True, "recording_verified": True, "awaiting": None, "reason": None}
    clip = clip_began(take, look) if ask.clip_began(take, look) else {}
    return {**seen, **clip, "past_count_in": not look.seen.transport.counting_in}


def start_raised(take: Take, performed: Performed) -> Facts:
    failed = {"ending": "start_failed", "reason": "write_failed", "error": performed.error}
    if any(call.attempted for call in performed.calls):
        return failed
    # A request that was never sent cannot land, so whatever starts later is not ours.
    return {**failed, "awaiting": None, "recording_requested": take.record_landed}


def setup_unseen(_: Take, look: Look) -> Facts:
    return {"ending": "start_failed", "reason": "setup_not_read_back", "error": look.seen.unread}


def clip_began(_: Take, look: Look) -> Facts:
    return {"growing": look.seen.clips[0].ref}


def range_filled(take: Take, look: Look) -> Facts:
    """Recording may have split the user's clip already, so any other could be a piece of it."""
    others = [clip for clip in look.seen.clips if clip.ref != take.growing]
    theirs = others if take.growing else ask.users_clips(take, look)
    return {
        "ending": "interrupted" if take.recording_verified else "start_failed",
        "reason": "range_occupied",
        "users_clips": tuple(clip.ref for clip in theirs),
    }


def stopping(take: Take, look: Look) -> Facts:
    return {
        "awaiting": None,
        "asked_at": look.now,
        "record_landed": ask.record_landed(take, look.seen),
        "stop_requested": True,
        "owns_playback": ask.our_playback(take, look.seen),
        "stop_sent": ask.stop_needed(take, look.seen),
    }


def stopping_as(ending: Ending, reason: str) -> Callable[[Take, Look], Facts]:
    return lambda take, look: {**stopping(take, look), "ending": ending, "reason": reason}


def _cleanup_errors(take: Take, *errors: str) -> Facts:
    return {"cleanup_errors": (*take.cleanup_errors, *errors)[-MAX_CLEANUP_ERRORS:]}


def stop_errors(take: Take, performed: Performed) -> Facts:
    return _cleanup_errors(take, *performed.errors)


def stop_unseen(take: Take, _: Look) -> Facts:
    return _cleanup_errors(take, "No stop was seen in time.")


def collected(take: Take, look: Look) -> Facts:
    refs = tuple(clip.ref for clip in ask.own_clips(take, look.seen))
    return {"clips": refs, "range_covered": ask.range_covered(take, look.seen)}


def disowned(take: Take, look: Look) -> Facts:
    landed = ask.record_landed(take, look.seen)
    return {"reason": ask.why_not_ours(take, look.seen), "record_landed": landed, "awaiting": None}


def lost(take: Take, look: Look) -> Facts:
    return disowned(take, look) | collected(take, look)


def withdrawn(take: Take, look: Look) -> Facts:
    return collected(evolve(take, record_landed=True), look)


def withdrawal_unseen(take: Take, look: Look) -> Facts:
    return withdrawn(take, look) | _cleanup_errors(take, "Record was not seen off in time.")


def lost_sight(take: Take, unreadable: Unreadable) -> Facts:
    clips = (take.growing,) if take.growing else ()
    return {"reason": "live_unreadable", "error": unreadable.error, "clips": clips}
