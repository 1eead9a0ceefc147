"""The one machine behind every simple write: write a step, read it back, go on to the next."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from attrs import frozen

from .. import (
    Blocker,
    Change,
    Claims,
    Confirmed,
    Effect,
    Machine,
    Observed,
    Performed,
    Proposal,
    Row,
    Snapshot,
    State,
    Unreadable,
    Workflow,
    overdue,
)
from ..live import controls, facts
from ..live.observations import Setup, Transport
from ..live.receipts import Readback, WriteReceipt
from ..live.world import LiveContext

A = TypeVar("A")
B = TypeVar("B")


@frozen
class Step:
    """Effects, and the facts that show them to have landed.

    A step with a `brace` walks the loop brace there instead, in as many writes as that takes.
    """

    effects: tuple[Effect, ...] = ()
    shows: tuple[Change, ...] = ()
    brace: Setup | None = None


@frozen(kw_only=True)
class Writes:
    """`changes` decide the outcome. `reports` only fill the receipt fields that they name.

    Each of `conditions` must hold before any write after the first.
    """

    step: Step
    later: tuple[Step, ...] = ()
    changes: tuple[Change, ...] = ()
    conditions: tuple[Change, ...] = ()
    reports: tuple[tuple[str, Change], ...] = ()
    write_requested: bool = False
    verified: bool = False
    error: str | None = None


@frozen
class WritesSeen:
    """The facts as they are now, each list in the order of its namesake in `Writes`."""

    transport: Transport
    shows: tuple[Any, ...] = ()
    changes: tuple[Any, ...] = ()
    conditions: tuple[Any, ...] = ()
    reports: tuple[Any, ...] = ()


Look = Observed[WritesSeen]
Facts = dict[str, Any]


def _next(steps: tuple[Step, ...], transport: Transport) -> tuple[Step, tuple[Step, ...]] | None:
    """The next step that has something to write, and the steps left after it."""
    for index, step in enumerate(steps):
        if step.brace and (move := controls.next_brace_move(transport, step.brace)):
            shows = Change(f"setup.{move[0]}", getattr(transport.setup, move[0]), move[1])
            return Step((controls.set_control(*move),), (shows,)), steps[index:]
        if step.effects:
            return step, steps[index + 1 :]
    return None


def _unmet(changes: Iterable[Change], found: Iterable[Any]) -> list[str]:
    pairs = zip(changes, found, strict=True)
    return [change.fact for change, value in pairs if not facts.same(value, change.intended)]


# Guards


def _landed(writes: Writes, look: Look) -> bool:
    return not _unmet(writes.step.shows, look.seen.shows)


def may_go_on(writes: Writes, look: Look) -> bool:
    upcoming = _next(writes.later, look.seen.transport)
    if writes.error or upcoming is None or upcoming[0].effects == writes.step.effects:
        return False
    return _landed(writes, look) and not _unmet(writes.conditions, look.seen.conditions)


def nothing_more_to_wait_for(writes: Writes, look: Look) -> bool:
    return _landed(writes, look) or look.overdue


# Effects


def write_first(writes: Writes, _: Confirmed) -> tuple[Effect, ...]:
    return writes.step.effects


def write_next(writes: Writes, look: Look) -> tuple[Effect, ...]:
    return _advanced(writes, look)["step"].effects


# Facts


def _advanced(writes: Writes, look: Look) -> Facts:
    step, later = _next(writes.later, look.seen.transport) or (Step(), ())
    return {"step": step, "later": later}


def _sent(writes: Writes, performed: Performed) -> Facts:
    requested = writes.write_requested or any(call.attempted for call in performed.calls)
    return {"write_requested": requested, "error": performed.error}


def _read_back(writes: Writes, look: Look) -> Facts:
    unmet, error = _unmet(writes.changes, look.seen.changes), writes.error
    if unmet and not error:
        broken = _unmet(writes.conditions, look.seen.conditions) if _landed(writes, look) else []
        error = f"Changed meanwhile: {broken}." if broken else f"Not read back: {unmet}."
    return {"verified": not unmet, "error": error}


# fmt: off
WRITE = Machine("write", Writes, [
    Row("idle", Confirmed, "write_requested", "writing", do=write_first),
    Row("writing", Performed, "write_sent", "verifying", facts=_sent),
    Row("verifying", Observed, "next_write_requested", "writing", when=may_go_on,
        do=write_next, facts=_advanced),
    Row("verifying", Observed, "read_back", "done", when=nothing_more_to_wait_for,
        facts=_read_back),
    Row("verifying", Unreadable, "lost_sight", "done", when=overdue,
        facts=lambda writes, unreadable: {"error": writes.error or unreadable.error}),
], ended=("done",))
# fmt: on


def observe(context: LiveContext, state: State[Writes]) -> WritesSeen:
    def read(changes: Iterable[Change]) -> tuple[Any, ...]:
        return tuple(facts.read(context.world, change) for change in changes)

    writes = state.data
    return WritesSeen(
        context.world.transport(),
        read(writes.step.shows),
        read(writes.changes),
        read(writes.conditions),
        read(change for _, change in writes.reports),
    )


def report(now: Snapshot[Writes, WritesSeen]) -> WriteReceipt:
    writes, seen = now.data, now.seen
    found = seen.changes if seen else (None,) * len(writes.changes)
    return WriteReceipt(
        write_requested=writes.write_requested,
        verified=writes.verified,
        error=writes.error,
        changes=tuple(
            Readback(change.fact, change.target, change.before, change.intended, value)
            for change, value in zip(writes.changes, found, strict=True)
        ),
        **dict(zip(dict(writes.reports), seen.reports if seen else (), strict=False)),
    )


def writing(
    *steps: Step,
    transport: Transport | None = None,
    conditions: Iterable[Change] = (),
    reports: dict[str, Change] | None = None,
    **proposal: Any,
) -> Proposal[Writes]:
    """Propose some steps. `transport` is needed only by a step that moves the brace."""
    first, later = _next(steps, transport or Transport()) or (Step(), ())
    changes = tuple(change for step in steps for change in step.shows)
    data = Writes(
        step=first,
        later=later,
        changes=changes,
        conditions=tuple(conditions),
        reports=tuple((reports or {}).items()),
    )
    return Proposal(changes=changes, data=data, **proposal)


def step(*writes: tuple[Change, Effect]) -> Step:
    """One tick's writes. A fact that already holds gets none, but is still read back."""
    needed = (effect for fact, effect in writes if not facts.same(fact.before, fact.intended))
    return Step(tuple(needed), tuple(fact for fact, _ in writes))


def simple_write(
    *,
    name: str,
    description: str,
    arguments: type[A],
    bind: Callable[[LiveContext, A], B],
    guard: Callable[[A, B], Iterable[Blocker]],
    propose: Callable[[A, B], Proposal[Writes]],
    claims: Callable[[B], Claims],
) -> Workflow[A, B, Writes]:
    return Workflow(
        name=name,
        description=description,
        arguments=arguments,
        result=WriteReceipt,
        bind=bind,
        guard=guard,
        propose=propose,
        claims=claims,
        machine=WRITE,
        seen=WritesSeen,
        observe=observe,
        report=report,
        succeeded=lambda state: state.data.verified and not state.data.error,
    )
