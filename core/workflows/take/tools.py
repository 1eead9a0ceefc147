"""How a take is observed and reported, and its tools."""

from collections.abc import Iterator
from typing import Any

from ... import (
    EVERYTHING,
    UNREADABLE,
    Blocker,
    Claims,
    HandleRules,
    Snapshot,
    State,
    Target,
    Workflow,
    handle_finisher,
    handle_reader,
)
from ...live import controls, guards
from ...live.guards import Blockers
from ...live.properties import covers
from ...live.reverting import revert_recording
from . import overwrites, plan, refusals
from .arguments import RecordTake
from .conditions import finished_clips
from .explanation import EXPLANATION
from .machine import DISOWNED, ROLLING, TAKE
from .observing import glance, observe
from .receipt import Overwrite, TakeReceipt, TrackResult
from .state import RECORD_TOOL, Take, TakeSeen

_STATUS: dict[str, Any] = {
    **dict.fromkeys(("idle", "setting_up", "preparing", "requesting"), "starting"),
    **dict.fromkeys(("calling_off", "sending_stop", "collecting", "unloading"), "stopping"),
    **dict.fromkeys((*DISOWNED, "sending_withdrawal"), "ownership_lost"),
    "not_advancing": "recording",
}
_NOTES = {
    "meter_differs": "Live shows another meter there than the plan counted bars by, so it ended "
    "before the punch-in. Save the Set, and plan it again.",
    "cancelled": "It was stopped early on request. Whatever it recorded is kept.",
    "watching": "Playback is left alone. Record is not yet seen off: the script turns it off at "
    "the take's end, before it would overwrite a clip, or on a cancel.",
    "ownership_lost": "Playback is left alone, so Live may still be playing. Live may have made "
    "clips that the take does not list.",
}
_OVERWRITES = {
    "recorded_over": "The clip {clip!r} at {place} was, or may have been, recorded over.",
    "clip_put_over_take": "The clip {clip!r} was put over the take at {place}.",
    "recorded_twice": "Playback jumped back, or may have, so part of {place} may have been "
    "recorded twice.",
    "punch_changed": "The punch changed, so {place} may have been recorded over.",
    "unaccounted": "Something other than the take touched, or may have touched, {place}.",
    "take_not_in_lane": "The earlier take at {place} no longer reads back from a take lane.",
}


def report(now: Snapshot[Take, TakeSeen]) -> TakeReceipt:
    take, seen, under_way = now.data, now.seen, now.phase not in TAKE.ended
    watching = take.disowned and under_way and not take.record_seen_off
    rolling = now.phase in ROLLING or watching
    overwritten = overwrites.overwritten(take, seen) if seen and under_way else take.overwritten
    # Until Live has placed the last of it, a clip of the user's could pass for the recording.
    tracks = tuple(_result(take, seen, track, under_way) for track in take.tracks)
    empties = {track.empty for track in tracks}
    return TakeReceipt(
        take_id=now.id,
        track_id=tracks[0].track_id,
        track_ref=take.track.ref,
        track_name=take.track.name,
        status=_STATUS.get(now.phase, now.phase),
        outcome=now.outcome,
        reason=take.reason,
        start_beats=take.start,
        end_beats=take.end,
        pre_roll_beats=take.start - take.play_from,
        position_beats=seen.transport.position if seen else None,
        recording_requested=take.recording_requested,
        recording_verified=take.recording_verified,
        counting_in=bool(seen and rolling and seen.transport.counting_in),
        cancel_requested=take.cancel_requested,
        clips=tuple(clip for track in tracks for clip in track.clips),
        range_covered=all(track.range_covered for track in tracks),
        tracks=tracks,
        lanes=take.lanes,
        overwritten=overwritten,
        watching_record=watching,
        empty=True in empties or (None if None in empties else False),
        error=take.error,
        cleanup_errors=take.cleanup_errors,
        setup_requested=take.setup,
        note=" ".join([*_notes(now.phase, take), *map(_in_words, overwritten)]) or None,
    )


def _notes(phase: str, take: Take) -> Iterator[str]:
    if note := _NOTES.get(take.reason if take.reason == "meter_differs" else phase):
        yield note
    if take.replaces and take.recording_verified and phase in TAKE.ended:
        yield "Any fades or per-note expression added to the take that it replaced are not kept."


def _result(take: Take, seen: TakeSeen | None, track: Target, under_way: bool) -> TrackResult:
    clips, covered = (), take.range_covered
    if seen and not under_way:
        clips = seen.on_track(take, track.ref, finished_clips(take, seen))
        covered = covers(clips, take.start, take.end)
    notes = take.notes_recorded.get(track.ref)
    return TrackResult(
        track_id=seen.track_ids.get(track.ref) if seen else None,
        track_ref=track.ref,
        track_name=track.name,
        clips=clips,
        range_covered=covered,
        empty=None if notes is None else not notes,
    )


def _also_holds(state: State[Take]) -> list[str]:
    may_start = state.phase in ("preparing", "starting", "calling_off")
    return [controls.START] * may_start + [controls.RECORD] * state.data.recording_requested


def _due_in(now: Snapshot[Take, TakeSeen]) -> float | None:
    take, seen = now.data, now.seen
    if now.phase not in ROLLING or seen is None:
        return None
    return (take.end - seen.transport.position) / seen.beats(1) + take.overrun_seconds


def _in_words(lost: Overwrite) -> str:
    place = f"beats {lost.start_beats:g} to {lost.end_beats:g} of {lost.track_name!r}"
    return _OVERWRITES[lost.cause].format(clip=lost.clip_name, place=place)


def _succeeded(state: State[Take]) -> bool:
    return state.phase == "stopped" and state.data.range_covered and not state.data.overwritten


def _busy(take: Snapshot[Take, TakeSeen]) -> Blocker:
    doing = "watching its record request" if take.data.disowned else report(take).status
    found = f"The take on {plan.names(take.data.tracks)} is still {doing}."
    return refusals.TAKE_UNRESOLVED(found, takeId=take.id)


def _transport_resolved(take: Snapshot[Take, TakeSeen]) -> Blockers:
    if take.phase != "ownership_lost":
        return
    if take.seen:
        yield from guards.idle(take.seen.transport)
    else:
        yield UNREADABLE("Live does not say whether it is still recording.")


RECORD_TAKE = Workflow(
    name=RECORD_TOOL,
    description=(
        "Record armed tracks into an empty Arrangement range, from a stopped transport with "
        "no other track armed and no Session playback. It starts as soon as it is confirmed, and "
        "stops by itself. Keep observed.takeId, and read get_arrangement_take with waitSeconds "
        "until it ends. After a lost reply, never plan it again."
    ),
    arguments=RecordTake,
    result=TakeReceipt,
    bind=plan.bind,
    guard=plan.guard,
    propose=plan.propose,
    claims=lambda _: Claims([EVERYTHING], [EVERYTHING]),
    also_leaves=plan.also_leaves,
    due_in=_due_in,
    also_holds=_also_holds,
    machine=TAKE,
    seen=TakeSeen,
    observe=observe,
    glance=glance,
    report=report,
    succeeded=_succeeded,
    explanation=EXPLANATION,
    revert=revert_recording,
    attention=("start_unverified", "not_advancing", "cleanup_failed", "watching", "ownership_lost"),
    handle=HandleRules(
        noun="take",
        busy=_busy,
        full=refusals.TOO_MANY_TAKES,
        most_running=1,
        release_guard=_transport_resolved,
    ),
)
GET_TAKE = handle_reader(
    RECORD_TAKE,
    name="get_arrangement_take",
    description=(
        "A take's status and new clips, or all retained takes. rangeCovered compares spans only: "
        "it proves nothing about notes or sound. inspect_arrangement_take says what was captured."
    ),
)
FINISH_TAKE = handle_finisher(
    RECORD_TAKE,
    name="finish_arrangement_take",
    description=(
        "Release an ended take's handle, keeping its clips; or stop it early with cancel: true. "
        "While the stop is pending, released is false: read the take, then finish it again."
    ),
)
