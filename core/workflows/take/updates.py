"""How each event of its table updates what a take knows."""

from collections.abc import Callable
from typing import Any

from attrs import evolve

from ... import Cancel, Confirmed, Facts, Performed, Unload, Unreadable
from ...live import controls
from ...live.limits import MAX_CLEANUP_ERRORS
from . import conditions as ask
from . import course, overwrites, setup
from .state import Ending, Look, Take, TakeSeen

# Link's wait begins only once our request has landed.
_LINK_MARGIN_SECONDS = 0.25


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
    marked = evolve(take.setup, start_marker=take.play_from)
    return {"playhead": look.seen.transport.position, "setup": marked}


def _start_requested(take: Take, look: Look) -> Facts:
    wait = take.link_wait_seconds
    held = look.now + wait + _LINK_MARGIN_SECONDS if wait else 0.0
    return {"asked_at": look.now, "link_holds_until": held}


def record_requested(take: Take, look: Look) -> Facts:
    transport = look.seen.transport
    counts = {name: getattr(transport, name) for name in ("stops", "record_starts", "rewinds")}
    return {
        "recording_requested": True,
        "awaiting": "record",
        **_start_requested(take, look),
        **counts,
    }


def play_requested(take: Take, look: Look) -> Facts:
    return {"play_requested": True, "awaiting": "play", **_start_requested(take, look)}


def started(take: Take, look: Look) -> Facts:
    seen = {"record_landed": True, "recording_verified": True, "awaiting": None, "reason": None}
    clip = clip_began(take, look) if ask.clip_began(take, look) else {}
    return seen | clip | {"past_count_in": not look.seen.transport.counting_in}


def start_raised(take: Take, performed: Performed) -> Facts:
    failed = {"ending": "start_failed", "reason": "write_failed", "error": performed.error}
    if any(call.attempted for call in performed.calls):
        return failed
    # A request that was never sent cannot land, so whatever starts later is not ours.
    return {**failed, "awaiting": None, "recording_requested": take.record_landed}


def setup_unseen(_: Take, look: Look) -> Facts:
    return {"ending": "start_failed", "reason": "setup_not_read_back", "error": look.seen.unread}


def clip_began(take: Take, look: Look) -> Facts:
    return {"clips_begun": tuple(clip.ref for clip in ask.own_clips(take, look.seen))}


def range_filled(take: Take, look: Look) -> Facts:
    theirs = course.in_the_way(take, look.seen)
    return {
        "ending": "interrupted" if take.recording_verified else "start_failed",
        "reason": "range_occupied",
        "users_clips": tuple(clip.ref for clip in theirs),
    }


def set_unreadable(_: Take, look: Look) -> Facts:
    return {"ending": "interrupted", "reason": "live_unreadable", "error": look.seen.unread}


def cancelled(*_: object) -> Facts:
    why = {"ending": "cancelled", "reason": "cancelled"}
    return {"cancel_requested": True, "withdrawals": 0, **why}


def cancel_joined(take: Take, _: Cancel) -> Facts:
    """A record-off that raised is not worth waiting for, so the cancel sends another."""
    again = {"withdrawals": 0} if take.withdrawal_raised else {}
    return {"cancel_requested": True, **again}


def _jumps(take: Take, look: Look) -> Facts:
    """A jump can do no harm once record is off, so the first sight of that settles it."""
    settled = take.jumped is not None and not look.seen.transport.record
    return {} if settled else {"jumped": course.may_have_jumped(take, look.seen)}


def stopping(take: Take, look: Look) -> Facts:
    return {
        "awaiting": None,
        "asked_at": look.now,
        "record_landed": ask.record_landed(take, look.seen),
        "stop_requested": True,
        **_jumps(take, look),
        "owns_playback": ask.our_playback(take, look.seen) or ask.held_by_link(take, look),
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
    return _found(take, look.seen)


def _last_known(take: Take) -> Facts:
    return {"clips": take.clips_begun}


def _found(take: Take, seen: TakeSeen) -> Facts:
    clips, notes = ask.own_clips(take, seen), dict[str, int]()
    for track in take.track_refs:
        refs = [clip.ref for clip in seen.on_track(take, track, clips)]
        if refs and all(ref in seen.note_counts for ref in refs):
            notes[track] = sum(seen.note_counts[ref] for ref in refs)
    return {
        "clips": tuple(clip.ref for clip in clips),
        "range_covered": ask.range_covered(take, seen),
        "overwritten": overwrites.overwritten(take, seen),
        "notes_recorded": notes,
        "lanes": seen.lanes or (),
    }


def unloaded(take: Take, unload: Unload[TakeSeen]) -> Facts:
    found = _found(take, unload.seen) if unload.seen else _last_known(take)
    return {"reason": "script_unloaded", **found}


def lost(take: Take, look: Look) -> Facts:
    return {"reason": ask.why_not_ours(take, look.seen)} | collected(take, look)


def disowned(take: Take, look: Look) -> Facts:
    if take.disowned:
        return {}
    return {
        "disowned": True,
        "reason": ask.why_not_ours(take, look.seen),
        "record_landed": ask.record_landed(take, look.seen),
        "awaiting": None,
    }


def record_went_off(take: Take, look: Look) -> Facts:
    return (
        disowned(take, look) | _jumps(take, look) | {"record_seen_off": True, "asked_at": look.now}
    )


def _withdrawal_counted(take: Take, input: Look | Unreadable) -> Facts:
    return {"withdrawals": take.withdrawals + 1, "asked_at": input.now}


def record_off_sent(take: Take, look: Look) -> Facts:
    return _withdrawal_counted(take, look) | _jumps(take, look)


def withdrawing(take: Take, look: Look) -> Facts:
    return disowned(take, look) | record_off_sent(take, look)


def withdrawing_blind(take: Take, blind: Unreadable) -> Facts:
    why = {} if take.disowned else {"disowned": True, "reason": "live_unreadable"}
    return why | {"error": blind.error, "awaiting": None} | _withdrawal_counted(take, blind)


def withdrawal_sent(take: Take, performed: Performed) -> Facts:
    return stop_errors(take, performed) | {"withdrawal_raised": bool(performed.errors)}


def withdrawn(take: Take, look: Look) -> Facts:
    return collected(evolve(take, record_landed=True), look) | {"record_seen_off": True}


def withdrawal_failed(take: Take, _: Look | Unreadable) -> Facts:
    return _cleanup_errors(take, "Record was not seen off in time.")


def lost_sight(take: Take, unreadable: Unreadable) -> Facts:
    return {"reason": "live_unreadable", "error": unreadable.error, **_last_known(take)}
