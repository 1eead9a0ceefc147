"""A return from its writes to its readback."""

from collections.abc import Iterator

from attrs import astuple

from ... import Confirmed, Effect, Facts, Machine, Observed, Performed, Row, Unreadable, overdue
from .receipt import ReturnChecks
from .state import Look, Return, ReturnSeen

# Conditions


def checks(data: Return, seen: ReturnSeen) -> ReturnChecks:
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


def all_verified(data: Return, look: Look) -> bool:
    return data.error is None and all(astuple(checks(data, look.seen)))


def nothing_more_to_wait_for(data: Return, look: Look) -> bool:
    """A write that raised is awaited too, since it may have taken effect."""
    return look.overdue or not any(track.ref in look.seen.not_returned for track in data.requested)


# Effects


def return_tracks(data: Return, _: Confirmed) -> Iterator[Effect]:
    for track in data.overridden:
        yield Effect("return_track", {"track": track.ref})


# Facts


def _requested(data: Return, performed: Performed) -> Facts:
    tried = zip(data.overridden, performed.calls, strict=True)
    requested = tuple(track for track, call in tried if call.attempted)
    return {"requested": requested, "error": performed.error}


def _read_back(data: Return, look: Look) -> Facts:
    return {"checks": checks(data, look.seen), "position_after": look.seen.transport.position}


def _lost_sight(data: Return, unreadable: Unreadable) -> Facts:
    return {"error": data.error or f"The readback raised {unreadable.error}"}


# The table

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
