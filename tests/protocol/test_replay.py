"""The token is the command's ID: confirming again reads the record, in any run."""

import pytest
from protocol.talk import error_of, plan_hold, plan_reversal, reversals

import punchin
from punchin.simulator import builtin_set
from punchin.testing.faults import LossyTransport


def restart(simulation):
    simulation.kill_script()
    simulation.start_script()


def test_a_repeated_confirm_gives_the_stored_receipt_without_a_look_at_live(live, sim):
    plan = plan_reversal(live)
    first = live.call(plan.tool, plan.confirmation)
    sim.user.delete_track("Keys")
    sim.stall(3600)

    assert live.call(plan.tool, plan.confirmation)["observed"] == first["observed"]
    assert reversals(sim) == 1


def test_a_lost_reply_is_recovered_by_the_resend(live, sim):
    lossy = LossyTransport(live.transport, sim.advance)
    client = punchin.Live(lossy)
    plan = plan_reversal(client)
    lossy.fail("drop_reply")

    reply = client.call(plan.tool, plan.confirmation)

    assert (reply["outcome"], reply["replayed"], reversals(sim)) == ("applied", True, 1)


@pytest.mark.parametrize(
    "between",
    [
        lambda simulation: None,
        lambda simulation: simulation.simulator.reload_scripts(),
        lambda simulation: simulation.simulator.open_set(builtin_set()),
        restart,
    ],
    ids=["same_run", "reload", "set_load", "crash"],
)
def test_a_new_client_gets_the_same_receipt_after(live, sim, simulation, between):
    plan = plan_reversal(live)
    first = live.call(plan.tool, plan.confirmation)
    between(simulation)

    again = simulation.connect().call(plan.tool, plan.confirmation)

    assert again == first | {"replayed": True, "stateVersion": again["stateVersion"]}
    mismatch = error_of(live.call, plan.tool, plan.confirmation | {"endBeats": 7})
    assert (mismatch.code, mismatch.outcome, reversals(sim)) == ("plan_mismatch", "applied", 1)


def test_a_command_that_has_left_memory_replays_from_the_journal(live, sim):
    plan, vocal = plan_reversal(live), live.track("Vocal")
    first = plan.confirm()
    for number in range(520):
        live.plan_arm(vocal, armed=number % 2 == 0).confirm()

    assert (plan.confirm(), reversals(sim)) == (first, 1)


def test_a_plan_from_before_a_clean_reload_never_ran_and_never_can(live, sim):
    plan = plan_reversal(live)
    sim.reload_scripts()

    refused = error_of(plan.confirm)

    assert (type(refused), refused.outcome, sim.calls) == (punchin.Refused, "not_executed", [])


def test_a_plan_from_a_run_that_was_cut_short_is_unknown_and_never_runs(live, sim, simulation):
    plan = plan_reversal(live)
    restart(simulation)

    with pytest.raises(punchin.OutcomeUnknown):
        plan.confirm()

    assert (live.receipt(plan.command_id).outcome, sim.calls) == ("unknown", [])


@pytest.mark.parametrize("token", ["", "nonsense", "00000000-000000000000-1", "../../x"])
def test_a_token_that_is_not_on_record_does_nothing(live, sim, token):
    plan = plan_reversal(live)

    error = error_of(live.call, plan.tool, plan.confirmation | {"confirmationToken": token})

    assert (error.code, error.outcome, sim.calls) == ("unknown_command", "unknown", [])


def test_a_pruned_command_is_unknown_and_never_runs_again(live, sim, disk):
    plan = plan_reversal(live)
    plan.confirm()
    sim.reload_scripts()
    for name in disk.files(disk.runs()[0]):
        disk.delete(name)

    assert (error_of(plan.confirm).outcome, reversals(sim)) == ("unknown", 1)


def test_receipts_are_read_from_the_files_when_live_is_absent(live, sim, simulation, playing):
    done = plan_reversal(live)
    done.confirm()
    stored = live.receipt(done.command_id)
    hold = plan_hold(live).confirm()
    simulation.kill_script()

    assert live.receipt(done.command_id) == stored
    listed = live.call("get_command_receipt")["commands"]
    assert [(each["commandId"], each["outcome"]) for each in listed] == [
        (hold.id, "unknown"),
        (done.command_id, "applied"),
    ]


def test_with_live_absent_only_the_plans_own_arguments_get_its_receipt(live, simulation):
    plan = plan_reversal(live)
    first = plan.confirm()
    simulation.kill_script()

    assert plan.confirm() == first
    with pytest.raises(punchin.PunchinError):
        live.call(plan.tool, plan.confirmation | {"endBeats": 7})
    with pytest.raises(punchin.PunchinError):
        live.call("transport_play", plan.confirmation)


def test_opening_another_set_interrupts_the_take_and_nothing_replays(live, sim):
    waiting = live.plan_arm("Vocal")
    plan = live.plan_take("Bass", start=16, end=80)
    take = plan.confirm()
    sim.advance(1)

    sim.open_set(builtin_set())
    calls = len(sim.calls)

    assert error_of(waiting.confirm).outcome == "not_executed"
    with pytest.raises(punchin.Partial) as replayed:
        plan.confirm()
    assert replayed.value.receipt.status == take.refresh().status == "interrupted"
    assert take.cancel().status == "interrupted"
    sim.advance(1)
    assert len(sim.calls) == calls and len(sim.set.track("Bass").arrangement) == 1


def test_twenty_reloads_leave_no_timer_or_listener_over(live, sim):
    plan_reversal(live).confirm()
    before = (sim.timer_count, sim.listener_count)

    for _ in range(20):
        sim.reload_scripts()
        plan_reversal(live).confirm()

    assert (sim.timer_count, sim.listener_count) == before
    sim.unload_scripts()
    assert (sim.timer_count, sim.listener_count) == (0, 0)
