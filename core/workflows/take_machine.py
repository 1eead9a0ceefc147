"""A take from its confirmation to its end: set up, record, stop, and see what was made."""

from collections.abc import Callable, Iterator
from typing import Any

from attrs import evolve, field, frozen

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
    overdue,
)
from ..live import controls
from ..live.facts import covers
from ..live.observations import Setup, Span, Transport
from ..live.receipts import TakeReceipt, TakeStatus

# Record usually starts playback by itself; a second start could restart the count-in.
_SELF_START_SECONDS = 0.2
_SELF_START_TICKS = 5
_EARLY_BEATS = 0.01


@frozen
class Surroundings:
    """Digests of what must stay the same for the transport to be ours."""

    topology: str = ""
    arms: str = ""
    session: str = ""
    routing: str = ""


@frozen(kw_only=True)
class Take:
    """`setup` is what we have asked of the controls so far, on the way to `wanted`.

    `awaiting` is a record or play request that has not read back. `ending` is the status to give
    once the stop is seen.
    """

    track: Target
    start: float
    end: float
    setup: Setup
    wanted: Setup
    surroundings: Surroundings = Surroundings()
    stops: int = 0
    record_starts: int = 0
    awaiting: str | None = None
    recording_requested: bool = False
    play_requested: bool = False
    recording_verified: bool = False
    owns_playback: bool = False
    playback_seen: bool = False
    cancel_requested: bool = False
    stop_attempts: int = 0
    stop_sent: bool = False
    ending: TakeStatus | None = None
    reason: str | None = None
    error: str | None = None
    cleanup_errors: tuple[str, ...] = ()
    range_covered: bool = False


@frozen
class TakeSeen:
    """`clips` are those in the take's range, which was empty when it began."""

    transport: Transport
    surroundings: Surroundings = Surroundings()
    clips: tuple[Span, ...] = ()
    track_id: str | None = field(default=None, kw_only=True)


Look = Observed[TakeSeen]
Facts = dict[str, Any]


# Guards


def why_not_ours(take: Take, seen: TakeSeen) -> str | None:
    now, transport = seen.surroundings, seen.transport
    for part in ("topology", "arms", "session", "routing") if now != take.surroundings else ():
        if getattr(now, part) != getattr(take.surroundings, part):
            return f"{part}_changed"
    if transport.session_record:
        return "session_record_started"
    if not take.recording_requested:
        return "user_started_transport" if transport.moving or transport.record else None
    if controls.differing(transport.setup, take.setup, (*controls.SWITCHES, *controls.BRACE)):
        return "punch_controls_changed"
    if transport.moving and transport.stops != take.stops:
        return "user_restarted_transport"
    plays_on = transport.playing and transport.position < take.end and not transport.stop_pending
    if plays_on and not take.stop_attempts and _landed(take, seen) and not transport.recording:
        return "user_turned_record_off"
    return None


def _landed(take: Take, seen: TakeSeen) -> bool:
    """Whether our record request has taken effect, even if a stall hid it."""
    noticed = seen.transport.recording or seen.transport.record_starts != take.record_starts
    return take.owns_playback or (take.recording_requested and noticed)


def no_longer_ours(take: Take, look: Look) -> bool:
    return why_not_ours(take, look.seen) is not None


def _next_setup_write(take: Take, transport: Transport) -> tuple[str, float] | None:
    if move := controls.next_brace_move(transport, take.wanted):
        return move
    wrong = controls.differing(transport.setup, take.wanted, ("start_marker",))
    return ("start_marker", take.start) if wrong else None


def more_to_set_up(take: Take, look: Look) -> bool:
    """The last write has read back, and there is a next one that gets further."""
    transport = look.seen.transport
    write = _next_setup_write(take, transport)
    advances = write is not None and write[1] != getattr(take.setup, write[0])
    return advances and not controls.differing(transport.setup, take.setup)


def range_filled(_: Take, look: Look) -> bool:
    return bool(look.seen.clips)


def set_up(take: Take, look: Look) -> bool:
    return not controls.differing(look.seen.transport.setup, take.wanted)


def passed_the_end(take: Take, look: Look) -> bool:
    transport = look.seen.transport
    has_played = transport.playing or transport.stops != take.stops
    past = transport.position >= take.end and not transport.counting_in
    return past and has_played and _landed(take, look.seen)


def user_stopped(take: Take, look: Look) -> bool:
    transport = look.seen.transport
    withdrawn = _landed(take, look.seen) and not transport.record
    had_started = take.recording_verified or transport.stops != take.stops
    return not transport.moving and (withdrawn or had_started)


def before_the_range(take: Take, look: Look) -> bool:
    transport = look.seen.transport
    rolling = transport.playing and not transport.counting_in
    return rolling and transport.position < take.start - _EARLY_BEATS


def rolling(_: Take, look: Look) -> bool:
    transport = look.seen.transport
    return transport.counting_in or (transport.record and transport.playing)


def record_came_on(take: Take, look: Look) -> bool:
    return look.seen.transport.record and not take.owns_playback


def waits_for_play(take: Take, look: Look) -> bool:
    waited = look.waited >= _SELF_START_SECONDS and look.ticks >= _SELF_START_TICKS
    return waited and look.seen.transport.record and not take.play_requested


def count_in_over(take: Take, look: Look) -> bool:
    return not take.playback_seen and not look.seen.transport.counting_in


def standing_still(_: Take, look: Look) -> bool:
    return look.seen.transport.standing_still


def advancing(_: Take, look: Look) -> bool:
    return not look.seen.transport.standing_still


def nothing_in_flight(take: Take, look: Look) -> bool:
    """A stop that overtakes our own start would leave Live recording with nobody watching."""
    transport = look.seen.transport
    if take.awaiting == "record":
        return _landed(take, look.seen) or look.overdue
    if take.awaiting == "play":
        return transport.moving or transport.stops != take.stops or look.overdue
    return True


def stop_seen(take: Take, look: Look) -> bool:
    transport = look.seen.transport
    return not (transport.record or transport.counting_in or _our_playback(take, look.seen))


def _our_playback(take: Take, seen: TakeSeen) -> bool:
    return seen.transport.playing and _landed(take, seen) and take.reason != "user_stopped"


def stop_owed(take: Take, look: Look) -> bool:
    """Playback began, or another stop ran out, after we had sent ours."""
    return not take.stop_sent and bool(list(_stop_playback(take, look.seen)))


def _ends_as(status: TakeStatus) -> Callable[[Take, Look], bool]:
    def guard(take: Take, look: Look) -> bool:
        # Live may list the new clip, or its final length, a little after the stop.
        clips = look.seen.clips
        whole = covers(clips, take.start, take.end)
        enough = whole if status == "stopped" else bool(clips) or not take.playback_seen
        return take.ending == status and (enough or look.overdue)

    guard.__name__ = f"clips_seen_and_{status}"
    return guard


def ours_to_stop(take: Take, unload: Unload[TakeSeen]) -> bool:
    seen = unload.seen
    return seen is not None and take.recording_requested and not why_not_ours(take, seen)


# Effects


def set_switches(take: Take, _: Confirmed) -> Iterator[Effect]:
    for name in controls.differing(take.setup, take.wanted, controls.SWITCHES):
        yield controls.set_control(name, getattr(take.wanted, name))


def write_setup(take: Take, look: Look) -> Iterator[Effect]:
    if write := _next_setup_write(take, look.seen.transport):
        yield controls.set_control(*write)


def record(*_: object) -> Iterator[Effect]:
    yield Effect("set_record", {"on": True})


def play(*_: object) -> Iterator[Effect]:
    yield Effect("start_playing")


def _stop_playback(take: Take, seen: TakeSeen) -> Iterator[Effect]:
    if _our_playback(take, seen) or (seen.transport.counting_in and take.recording_requested):
        yield from controls.stop_playback(seen.transport)


def stop_playback(take: Take, look: Look) -> Iterator[Effect]:
    return _stop_playback(take, look.seen)


def stop(take: Take, input: Look | Unload[TakeSeen]) -> Iterator[Effect]:
    assert input.seen, "no stop is sent blind"
    yield from _stop_playback(take, input.seen)
    still_stands = take.recording_requested and not _landed(take, input.seen)
    if input.seen.transport.recording or still_stands:
        yield controls.RECORD_OFF


# Facts


def _note(**facts: Any) -> Callable[[Take, Any], Facts]:
    return lambda *_: facts


def _switches_set(take: Take, _: Confirmed) -> Facts:
    switches = {name: getattr(take.wanted, name) for name in controls.SWITCHES}
    return {"setup": evolve(take.setup, **switches)}


def _setup_written(take: Take, look: Look) -> Facts:
    write = _next_setup_write(take, look.seen.transport)
    return {"setup": evolve(take.setup, **dict([write] if write else []))}


def _record_requested(_: Take, look: Look) -> Facts:
    transport = look.seen.transport
    counts = {"stops": transport.stops, "record_starts": transport.record_starts}
    return {"recording_requested": True, "awaiting": "record", **counts}


def _started(_: Take, look: Look) -> Facts:
    started = {"recording_verified": True, "owns_playback": True, "awaiting": None, "reason": None}
    return {**started, "playback_seen": not look.seen.transport.counting_in}


def _start_failed(_: Take, performed: Performed) -> Facts:
    return {"ending": "start_failed", "reason": "write_failed", "error": performed.error}


def _stopping(**facts: Any) -> Callable[[Take, Look], Facts]:
    def stopping(take: Take, look: Look) -> Facts:
        sends_stop = bool(list(_stop_playback(take, look.seen)))
        attempt = {"stop_attempts": take.stop_attempts + 1, "stop_sent": sends_stop}
        return {**attempt, "owns_playback": _landed(take, look.seen), "awaiting": None, **facts}

    return stopping


def _cleanup_errors(take: Take, performed: Performed) -> Facts:
    return {"cleanup_errors": (*take.cleanup_errors, *performed.errors)[-8:]}


def _stop_unseen(take: Take, _: Look) -> Facts:
    return {"cleanup_errors": (*take.cleanup_errors, "No stop was seen in time.")[-8:]}


def _coverage(take: Take, look: Look) -> Facts:
    return {"range_covered": covers(look.seen.clips, take.start, take.end)}


def _lost(take: Take, look: Look) -> Facts:
    return {"reason": why_not_ours(take, look.seen)}


def _lost_sight(_: Take, unreadable: Unreadable) -> Facts:
    return {"reason": "live_unreadable", "error": unreadable.error}


_STARTING = ("starting", "start_unverified")
_ROLLING = ("recording", "not_advancing")
_OWNING = ("preparing", *_STARTING, *_ROLLING, "calling_off", "stopping", "cleanup_failed")
_WAITING = (*_OWNING, "collecting")
_STOP: dict[str, Any] = {"target": "sending_stop", "do": stop, "cleanup": True}

# fmt: off
TAKE = Machine("take", Take, [
    Row("idle", Confirmed, "setup_requested", "setting_up", do=set_switches, facts=_switches_set),
    Row(("setting_up", "requesting"), Performed, "start_raised", "calling_off",
        when=a_call_failed, facts=_start_failed),
    Row("setting_up", Performed, "setup_sent", "preparing"),
    Row("requesting", Performed, "request_sent", "starting"),

    Row(("stopping", "cleanup_failed"), Observed, "stop_seen", "collecting", when=stop_seen),
    Row(_OWNING, Observed, "ownership_lost", "ownership_lost", when=no_longer_ours, facts=_lost),

    Row("preparing", Observed, "range_filled", "calling_off", when=range_filled,
        facts=_note(ending="start_failed", reason="range_occupied")),
    Row("preparing", Observed, "setup_continued", "setting_up", when=more_to_set_up,
        do=write_setup, facts=_setup_written),
    Row("preparing", Observed, "record_requested", "requesting", when=set_up,
        do=record, facts=_record_requested),
    Row("preparing", Observed, "setup_unseen", "calling_off", when=overdue,
        facts=_note(ending="start_failed", reason="setup_not_read_back")),

    Row((*_STARTING, *_ROLLING), Observed, "end_reached", when=passed_the_end, **_STOP,
        facts=_stopping(ending="stopped", reason="end_reached")),
    Row((*_STARTING, *_ROLLING), Observed, "user_stopped", when=user_stopped, **_STOP,
        facts=_stopping(ending="interrupted", reason="user_stopped")),
    Row(_STARTING, Observed, "start_seen", "recording", when=rolling, facts=_started),
    Row(_STARTING, Observed, "record_seen", when=record_came_on,
        facts=_note(owns_playback=True, awaiting=None)),
    Row("starting", Observed, "play_requested", "requesting", when=waits_for_play,
        do=play, facts=_note(play_requested=True, awaiting="play")),
    Row("starting", Observed, "start_unseen", "start_unverified", when=overdue,
        facts=_note(awaiting=None, reason="no_start_seen")),

    Row(_ROLLING, Observed, "moved_before_range", when=before_the_range, **_STOP,
        facts=_stopping(ending="interrupted", reason="moved_before_range")),
    Row("recording", Observed, "count_in_ended", when=count_in_over,
        facts=_note(playback_seen=True)),
    Row("recording", Observed, "stood_still", "not_advancing", when=standing_still,
        facts=_note(reason="transport_not_advancing")),
    Row("not_advancing", Observed, "advanced", "recording", when=advancing,
        facts=_note(reason=None)),

    Row(("preparing", *_STARTING, *_ROLLING, "cleanup_failed"), Cancel, "cancel_requested",
        "calling_off", facts=_note(cancel_requested=True, ending="cancelled", reason="cancelled")),
    Row(("calling_off", "stopping", "collecting"), Cancel, "cancel_joined",
        facts=_note(cancel_requested=True)),
    Row("calling_off", Observed, "stop_requested", when=nothing_in_flight, **_STOP,
        facts=_stopping()),

    Row("sending_stop", Performed, "stop_raised", "cleanup_failed", when=a_call_failed,
        facts=_cleanup_errors),
    Row("sending_stop", Performed, "stop_sent", "stopping"),
    Row("stopping", Observed, "late_stop_requested", "sending_stop", when=stop_owed,
        do=stop_playback, cleanup=True, facts=_note(stop_sent=True)),
    Row("stopping", Observed, "stop_unseen", "cleanup_failed", when=overdue, facts=_stop_unseen),

    *(Row("collecting", Observed, status, status, when=_ends_as(status), facts=_coverage)
      for status in ("stopped", "cancelled", "interrupted", "start_failed")),

    Row(_WAITING, Unreadable, "lost_sight", "ownership_lost", when=overdue, facts=_lost_sight),
    Row(_OWNING, Unload, "unloading", "unloading", when=ours_to_stop, do=stop, cleanup=True,
        facts=_note(reason="script_unloaded")),
    Row(_WAITING, Unload, "unloaded", "interrupted", facts=_note(reason="script_unloaded")),
    Row("unloading", Performed, "unloaded", "interrupted", facts=_cleanup_errors),
], ended=("stopped", "cancelled", "interrupted", "start_failed", "ownership_lost"))
# fmt: on

_STATUS: dict[str, Any] = {
    **dict.fromkeys(("idle", "setting_up", "preparing", "requesting"), "starting"),
    **dict.fromkeys(("calling_off", "sending_stop", "collecting", "unloading"), "stopping"),
    "not_advancing": "recording",
}


def report(now: Snapshot[Take, TakeSeen]) -> TakeReceipt:
    take, seen = now.data, now.seen
    clips = seen.clips if seen and take.recording_requested else ()
    return TakeReceipt(
        take_id=now.id,
        track_id=seen.track_id if seen else None,
        track_ref=take.track.ref,
        track_name=take.track.name,
        status=_STATUS.get(now.phase, now.phase),
        outcome=now.outcome,
        reason=take.reason,
        start_beats=take.start,
        end_beats=take.end,
        position_beats=seen.transport.position if seen else None,
        recording_requested=take.recording_requested,
        recording_verified=take.recording_verified,
        counting_in=bool(seen and seen.transport.counting_in and now.phase in _ROLLING),
        cancel_requested=take.cancel_requested,
        clips=clips,
        range_covered=covers(clips, take.start, take.end) if seen else take.range_covered,
        error=take.error,
        cleanup_errors=take.cleanup_errors,
        setup_requested=take.setup,
    )
