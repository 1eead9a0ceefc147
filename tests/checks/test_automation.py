"""Users' own functions under faults, and the plugin that offers this to their tests."""

import asyncio
import subprocess
import sys

import pytest

import punchin
from punchin.testing.checks import Violation, check_automation


def plan_reversal(live):
    return live.plan_reverse(live.clip("Keys", "Phrase"), start=2, end=6, mode="in-place")


def confirms_again(live):
    plan = plan_reversal(live)
    try:
        plan.confirm()
    except punchin.OutcomeUnknown:
        plan.confirm()


def plans_again(live):
    try:
        plan_reversal(live).confirm()
    except punchin.OutcomeUnknown:
        plan_reversal(live).confirm()


def test_confirming_again_is_safe_under_every_fault():
    assert check_automation(confirms_again) > 50


def test_planning_a_reversal_again_after_a_lost_reply_is_caught():
    with pytest.raises(Violation, match="apply_note_modifications took effect 2 times") as found:
        check_automation(plans_again)

    assert "drop_reply" in found.value.__notes__[0]


def test_the_users_invariant_is_judged_after_a_fault():
    def armed(live_set):
        return live_set.track("Keys").arm

    with pytest.raises(Violation, match="your_invariant") as found:
        check_automation(lambda live: live.plan_arm("Keys").confirm(), invariant=armed)

    assert found.value.__notes__


@pytest.mark.parametrize("result", [False, 0, []])
def test_an_invariant_fails_on_any_falsehood(result):
    with pytest.raises(Violation, match="your_invariant"):
        check_automation(lambda live: live.tracks(), invariant=lambda _: result)


def test_a_function_that_never_uses_its_live_does_not_pass():
    def never_started(live):
        yield plans_again(live)

    with pytest.raises(ValueError, match="nothing was checked"):
        check_automation(never_started)


def test_a_function_that_fails_with_no_fault_does_not_pass():
    with pytest.raises(punchin.Refused):
        check_automation(lambda live: live.track("Tuba"))


USERS_TESTS = """
import pytest
from punchin.simulator import LiveSet

pytest_plugins = ["punchin.testing.plugin"]

@pytest.fixture
def live_set():
    live_set = LiveSet()
    live_set.add_track("Tuba", armed=True)
    return live_set

def test_a_take(live, scenario):
    plan = live.plan_take("Tuba", start=0, end=2)
    scenario.lose("drop_reply")
    assert plan.confirm().wait().range_covered
    assert scenario.faults["drop_reply"] == 1

def test_a_function(under_faults):
    assert under_faults(lambda live: live.plan_arm("Tuba", False).confirm()) > 10
"""


def test_the_plugin_serves_a_users_own_tests(tmp_path):
    (tmp_path / "test_mine.py").write_text(USERS_TESTS)

    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True
    )

    assert "2 passed" in run.stdout, run.stdout


def test_importing_the_checks_loads_neither_hypothesis_nor_pytest():
    code = (
        "import sys, punchin.testing.checks; assert not {'hypothesis', 'pytest'} & {*sys.modules}"
    )

    subprocess.run([sys.executable, "-c", code], check=True)


def test_tasks_side_by_side_break_no_invariant_of_the_checks_own():
    async def arm_both(live):
        plans = [await live.plan_arm(name) for name in ("Keys", "Pad")]
        await asyncio.gather(*(plan.confirm() for plan in plans), return_exceptions=True)

    assert check_automation(lambda live: asyncio.run(arm_both(punchin.AsyncLive(live)))) > 50
