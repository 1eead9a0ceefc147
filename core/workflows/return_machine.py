"""A return from its writes to its readback."""

from collections.abc import Iterator
from typing import Any

from attrs import astuple, frozen

from .. import (
    Confirmed,
    Effect,
    Machine,
    Observed,
    Performed,
    Row,
    Snapshot,
    Target,
    Unreadable,
    overdue,
)
from ..live.observations import Transport
from ..live.receipts import ReturnChecks, ReturnReceipt


@frozen
class Preserved:
    """Digests of what a return must leave as it found it."""

    topology: str = ""
    sources: str = ""
    other_overrides: str = ""
    controls: str = ""


@frozen(kw_only=True)
class Return:
    """`overridden` are the tracks that need a write, and `requested` those that got one."""

    tracks: tuple[Target, ...]
    overridden: tuple[Target, ...]
    session_clips: tuple[str, ...] = ()
    preserved: Preserved = Preserved()
    position_before: float = 0.0
    requested: tuple[Target, ...] = ()
    position_after: float | None = None
    checks: ReturnChecks | None = None
    error: str | None = None


@frozen
class ReturnSeen:
    """`not_returned` are the targets, by ref, that are not seen to follow the Arrangement."""

    transport: Transport
    not_returned: tuple[str, ...] = ()
    targets_safe: bool = True
    preserved: Preserved = Preserved()


Look = Observed[ReturnSeen]


def _checks(data: Return, seen: ReturnSeen) -> ReturnChecks:
    before, now = data.preserved, seen.preserved
    return ReturnChecks(
        targets_safe=seen.targets_safe,
        topology_stable=now.topology == before.topology,
        native_sources_preserved=now.sources == before.sources,
        tracks_returned=not seen.not_returned,
        unrelated_overrides_preserved=now.other_overrides == before.other_overrides,
        controls_preserved=now.controls == before.controls,
        recording_off=not seen.transport.recording,
    )


# Guards


def all_verified(data: Return, look: Look) -> bool:
    return data.error is None and all(astuple(_checks(data, look.seen)))


def nothing_more_to_wait_for(data: Return, look: Look) -> bool:
    """A write that raised is awaited too, since it may have taken effect."""
    return look.overdue or not any(track.ref in look.seen.not_returned for track in data.requested)


# Effects


def return_tracks(data: Return, _: Confirmed) -> Iterator[Effect]:
    for track in data.overridden:
        yield Effect("return_track", {"track": track.ref})


# Facts


def _requested(data: Return, performed: Performed) -> dict[str, Any]:
    tried = zip(data.overridden, performed.calls, strict=True)
    requested = tuple(track for track, call in tried if call.attempted)
    return {"requested": requested, "error": performed.error}


def _read_back(data: Return, look: Look) -> dict[str, Any]:
    return {"checks": _checks(data, look.seen), "position_after": look.seen.transport.position}


def _lost_sight(data: Return, unreadable: Unreadable) -> dict[str, Any]:
    return {"error": data.error or f"The readback raised {unreadable.error}"}


# fmt: off
RETURN = Machine("return", Return, [
    Row("idle", Confirmed, "return_requested", "returning", do=return_tracks),
    Row("returning", Performed, "return_sent", "verifying", facts=_requested),
    Row("verifying", Observed, "verified", "returned", when=all_verified, facts=_read_back),
    Row("verifying", Observed, "differed", "partial", when=nothing_more_to_wait_for,
        facts=_read_back),
    Row("verifying", Unreadable, "lost_sight", "partial", when=overdue, facts=_lost_sight),
], ended=("returned", "partial"))
# fmt: on


def report(now: Snapshot[Return, ReturnSeen]) -> ReturnReceipt:
    data = now.data
    return ReturnReceipt(
        returned=now.phase == "returned",
        partial=now.phase == "partial",
        requested_track_ids=tuple(track.id for track in data.requested),
        position_before_beats=data.position_before,
        position_after_beats=data.position_after,
        error=data.error,
        verification=data.checks,
    )
