"""A return from its writes to its readback."""

from collections.abc import Iterator
from typing import Any

from .. import Confirmed, Effect, Machine, Observed, Performed, Row, Unreadable, overdue
from .return_conditions import Look, Return, all_verified, checks, nothing_more_to_wait_for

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
    return {"checks": checks(data, look.seen), "position_after": look.seen.transport.position}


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
