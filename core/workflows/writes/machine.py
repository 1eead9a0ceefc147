"""The machine behind every simple write: write once, and read it back."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from attrs import frozen

from ... import (
    Change,
    Confirmed,
    Effect,
    Facts,
    Machine,
    Observed,
    Performed,
    Reply,
    Row,
    Snapshot,
    State,
    Unreadable,
    facts_to_wire,
    is_overdue,
    overdue,
)
from ...live import properties
from ...live.properties import Readback
from ...live.world import LiveContext
from .receipt import WriteReceipt


@frozen
class Write:
    """Effects, and the facts that show them to have landed.

    `patience` is how many seconds longer than usual the facts may take.
    """

    effects: tuple[Effect, ...] = ()
    shows: tuple[Change, ...] = ()
    patience: float = 0.0


@frozen(kw_only=True)
class Attempt:
    """What every tool with a `WriteReceipt` knows. `changes` decide the outcome."""

    changes: tuple[Change, ...] = ()
    write_requested: bool = False
    verified: bool = False
    observed: tuple[Any, ...] | None = None
    error: str | None = None

    def receipt(self, **more: object) -> Reply:
        """Only the last look counts: an earlier one says nothing of how the command ended."""
        found = self.observed or [None] * len(self.changes)
        shared = {
            "write_requested": self.write_requested,
            "verified": self.verified,
            "changes": tuple(
                Readback(change.fact, change.target, change.before, change.intended, value)
                for change, value in zip(self.changes, found, strict=True)
            ),
            "error": self.error,
        }
        # Null means "not known", so the fields of other tools are left out.
        return facts_to_wire(WriteReceipt, {**shared, **more})


@frozen(kw_only=True)
class Writes(Attempt):
    """`reports` only fill the receipt fields that they name."""

    effects: tuple[Effect, ...] = ()
    patience: float = 0.0
    reports: tuple[tuple[str, Change], ...] = ()
    reported: tuple[Any, ...] = ()


@frozen
class WritesSeen:
    """The facts as they are now, each list in the order of its namesake in `Writes`."""

    changes: tuple[Any, ...] = ()
    reports: tuple[Any, ...] = ()


Look = Observed[WritesSeen]


def unmet(changes: Iterable[Change], found: Iterable[Any]) -> str:
    """The facts that are not as intended, in words."""
    pairs = zip(changes, found, strict=True)
    return ", ".join(c.fact for c, value in pairs if not properties.same(value, c.intended))


def succeeded(state: State[Any]) -> bool:
    return state.data.verified and not state.data.error


def nothing_more_to_wait_for(writes: Writes, look: Look) -> bool:
    landed = not unmet(writes.changes, look.seen.changes)
    return landed or is_overdue(look.waited - writes.patience, look.ticks)


def write(writes: Writes, _: Confirmed) -> tuple[Effect, ...]:
    return writes.effects


# Facts


def sent(attempt: Attempt, performed: Performed) -> Facts:
    requested = attempt.write_requested or any(call.attempted for call in performed.calls)
    return {"write_requested": requested, "error": performed.error}


def read_back(attempt: Attempt, found: tuple[Any, ...], shortfall: str | None = None) -> Facts:
    if not shortfall and (facts := unmet(attempt.changes, found)):
        shortfall = f"Not read back: {facts}."
    return {"verified": not shortfall, "observed": found, "error": attempt.error or shortfall}


def _read_back(writes: Writes, look: Look) -> Facts:
    facts = read_back(writes, look.seen.changes)
    # Whatever is in that place after a failure need not be ours.
    return {**facts, "reported": look.seen.reports if facts["verified"] else ()}


def lost_sight(attempt: Attempt, unreadable: Unreadable) -> Facts:
    return {"error": attempt.error or f"The readback raised {unreadable.error}"}


# The table

# fmt: off
WRITE = Machine("write", Writes, [
    Row("idle", Confirmed, "write_requested", "writing", do=write),
    Row("writing", Performed, "write_sent", "verifying", facts=sent),
    Row("verifying", Observed, "read_back", "done", when=nothing_more_to_wait_for,
        facts=_read_back),
    Row("verifying", Unreadable, "lost_sight", "done", when=overdue, facts=lost_sight),
], ended=("done",))
# fmt: on


def observe(context: LiveContext, state: State[Writes]) -> WritesSeen:
    lists = (state.data.changes, dict(state.data.reports).values())
    return WritesSeen(*(tuple(properties.read(context.world, c) for c in each) for each in lists))


def report(now: Snapshot[Writes, WritesSeen]) -> Reply:
    return now.data.receipt(**dict(zip_longest(dict(now.data.reports), now.data.reported)))
