"""The exhaustive check of a table: every phase, every kind of input, every result of its guards."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from attrs import evolve, frozen

from ...core import Cancel, Elapsed, Machine, Refusal, Restarted, Row, State, Unload, Workflow
from ...core.kernel.inputs import ENGINE_INPUTS
from ...core.kernel.tools import NEVER_IGNORED
from .errors import Violation

Edge = tuple[str, type, str]

_OPTIONAL = (Elapsed, Restarted)


@frozen
class TableReport:
    """`pairs` counts phases times kinds of input; `cases` counts those times guard results."""

    phases: int
    rows: int
    pairs: int
    cases: int


def check_table(workflow: Workflow[Any, Any, Any]) -> TableReport:
    """Raise `Violation` on an unhandled pair, an unreachable row or a dead end.

    The real kernel decides each case, with each guard replaced by a switch. So this proves the
    table's shape, and not that some world makes a guard pass: the random check counts that.
    """
    machine, passing = workflow.machine, set[object]()
    rows = [_switched(number, row, passing) for number, row in enumerate(machine.rows)]
    puppet = Machine(machine.name, machine.data, rows, ended=machine.ended)
    faults, wins, edges, cases = list[str](), Counter[tuple[str, int]](), set[Edge](), 0
    usual = (kind for kind in ENGINE_INPUTS if kind not in _OPTIONAL)
    kinds = dict.fromkeys([*usual, *(row.input for row in machine.rows)])
    for phase, kind in product(machine.phases, kinds):
        # The switches read nothing, so an input needs no fields.
        input, state = object.__new__(kind), State[Any](phase, None)
        if kind not in workflow.inputs_in(phase):
            cases += 1
            continue
        for results in _guard_results(machine.rows_for(phase, kind)):
            cases += 1
            passing.clear()
            passing.update(results)
            try:
                decision = puppet.decide(state, input)
            except Refusal:
                decision = None
            if decision:
                number = int(decision.event.name)
                wins[phase, number] += 1
                edges.add((phase, kind, puppet.evolve(state, decision.event).phase))
            elif kind in NEVER_IGNORED or not puppet.accepts(phase, kind):
                faults.append(f"{phase!r} can leave {kind.__name__} unhandled")
    faults += _unreachable_rows(machine, wins, edges)
    faults += _dead_ends(workflow, edges)
    if faults:
        listed = "; ".join(dict.fromkeys(faults))
        raise Violation("complete_table", f"In {workflow.name}, {listed}.")
    phases = len(machine.phases)
    return TableReport(phases, len(rows), phases * len(kinds), cases)


def _switched(number: int, row: Row, passing: set[object]) -> Row:
    guard: Callable[[Any, Any], bool] | None = row.when and (lambda *_: row.when in passing)
    return evolve(row, event=str(number), when=guard, facts=None, do=None)


def _guard_results(rows: tuple[Row, ...]) -> Iterator[list[object]]:
    guards = list(dict.fromkeys(row.when for row in rows if row.when))
    for results in product((False, True), repeat=len(guards)):
        yield [guard for guard, passes in zip(guards, results, strict=True) if passes]


def _unreachable_rows(
    machine: Machine[Any], wins: Counter[tuple[str, int]], edges: set[Edge]
) -> Iterator[str]:
    reachable = _closure({machine.initial}, {(old, new) for old, _, new in edges})
    for number, row in enumerate(machine.rows):
        for phase in row.source:
            if phase not in reachable or not wins[phase, number]:
                yield f"{row.event!r} can never happen in {phase!r}"


def _dead_ends(workflow: Workflow[Any, Any, Any], edges: set[Edge]) -> Iterator[str]:
    """No unload or restart is a way out. Nor is a cancel, unless the phase asks for attention."""
    machine = workflow.machine
    ways = {
        (new, old)
        for old, kind, new in edges
        if kind not in (Unload, Restarted) and (kind is not Cancel or old in workflow.attention)
    }
    for phase in machine.phases if machine.ended else ():
        if phase not in _closure(set(machine.ended), ways):
            yield f"{phase!r} is a dead end"


def _closure(reached: set[str], edges: set[tuple[str, str]]) -> set[str]:
    more = {new for old, new in edges if old in reached} - reached
    return _closure(reached | more, edges) if more else reached
