"""A take from its confirmation to its end: set up, record, stop, and see what was made."""

from collections.abc import Callable, Iterator
from typing import Any, get_args

from attrs import evolve

from .. import (
    Cancel,
    Confirmed,
    Effect,
    Machine,
    Observed,
    Performed,
    Row,
    Unload,
    Unreadable,
    a_call_failed,
    overdue,
)
from ..live import controls
from . import take_conditions as ask
from .take_conditions import Ending, Look, Take, TakeSeen

Facts = dict[str, Any]

_ERRORS_KEPT = 8


# Effects


def set_switches(take: Take, _: Confirmed) -> Iterator[Effect]:
    for name in controls.differing(take.setup, take.wanted, controls.SWITCHES):
        yield controls.set_control(name, getattr(take.wanted, name))


def write_setup(take: Take, look: Look) -> Iterator[Effect]:
    for name, value in ask.next_setup_write(take, look.seen.transport).items():
        yield controls.set_control(name, value)


def record(*_: object) -> Iterator[Effect]:
    yield Effect("set_record", {"on": True})


def play(*_: object) -> Iterator[Effect]:
    yield Effect("start_playing")


def stop_playback(_: Take, look: Look) -> Iterator[Effect]:
    return controls.stop_playback(look.seen.transport)


def stop(take: Take, input: Look | Unload[TakeSeen]) -> Iterator[Effect]:
    seen = input.seen
    assert seen, "no stop is sent blind"
    if ask.stop_needed(take, seen):
        yield from controls.stop_playback(seen.transport)
    # A request that never read back may yet land, so it is withdrawn too.
    may_land = take.recording_requested and not ask.record_landed(take, seen)
    if seen.transport.recording or may_land:
        yield controls.RECORD_OFF


# Facts


def _note(**facts: Any) -> Callable[[Take, Any], Facts]:
    return lambda *_: facts


def _switches_set(take: Take, _: Confirmed) -> Facts:
    switches = {name: getattr(take.wanted, name) for name in controls.SWITCHES}
    return {"setup": evolve(take.setup, **switches)}


def _setup_written(take: Take, look: Look) -> Facts:
    return {"setup": evolve(take.setup, **ask.next_setup_write(take, look.seen.transport))}


def _record_requested(_: Take, look: Look) -> Facts:
    transport = look.seen.transport
    counts = {"stops": transport.stops, "record_starts": transport.record_starts}
    return {"recording_requested": True, "awaiting": "record", "asked_at": look.now, **counts}


def _play_requested(_: Take, look: Look) -> Facts:
    return {"play_requested": True, "awaiting": "play", "asked_at": look.now}


def _started(_: Take, look: Look) -> Facts:
    started = {"record_landed": True, "recording_verified": True, "awaiting": None, "reason": None}
    return {**started, "past_count_in": not look.seen.transport.counting_in}


def _start_raised(_: Take, performed: Performed) -> Facts:
    return {"ending": "start_failed", "reason": "write_failed", "error": performed.error}


def _range_filled(take: Take, look: Look) -> Facts:
    return {
        "ending": "interrupted" if take.recording_verified else "start_failed",
        "reason": "range_occupied",
        "users_clips": tuple(clip.ref for clip in ask.users_clips(take, look.seen)),
    }


def _stopping(take: Take, look: Look) -> Facts:
    return {
        "awaiting": None,
        "asked_at": look.now,
        "record_landed": ask.record_landed(take, look.seen),
        "stop_requested": True,
        "owns_playback": ask.our_playback(take, look.seen),
        "stop_sent": ask.stop_needed(take, look.seen),
    }


def _stopping_as(ending: Ending, reason: str) -> Callable[[Take, Look], Facts]:
    return lambda take, look: {**_stopping(take, look), "ending": ending, "reason": reason}


def _cleanup_errors(take: Take, *errors: str) -> Facts:
    return {"cleanup_errors": (*take.cleanup_errors, *errors)[-_ERRORS_KEPT:]}


def _stop_errors(take: Take, performed: Performed) -> Facts:
    return _cleanup_errors(take, *performed.errors)


def _stop_unseen(take: Take, _: Look) -> Facts:
    return _cleanup_errors(take, "No stop was seen in time.")


def _collected(take: Take, look: Look) -> Facts:
    refs = tuple(clip.ref for clip in ask.own_clips(take, look.seen))
    return {"clips": refs, "range_covered": ask.range_covered(take, look.seen)}


def _lost(take: Take, look: Look) -> Facts:
    landed = ask.record_landed(take, look.seen)
    return {"reason": ask.why_not_ours(take, look.seen), "record_landed": landed, "awaiting": None}


def _lost_sight(_: Take, unreadable: Unreadable) -> Facts:
    return {"reason": "live_unreadable", "error": unreadable.error}


# The table


def _ends_as(ending: Ending) -> Row:
    def clips_settled(take: Take, look: Look) -> bool:
        return take.ending == ending and ask.clips_settled(take, look)

    return Row("collecting", Observed, ending, ending, when=clips_settled, facts=_collected)


_STARTING = ("starting", "start_unverified")
ROLLING = ("recording", "not_advancing")
_REQUESTED = (*_STARTING, *ROLLING)
_UNDER_WAY = ("preparing", *_REQUESTED)
_OWNING = (*_UNDER_WAY, "calling_off", "stopping", "cleanup_failed")

# fmt: off
TAKE = Machine("take", Take, [
    Row("idle", Confirmed, "setup_requested", "setting_up", do=set_switches, facts=_switches_set),
    Row(("setting_up", "requesting"), Performed, "start_raised", "calling_off",
        when=a_call_failed, facts=_start_raised),
    Row("setting_up", Performed, "setup_sent", "preparing"),
    Row("requesting", Performed, "request_sent", "starting"),

    # Each look asks these first, so that no row below writes to a transport that is not ours.
    Row(("stopping", "cleanup_failed"), Observed, "stop_seen", "collecting", when=ask.stop_seen),
    Row(_OWNING, Observed, "ownership_lost", "ownership_lost",
        when=ask.no_longer_ours, facts=_lost),

    # What ends a take by itself.
    Row(_REQUESTED, Observed, "end_reached", "sending_stop", when=ask.passed_the_end,
        do=stop, cleanup=True, facts=_stopping_as("stopped", "end_reached")),
    Row(_REQUESTED, Observed, "user_stopped", "calling_off", when=ask.user_stopped,
        facts=_note(ending="interrupted", reason="user_stopped")),
    Row(_REQUESTED, Observed, "moved_before_range", "sending_stop", when=ask.before_the_range,
        do=stop, cleanup=True, facts=_stopping_as("interrupted", "moved_before_range")),
    Row(_UNDER_WAY, Observed, "range_filled", "calling_off",
        when=ask.range_filled, facts=_range_filled),

    # Setting up: one write at a time, each after the last has read back.
    Row("preparing", Observed, "setup_continued", "setting_up",
        when=ask.more_to_set_up, do=write_setup, facts=_setup_written),
    Row("preparing", Observed, "record_requested", "requesting",
        when=ask.set_up, do=record, facts=_record_requested),
    Row("preparing", Observed, "setup_unseen", "calling_off",
        when=overdue, facts=_note(ending="start_failed", reason="setup_not_read_back")),

    # Starting.
    Row(_STARTING, Observed, "start_seen", "recording", when=ask.rolling, facts=_started),
    Row("starting", Observed, "record_seen",
        when=ask.record_came_on, facts=_note(record_landed=True, awaiting=None)),
    Row("starting", Observed, "play_requested", "requesting",
        when=ask.waits_for_play, do=play, facts=_play_requested),
    Row("starting", Observed, "start_unseen", "start_unverified",
        when=overdue, facts=_note(awaiting=None, reason="no_start_seen")),

    # Recording.
    Row("recording", Observed, "count_in_ended",
        when=ask.count_in_over, facts=_note(past_count_in=True)),
    Row("recording", Observed, "stood_still", "not_advancing",
        when=ask.standing_still, facts=_note(reason="transport_not_advancing")),
    Row("not_advancing", Observed, "advanced", "recording",
        when=ask.advancing, facts=_note(reason=None)),

    # Calling off: the stop waits for any start of ours that is still on its way.
    Row((*_UNDER_WAY, "cleanup_failed"), Cancel, "cancel_requested", "calling_off",
        facts=_note(cancel_requested=True, ending="cancelled", reason="cancelled")),
    Row(("calling_off", "stopping", "collecting"), Cancel, "cancel_joined",
        facts=_note(cancel_requested=True)),
    Row("calling_off", Observed, "stop_requested", "sending_stop",
        when=ask.nothing_in_flight, do=stop, cleanup=True, facts=_stopping),

    # Stopping.
    Row("sending_stop", Performed, "stop_raised", "cleanup_failed",
        when=a_call_failed, facts=_stop_errors),
    Row("sending_stop", Performed, "stop_sent", "stopping"),
    Row("stopping", Observed, "late_stop_requested", "sending_stop",
        when=ask.stop_owed, do=stop_playback, cleanup=True, facts=_stopping),
    Row("stopping", Observed, "stop_unseen", "cleanup_failed",
        when=ask.unanswered, facts=_stop_unseen),
    *map(_ends_as, get_args(Ending)),

    # Live cannot be read, or the script is going away.
    Row((*_OWNING, "collecting"), Unreadable, "lost_sight", "ownership_lost",
        when=overdue, facts=_lost_sight),
    Row(_OWNING, Unload, "unloading", "unloading",
        when=ask.ours_to_stop, do=stop, cleanup=True, facts=_note(reason="script_unloaded")),
    Row((*_OWNING, "collecting"), Unload, "unloaded", "interrupted",
        facts=_note(reason="script_unloaded")),
    Row("unloading", Performed, "unloaded", "interrupted", facts=_stop_errors),
], ended=(*get_args(Ending), "ownership_lost"))
# fmt: on
