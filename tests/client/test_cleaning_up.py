"""What a `finally` block needs: calls that start nothing, and raise only if something is amiss."""

import pytest

import punchin
from punchin.simulator import builtin_set


@pytest.fixture
def plan(live):
    live.plan_play().confirm()
    return live.plan_hold(live.clip("Pad", "Swell"), seconds=8)


@pytest.mark.parametrize(
    "meanwhile",
    [lambda sim: None, lambda sim: sim.advance(61), lambda sim: sim.open_set(builtin_set())],
)
def test_a_withdrawn_plan_never_runs(live, sim, plan, meanwhile):
    meanwhile(sim)
    calls = len(sim.calls)

    assert plan.withdraw() is None
    assert plan.withdraw() is None

    with pytest.raises(punchin.Refused):
        plan.confirm()
    assert (len(sim.calls), live.holds()) == (calls, ())


def test_withdrawing_a_plan_that_ran_gives_its_receipt_and_ends_nothing(plan):
    plan.confirm()

    hold = plan.withdraw()

    assert hold.refresh().status == "active"
    assert hold.cancel().status == plan.withdraw().status == "cancelled"


def test_withdrawing_does_not_pass_an_unknown_outcome_for_none(live, plan):
    plan.confirm()
    live.simulation.kill_script()
    live.simulation.start_script()

    with pytest.raises(punchin.OutcomeUnknown):
        plan.withdraw()


def test_withdrawing_a_cancel_does_not_carry_it_out(live, plan):
    hold = plan.confirm()

    with pytest.raises(punchin.Refused, match="A cancel has none"):
        live.plan("finish_session_clip_hold", hold_id=hold, cancel=True).withdraw()

    assert hold.refresh().status == "active"


@pytest.mark.parametrize("end", [punchin.Hold.cancel, punchin.Hold.finish])
@pytest.mark.parametrize(
    "lose",
    [
        lambda live: live.simulator.open_set(builtin_set()),
        lambda live: live.simulation.kill_script(),
    ],
)
def test_a_handle_that_ended_before_its_script_gives_its_last_receipt(live, plan, lose, end):
    hold = plan.confirm()
    hold.wait()
    lose(live)

    assert end(hold).status == "complete"


@pytest.mark.parametrize("end", [punchin.Hold.cancel, punchin.Hold.finish])
def test_a_handle_whose_end_is_not_on_record_is_lost(live, plan, end):
    hold = plan.confirm()
    live.simulation.kill_script()
    with pytest.raises(punchin.NotConnected):
        end(hold)

    live.simulation.start_script()
    with pytest.raises(punchin.Refused, match="handle_lost"):
        end(hold)


def test_cancel_all_returns_what_it_ended(live):
    take = live.plan_take("Bass", start=32, end=64).confirm()
    assert [(type(each), each.id) for each in live.cancel_all()] == [(punchin.Take, take.id)]

    live.plan_play().confirm()
    live.plan_hold(live.clip("Pad", "Swell"), seconds=8).confirm()
    assert [(type(each), each.status) for each in live.cancel_all()] == [
        (punchin.Hold, "cancelled")
    ]
    assert live.cancel_all() == ()
