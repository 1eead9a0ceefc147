"""What queued up behind an open menu is refused, not done late."""

import pytest
from protocol.talk import (
    confirm_request,
    error_of,
    open_menu,
    plan_hold,
    plan_reversal,
    post,
    reply_to,
    reversals,
)

import punchin
from punchin.testing.faults import LossyTransport


def test_a_hold_whose_deadline_passed_in_a_stall_is_not_pressed(live, sim, simulation, playing):
    plan = plan_hold(live)
    open_menu(simulation, 10)

    refused = error_of(plan.confirm)

    assert (refused.code, refused.outcome) == ("deadline_passed", "refused")
    assert error_of(plan.confirm).code == "deadline_passed"
    assert sim.calls == []


def test_an_active_hold_releases_on_the_first_tick_after_a_stall_and_says_how_late(
    live, sim, playing
):
    hold = plan_hold(live, seconds=1).confirm()
    sim.stall(10)

    sim.step()

    assert [call.args for call in sim.calls] == [(True,), (False,)]
    assert hold.refresh().release_late_seconds == pytest.approx(9, abs=0.05)


def test_a_due_release_goes_before_the_requests_that_queued_up(live, sim, simulation, playing):
    plan_hold(live, seconds=1).confirm()
    queued = post(simulation, confirm_request(simulation, plan_reversal(live)))
    sim.stall(2)

    assert reply_to(simulation, queued)["result"]["outcome"] == "applied"

    assert [call.args for call in sim.calls[:2]] == [(True,), (False,)]


@pytest.mark.parametrize(("seconds", "outcome"), [(4.98, "applied"), (5.02, "refused")])
def test_a_confirm_runs_until_its_deadline_and_no_later(live, sim, simulation, seconds, outcome):
    plan = plan_reversal(live)
    call = post(simulation, confirm_request(simulation, plan))
    sim.stall(seconds)

    reply_to(simulation, call)

    assert live.receipt(plan.command_id).outcome == outcome
    assert reversals(sim) == (outcome == "applied")


def test_a_confirm_without_a_deadline_is_not_done_late(live, sim, simulation):
    plan = plan_reversal(live)
    call = post(simulation, {"tool": plan.tool, "arguments": plan.confirmation})
    sim.stall(10)

    assert "error" in reply_to(simulation, call)
    assert sim.calls == []


def test_resends_during_a_short_stall_make_one_write(live, sim, simulation):
    plan = plan_reversal(live)
    open_menu(simulation, 4.5)

    assert plan.confirm().reversal_verified
    assert reversals(sim) == 1


def test_a_client_can_allow_more_time(live, simulation):
    plan, live.deadline = plan_reversal(live), 12
    open_menu(simulation, 10)

    assert plan.confirm().reversal_verified


@pytest.mark.parametrize("knows_this_run", [True, False])
def test_a_resend_keeps_its_deadline(live, sim, simulation, knows_this_run):
    lossy = LossyTransport(live.transport, sim.advance)
    client = punchin.Live(lossy)
    client.call("ping")
    if not knows_this_run:
        sim.reload_scripts()
    plan = plan_reversal(live)
    lossy.fail(*["drop_request"] * 3)

    assert error_of(client.call, plan.tool, plan.confirmation).code == "deadline_passed"
    assert sim.calls == []


def test_a_slow_sync_does_not_make_a_command_late(live, sim, disk, playing):
    plan = plan_hold(live)
    disk.after.append(lambda io: io.operation == "sync" and sim.stall(10))

    assert error_of(plan.confirm).code == "deadline_passed"
    assert sim.calls == []


def test_silence_leaves_a_confirm_unknown_until_live_says_that_it_never_ran(live, sim, simulation):
    plan = plan_reversal(live)
    open_menu(simulation, 20)

    with pytest.raises(punchin.OutcomeUnknown) as silence:
        plan.confirm()

    assert (silence.value.code, silence.value.command_id) == ("no_reply", plan.command_id)
    assert live.receipt(plan.command_id).outcome == "refused"
    assert sim.calls == []


def test_waiting_for_a_hold_outlasts_a_long_stall(live, simulation, playing):
    hold = plan_hold(live).confirm()
    open_menu(simulation, 60)

    assert hold.wait().status == "complete"


def test_silence_on_a_read_is_a_connection_error_that_suggests_the_cause(live, simulation):
    open_menu(simulation, 20)

    with pytest.raises(punchin.NotConnected, match="menu"):
        live.tracks()
