"""The one machine behind every simple write: write a step, read it back, go on to the next."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from attrs import evolve, frozen

from ... import (
    Change,
    Confirmed,
    Effect,
    Facts,
    Machine,
    Observed,
    Performed,
    Row,
    Snapshot,
    State,
    Unreadable,
    overdue,
)
from ...kernel.codec import Reply, facts_to_wire
from ...kernel.inputs import is_overdue
from ...live import controls, properties
from ...live.observations import Setup, Transport
from ...live.properties import Readback
from ...live.world import LiveContext
from .receipt import WriteReceipt


@frozen
class Step:
    """Effects, and the facts that show them to have landed.

    A step with a `brace` walks the loop brace there instead, in as many writes as that takes.
    One that `halts` writes what the transport then needs to come to rest. `patience` is how many
    seconds longer than usual the facts may take.
    """

    effects: tuple[Effect, ...] = ()
    shows: tuple[Change, ...] = ()
    brace: Setup | None = None
    halts: bool = False
    patience: float = 0.0


@frozen(kw_only=True)
class Writes:
    """`changes` decide the outcome. `reports` only fill the receipt fields that they name.

    `conditions` are how Live must look once `step` has landed, for any later write to be made.
    `setup` follows the transport's controls, as far as our writes to them were seen to land.
    `timely` writes lead up to a sound, so none is made after a long stall, or during a stop.
    """

    step: Step
    later: tuple[Step, ...] = ()
    changes: tuple[Change, ...] = ()
    conditions: tuple[Change, ...] = ()
    reports: tuple[tuple[str, Change], ...] = ()
    setup: Setup | None = None
    timely: bool = False
    write_requested: bool = False
    verified: bool = False
    observed: tuple[Any, ...] | None = None
    reported: tuple[Any, ...] = ()
    error: str | None = None


@frozen
class WritesSeen:
    """The facts as they are now, each list in the order of its namesake in `Writes`."""

    transport: Transport
    shows: tuple[Any, ...] = ()
    changes: tuple[Any, ...] = ()
    conditions: tuple[Any, ...] = ()
    reports: tuple[Any, ...] = ()
    stopping: bool = False


Look = Observed[WritesSeen]


def next_step(
    steps: tuple[Step, ...], transport: Transport
) -> tuple[Step, tuple[Step, ...]] | None:
    """The next step that has something to write, and the steps left after it."""
    for index, step in enumerate(steps):
        if step.brace and (move := controls.next_brace_move(transport, step.brace)):
            shows = Change(f"setup.{move[0]}", getattr(transport.setup, move[0]), move[1])
            return Step((controls.set_control(*move),), (shows,)), steps[index:]
        if step.halts and (transport.moving or transport.recording):
            return Step(tuple(controls.halt(transport)), step.shows), steps[index + 1 :]
        if step.effects:
            return step, steps[index + 1 :]
    return None


def _unmet(changes: Iterable[Change], found: Iterable[Any]) -> list[str]:
    pairs = zip(changes, found, strict=True)
    return [change.fact for change, value in pairs if not properties.same(value, change.intended)]


def _where(change: Change) -> tuple[object, ...]:
    return change.fact, change.target, change.at


def once_landed(step: Step, conditions: Iterable[Change]) -> tuple[Change, ...]:
    written = {_where(change): change for change in step.shows}
    return tuple(written.get(_where(condition), condition) for condition in conditions)


# Conditions


def _landed(writes: Writes, look: Look) -> bool:
    return not _unmet(writes.step.shows, look.seen.shows)


def _untimely(writes: Writes, look: Look) -> str | None:
    if writes.timely and look.seen.stopping:
        return "transport_stop"
    return "a stall in Live" if writes.timely and look.waited > controls.STALL_SECONDS else None


def may_go_on(writes: Writes, look: Look) -> bool:
    upcoming = next_step(writes.later, look.seen.transport)
    if writes.error or upcoming is None:
        return False
    if writes.step.effects and upcoming[0].effects == writes.step.effects:
        return False
    hindered = _unmet(writes.conditions, look.seen.conditions) or _untimely(writes, look)
    return _landed(writes, look) and not hindered


def nothing_more_to_wait_for(writes: Writes, look: Look) -> bool:
    return _landed(writes, look) or is_overdue(look.waited - writes.step.patience, look.ticks)


# Effects


def write_first(writes: Writes, _: Confirmed) -> tuple[Effect, ...]:
    return writes.step.effects


def write_next(writes: Writes, look: Look) -> tuple[Effect, ...]:
    return _advanced(writes, look)["step"].effects


# Facts


def _advanced(writes: Writes, look: Look) -> Facts:
    step, later = next_step(writes.later, look.seen.transport) or (Step(), ())
    conditions = once_landed(step, writes.conditions)
    return {"step": step, "later": later, "conditions": conditions, "setup": _setup(writes, look)}


def _setup(writes: Writes, look: Look) -> Setup | None:
    landed = {
        change.fact.removeprefix("setup."): change.intended
        for change, found in zip(writes.step.shows, look.seen.shows, strict=True)
        if change.fact.startswith("setup.") and properties.same(found, change.intended)
    }
    return writes.setup and evolve(writes.setup, **landed)


def _sent(writes: Writes, performed: Performed) -> Facts:
    requested = writes.write_requested or any(call.attempted for call in performed.calls)
    return {"write_requested": requested, "error": performed.error}


def _shortfall(writes: Writes, look: Look) -> str | None:
    seen = look.seen
    if unmet := _unmet(writes.step.shows, seen.shows):
        return f"Not read back: {', '.join(unmet)}."
    if next_step(writes.later, seen.transport):
        otherwise = _untimely(writes, look) or "the Set's length"
        broken = _unmet(writes.conditions, seen.conditions) or [otherwise]
        return f"Stopped early because of {', '.join(broken)}."
    unmet = _unmet(writes.changes, seen.changes)
    return f"Changed meanwhile: {', '.join(unmet)}." if unmet else None


def _read_back(writes: Writes, look: Look) -> Facts:
    shortfall = _shortfall(writes, look)
    return {
        "verified": not shortfall,
        "observed": look.seen.changes,
        # Whatever is in that place after a failure need not be ours.
        "reported": () if shortfall else look.seen.reports,
        "setup": _setup(writes, look),
        "error": writes.error or shortfall,
    }


def _lost_sight(writes: Writes, unreadable: Unreadable) -> Facts:
    return {"error": writes.error or f"The readback raised {unreadable.error}"}


# The table

# fmt: off
WRITE = Machine("write", Writes, [
    Row("idle", Confirmed, "write_requested", "writing", do=write_first),
    Row("writing", Performed, "write_sent", "verifying", facts=_sent),
    Row("verifying", Observed, "next_write_requested", "writing", when=may_go_on,
        do=write_next, facts=_advanced),
    Row("verifying", Observed, "read_back", "done", when=nothing_more_to_wait_for,
        facts=_read_back),
    Row("verifying", Unreadable, "lost_sight", "done", when=overdue, facts=_lost_sight),
], ended=("done",))
# fmt: on


def observe(context: LiveContext, state: State[Writes]) -> WritesSeen:
    writes = state.data
    lists = (writes.step.shows, writes.changes, writes.conditions, dict(writes.reports).values())
    distinct = {_where(change): change for changes in lists for change in changes}
    found = {where: properties.read(context.world, change) for where, change in distinct.items()}
    values = (tuple(found[_where(change)] for change in changes) for changes in lists)
    stopping = any(controls.STOP in each.holds for each in context.commands.running())
    return WritesSeen(context.world.transport(), *values, stopping=stopping)


def report(now: Snapshot[Writes, WritesSeen]) -> Reply:
    """Only the last look counts: an earlier one says nothing of how the command ended."""
    writes = now.data
    found = writes.observed or [None] * len(writes.changes)
    receipt = {
        "write_requested": writes.write_requested,
        "verified": writes.verified,
        "changes": tuple(
            Readback(change.fact, change.target, change.before, change.intended, value)
            for change, value in zip(writes.changes, found, strict=True)
        ),
        "error": writes.error,
        **dict(zip_longest(dict(writes.reports), writes.reported)),
    }
    if writes.setup:
        receipt["setup_reached"] = None if writes.observed is None else writes.setup
    # Null means "not known", so the fields of other tools are left out.
    return facts_to_wire(WriteReceipt, receipt)
