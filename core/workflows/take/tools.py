"""How a take is observed and reported, and its tools."""

from collections.abc import Callable
from typing import Any, NamedTuple

from attrs import evolve

from ... import (
    EVERYTHING,
    Blocker,
    Claims,
    HandleRules,
    Snapshot,
    State,
    Workflow,
    handle_finisher,
    handle_reader,
)
from ...kernel.refusals import UNREADABLE, describe
from ...live import codes, controls, guards
from ...live.guards import Blockers
from ...live.observations import Span
from ...live.receipts import TakeReceipt
from ...live.world import LiveContext, LiveWorld
from . import plan
from .conditions import own_clips, range_covered
from .machine import ROLLING, TAKE
from .state import Surroundings, Take, TakeSeen

_MOST_CLIPS = 64

_STATUS: dict[str, Any] = {
    **dict.fromkeys(("idle", "setting_up", "preparing", "requesting"), "starting"),
    **dict.fromkeys(("calling_off", "sending_stop", "collecting", "unloading"), "stopping"),
    **dict.fromkeys(("sending_withdrawal", "withdrawing"), "stopping"),
    "not_advancing": "recording",
}
_OWNS_NOTHING = (*TAKE.ended, "collecting")
_NOTES = {
    "cancelled": "It was stopped early on request. Whatever it recorded is kept.",
    "ownership_lost": "Live may still be playing or recording, and may have made clips that the "
    "take did not see.",
}


def observe(context: LiveContext, state: State[Take]) -> TakeSeen:
    world, take = context.world, state.data
    if state.phase not in _OWNS_NOTHING:
        return _see(world, take, _survey(world, take), world.spans)
    # Its receipt must not depend on other tracks.
    track = world.find_track(take.track.ref)
    clips = world.spans(track.ref, take.start, take.end, _MOST_CLIPS) if track else ()
    return TakeSeen(world.transport(), clips=clips, track_id=track.id if track else None)


def glance(context: LiveContext, state: State[Take]) -> TakeSeen:
    """Reads the transport, and the rest only if a listener has marked a change."""
    if state.phase in _OWNS_NOTHING:
        return observe(context, state)
    world, take, watched = context.world, state.data, context.world.watched()
    key = f"take/{take.track.ref}"
    survey = watched.keep(key, lambda: _survey(world, take), lambda found: not found.unread)
    # No listener says that a clip has grown, which matters only once the recording is over.
    return _see(world, take, survey, watched.spans if state.phase in ROLLING else world.spans)


class _Survey(NamedTuple):
    surroundings: Surroundings = Surroundings()
    track_id: str | None = None
    unread: str | None = None


def _survey(world: LiveWorld, take: Take) -> _Survey:
    """As much as can be read: a stop needs only the transport."""
    found = _Survey()
    try:
        tracks, scenes = world.tracks(), world.scenes()
        track_id = next((track.id for track in tracks if track.ref == take.track.ref), None)
        flags = (each for track in tracks if not track.is_group for each in guards.readable(track))
        unread = next((blocker.message for blocker in flags), None)
        found = _Survey(plan.surroundings(tracks, scenes), track_id, unread)
        ports = plan.ports(world.routing(take.track.ref)) if track_id else ""
        return found._replace(surroundings=evolve(found.surroundings, routing=ports))
    except Exception as error:
        return found._replace(unread=describe(error))


def _see(
    world: LiveWorld, take: Take, survey: _Survey, spans: Callable[..., tuple[Span, ...]]
) -> TakeSeen:
    surroundings, track_id, unread = survey
    try:
        clips = spans(take.track.ref, take.start, take.end, _MOST_CLIPS) if track_id else ()
    except Exception as error:
        clips, unread = (), describe(error)
    return TakeSeen(world.transport(), surroundings, clips, track_id=track_id, unread=unread)


def report(now: Snapshot[Take, TakeSeen]) -> TakeReceipt:
    take, seen, rolling = now.data, now.seen, now.phase in ROLLING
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
        counting_in=bool(seen and rolling and seen.transport.counting_in),
        cancel_requested=take.cancel_requested,
        clips=own_clips(take, seen) if seen and not rolling else (),
        range_covered=range_covered(take, seen) if seen and not rolling else take.range_covered,
        error=take.error,
        cleanup_errors=take.cleanup_errors,
        setup_requested=take.setup,
        note=_NOTES.get(now.phase),
    )


def _also_holds(state: State[Take]) -> list[str]:
    may_start = state.phase in ("preparing", "starting", "calling_off")
    return [controls.START] * may_start + [controls.RECORD] * state.data.recording_requested


def _busy(take: Snapshot[Take, TakeSeen]) -> Blocker:
    found = f"The take on {take.data.track.name!r} is still {report(take).status}."
    return codes.TAKE_UNRESOLVED(found, takeId=take.id)


def _transport_resolved(take: Snapshot[Take, TakeSeen]) -> Blockers:
    if take.phase != "ownership_lost":
        return
    if take.seen:
        yield from guards.idle(take.seen.transport)
    else:
        yield UNREADABLE("Live does not say whether it is still recording.")


RECORD_TAKE = Workflow(
    name="record_arrangement_take",
    description=(
        "Record one armed track into an empty Arrangement range, from a stopped transport with "
        "no other track armed and no Session playback. It starts as soon as it is confirmed, and "
        "stops by itself. Keep observed.takeId, and read get_arrangement_take with waitSeconds "
        "until it ends. After a lost reply, never plan it again."
    ),
    arguments=plan.RecordTake,
    result=TakeReceipt,
    bind=plan.bind,
    guard=plan.guard,
    propose=plan.propose,
    claims=lambda _: Claims([EVERYTHING], [EVERYTHING]),
    also_holds=_also_holds,
    machine=TAKE,
    seen=TakeSeen,
    observe=observe,
    glance=glance,
    report=report,
    succeeded=lambda state: state.phase == "stopped" and state.data.range_covered,
    attention=("start_unverified", "not_advancing", "cleanup_failed", "ownership_lost"),
    handle=HandleRules(
        noun="take",
        busy=_busy,
        full=codes.TOO_MANY_TAKES,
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
