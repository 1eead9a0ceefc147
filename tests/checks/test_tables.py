import pytest
from attrs import evolve

from punchin.core import (
    Cancel,
    Elapsed,
    Machine,
    Observed,
    Restarted,
    Row,
    Unload,
    Unreadable,
    Workflow,
)
from punchin.core.kernel.inputs import ENGINE_INPUTS
from punchin.core.workflows.catalogue import CATALOGUE
from punchin.testing.checks import Violation, check_table

HOLD = CATALOGUE["hold_session_clip"]
WORKFLOWS = [tool for tool in CATALOGUE if isinstance(tool, Workflow)]


def never(*_):
    return False


def hold_with(rows):
    """Around the constructor, which rejects some broken tables by itself."""
    broken, machine = evolve(HOLD), HOLD.machine
    object.__setattr__(broken, "machine", Machine("hold", machine.data, rows, ended=machine.ended))
    return broken


@pytest.mark.parametrize("workflow", WORKFLOWS, ids=lambda workflow: workflow.name)
def test_every_table_is_complete(workflow):
    report = check_table(workflow)

    kinds = {*ENGINE_INPUTS} - {Elapsed, Restarted} | {row.input for row in workflow.machine.rows}
    assert len(kinds) >= 6
    assert report.cases > report.pairs == len(kinds) * len(workflow.machine.phases)


def test_a_missing_row_is_an_unhandled_pair():
    rows = [row for row in HOLD.machine.rows if row.input is not Unload]

    with pytest.raises(Violation, match="'active' can leave Unload unhandled"):
        check_table(hold_with(rows))


def test_a_guard_that_can_drop_a_cancel_is_an_unhandled_pair():
    rows = [evolve(row, when=never) if row.input is Cancel else row for row in HOLD.machine.rows]

    with pytest.raises(Violation, match="'active' can leave Cancel unhandled"):
        check_table(hold_with(rows))


def test_a_row_for_an_input_that_never_comes_is_unreachable():
    rows = [*HOLD.machine.rows, Row("releasing", Cancel, "too_late")]

    with pytest.raises(Violation, match="'too_late' can never happen in 'releasing'"):
        check_table(hold_with(rows))


def test_a_phase_that_only_unloading_leaves_is_a_dead_end():
    first, *rest = HOLD.machine.rows
    limbo = [
        Row("active", Observed, "drifted", "limbo", when=never),
        *(Row("limbo", input, "ignored") for input in (Observed, Unreadable, Cancel)),
        Row("limbo", Unload, "unloaded", "interrupted"),
    ]

    with pytest.raises(Violation, match="In hold_session_clip, 'limbo' is a dead end"):
        check_table(hold_with([first, *limbo, *rest]))
