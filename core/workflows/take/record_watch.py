"""Our record request stays ours until it is seen off, even once playback is not.

These are the table's questions about it. The only write that they lead to is record off.
"""

from ... import Unload, Unreadable, is_overdue
from . import conditions as ask
from . import course, provenance
from .state import Look, Take, TakeSeen

# How long before it would reach a clip record is turned off.
_WARNING_SECONDS = 0.25
_MOST_WITHDRAWALS = 3
# How many ticks record stays on while the transport cannot be read.
_BLIND_TICKS = 2


def _was_requested(take: Take) -> bool:
    """A request that was given up without ever reading back makes no later recording ours."""
    return bool(take.disowned or take.record_landed or take.awaiting) and not take.record_seen_off


def request_stands(take: Take, seen: TakeSeen) -> bool:
    transport = seen.transport
    on_its_way = take.awaiting == "record" and transport.record_starts == take.record_starts
    on = transport.record or transport.counting_in or on_its_way
    return on and _was_requested(take) and provenance.is_our_record(take, transport.record_starts)


def playback_lost(take: Take, look: Look | Unload[TakeSeen]) -> bool:
    return take.disowned or (look.seen is not None and bool(ask.why_not_ours(take, look.seen)))


def lost_before_record(take: Take, look: Look) -> bool:
    return not _was_requested(take) and playback_lost(take, look)


def record_went_off(take: Take, look: Look) -> bool:
    return not request_stands(take, look.seen) and playback_lost(take, look)


def withdrawal_due(take: Take, look: Look) -> bool:
    if not (playback_lost(take, look) and _may_withdraw(take, look.seen)):
        return False
    # A stop turns record off too, and that may still be on its way.
    stopping = take.stop_requested and not take.cancel_requested
    if stopping or (take.disowned and take.withdrawals):
        return ask.a_moment_passed(look)
    called_off = take.cancel_requested or take.ending is not None
    over = not ask.rolling(take, look) or ask.passed_the_end(take, look)
    return called_off or over or bool(look.seen.unread) or _endangers_work(take, look)


def failed_stop_endangers_work(take: Take, look: Look) -> bool:
    """Only a cancel retries a stop, but record cannot wait for one."""
    waited = _may_withdraw(take, look.seen) and ask.a_moment_passed(look)
    danger = bool(look.seen.unread) or _endangers_work(take, look)
    return waited and look.seen.transport.playing and danger


def _may_withdraw(take: Take, seen: TakeSeen) -> bool:
    return take.withdrawals < _MOST_WITHDRAWALS and request_stands(take, seen)


def _endangers_work(take: Take, look: Look) -> bool:
    seen, transport = look.seen, look.seen.transport
    session = seen.session_active or transport.session_record
    jumped = course.may_have_jumped(take, seen)
    if session or jumped or ask.punch_changed(take, seen) or ask.before_the_range(take, look):
        return True
    # The position may rest before the punch-in while Live counts in or starts.
    near = max(transport.position, take.start) + seen.beats(_WARNING_SECONDS)
    return any(clip.start_beats <= near for clip in course.in_the_way(take, seen))


def withdrawn(take: Take, look: Look) -> bool:
    """Record also reads off while the request is still on its way, and a clip is listed late."""
    landed = look.seen.transport.record_starts != take.record_starts or take.record_landed
    evidence = look.seen.evidence
    listed = evidence is None or evidence.reached is None or provenance.has_grown(take, look.seen)
    settled = listed or (ask.a_moment_passed(look) and not (evidence and evidence.just_ended))
    return landed and settled and not request_stands(take, look.seen)


def never_landed(take: Take, look: Look) -> bool:
    return ask.unanswered(take, look) and not request_stands(take, look.seen)


def withdrawal_failed(take: Take, look: Look) -> bool:
    return ask.unanswered(take, look) and request_stands(take, look.seen)


def must_withdraw_blind(take: Take, blind: Unreadable) -> bool:
    """Nothing shows any more that the punch bounds what Live writes."""
    due = blind.ticks >= _BLIND_TICKS
    return due and _was_requested(take) and not (take.disowned and take.withdrawals)


def stop_out_of_sight(take: Take, blind: Unreadable) -> bool:
    """The stop has turned record off already, so a failure that passes costs nothing."""
    return blind.overdue and _was_requested(take)


def withdrawal_out_of_sight(take: Take, blind: Unreadable) -> bool:
    return not take.record_seen_off and is_overdue(blind.now - take.asked_at, blind.ticks)


def sight_lost(take: Take, blind: Unreadable) -> bool:
    return blind.overdue and not _was_requested(take)


def unseen_at_unload(take: Take, unload: Unload[TakeSeen]) -> bool:
    return unload.seen is None and _was_requested(take)


def ours_at_unload(take: Take, unload: Unload[TakeSeen]) -> bool:
    if unload.seen is None or not take.recording_requested:
        return False
    return not playback_lost(take, unload) or request_stands(take, unload.seen)
