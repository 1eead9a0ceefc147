"""Plan, confirm, receipt: the rules, the outcomes and the order of checks."""

import pytest
from protocol.talk import (
    ask,
    confirm_request,
    error_of,
    plan_hold,
    plan_reversal,
    post,
    reply_to,
    reversals,
)

import punchin
from punchin.simulator import Switches


def test_a_plan_names_its_target_and_writes_nothing(live, sim, simulation):
    plan = plan_reversal(live)

    assert plan.reply["dryRun"] is True
    assert plan.details["method"] == "reverse_midi_phrase"
    assert "Phrase" in [target["name"] for target in plan.details["targets"]]
    assert plan.details["changes"] and plan.details["leavesAlone"]
    assert plan.reply["confirmation"]["expiresAt"] == int((simulation.clock.epoch() + 60) * 1000)
    assert live.receipt(plan.command_id).outcome == "planned"
    assert sim.calls == []


@pytest.mark.parametrize("dry_run", [{}, {"dryRun": True}])
def test_only_dry_run_false_executes(live, sim, dry_run):
    plan = plan_reversal(live)
    arguments = {name: value for name, value in plan.confirmation.items() if name != "dryRun"}

    reply = live.call(plan.tool, arguments | dry_run)

    assert reply["dryRun"] is True
    assert any("token was ignored" in warning for warning in reply["warnings"]) == (not dry_run)
    assert sim.calls == []


def test_dry_run_false_without_a_plan_does_nothing(live, sim):
    version = live.call("ping")["stateVersion"]
    arguments = {"expectedStateVersion": version, "dryRun": False}

    assert error_of(live.call, "transport_play", arguments).code == "invalid_arguments"
    assert sim.calls == []


def test_a_plan_needs_the_current_version(live):
    version = live.call("ping")["stateVersion"]

    by_position = {"trackId": "track-0", "armed": True}
    stale = error_of(live.plan, "transport_play", expected_state_version=version - 1)

    assert (stale.code, stale.error["stateVersion"]) == ("stale_state_version", version)
    assert error_of(live.call, "arm_track", by_position).code == "invalid_arguments"


def test_a_confirm_returns_the_plan_and_the_receipt_under_the_token(live, sim):
    plan = plan_reversal(live)

    reply = live.call(plan.tool, plan.confirmation)

    assert (reply["dryRun"], reply["outcome"], reply["replayed"]) == (False, "applied", False)
    assert (reply["commandId"], reply["requested"]) == (plan.command_id, plan.details)
    assert live.receipt(plan.command_id).observed == reply["observed"]
    assert reversals(sim) == 1


def test_a_command_that_needs_no_write_is_applied(live, sim):
    plan = live.plan_return("Pad")
    plan.confirm()

    assert (live.receipt(plan.command_id).outcome, sim.calls) == ("applied", [])


def test_a_change_to_bound_state_refuses_and_names_the_field(live, sim):
    plan = live.plan_arm("Vocal")
    sim.user.set_track("Vocal", name="Voice")

    refused = error_of(plan.confirm)

    assert (refused.code, refused.outcome) == ("state_changed", "refused")
    assert "name" in refused.blockers[0].message and "Voice" in refused.blockers[0].message
    assert sim.calls == []


def test_a_refusal_is_final_even_once_its_cause_has_gone(live, sim):
    plan = live.plan_arm("Vocal")
    sim.user.set_track("Vocal", name="Voice")
    first = error_of(plan.confirm)
    sim.user.set_track("Voice", name="Vocal")

    again = error_of(plan.confirm)

    assert again.blockers == first.blockers
    assert (first.error["replayed"], again.error["replayed"], sim.calls) == (False, True, [])


def test_another_clients_unrelated_work_does_not_void_a_plan(live, sim, simulation):
    plan = plan_reversal(live)
    simulation.connect().plan_arm("Vocal").confirm()

    assert plan.confirm().reversal_verified


def test_of_two_plans_for_one_change_only_the_first_runs(live, sim):
    first, second = plan_reversal(live), plan_reversal(live)
    first.confirm()

    assert error_of(second.confirm).code == "state_changed"
    assert reversals(sim) == 1


def test_rival_holds_confirmed_in_one_tick_give_one_press(live, sim, simulation, playing):
    plans = [plan_hold(client) for client in (live, simulation.connect())]
    calls = [post(simulation, confirm_request(simulation, plan)) for plan in plans]

    winner, loser = (reply_to(simulation, call) for call in calls)

    assert (winner["result"]["outcome"], loser["error"]["outcome"]) == ("pending", "refused")
    assert len(sim.calls) == 1


def test_a_write_that_has_not_read_back_refuses_a_conflicting_confirm(live, sim, simulation):
    plans = [live.plan_play(), live.plan_take("Bass", start=16, end=20)]
    calls = [post(simulation, confirm_request(simulation, plan)) for plan in plans]

    play, take = (reply_to(simulation, call) for call in calls)

    assert (play["result"]["outcome"], take["error"]["outcome"]) == ("applied", "refused")
    assert [call.name for call in sim.calls] == ["Song.start_playing"]


def test_a_second_stop_joins_the_first(live, sim, simulation, playing):
    plans = [live.plan_stop(), live.plan_stop()]
    calls = [post(simulation, confirm_request(simulation, plan)) for plan in plans]

    assert [reply_to(simulation, call)["result"]["outcome"] for call in calls] == ["applied"] * 2
    assert [call.name for call in sim.calls] == ["Song.stop_playing"]


def test_a_guard_that_fails_after_the_first_write_gives_partial(live, sim):
    take = live.plan_take("Bass", start=16, end=20).confirm()
    sim.user.add_arrangement_clip("Bass", 17, 18, "Mine")

    with pytest.raises(punchin.Partial):
        take.wait()

    assert sim.calls and not any(call.name == "Song.record_mode" for call in sim.calls)
    assert live.receipt(take.id).outcome == "partial"


@pytest.mark.parametrize("when", ["before", "ignored"])
def test_a_write_that_does_not_read_back_is_partial_and_is_not_retried(live, sim, when):
    plan = plan_reversal(live)
    sim.fail("Clip.apply_note_modifications", when=when)

    for replayed in (False, True):
        with pytest.raises(punchin.Partial) as partial:
            plan.confirm()
        assert partial.value.reply["replayed"] is replayed

    assert reversals(sim) == 1


def test_a_stall_cannot_use_up_the_wait_for_readback():
    with punchin.simulate(switches=Switches(deferred_ticks=3)) as live:
        call = post(live.simulation, confirm_request(live.simulation, live.plan_play()))
        live.simulator.step()
        assert call.reply is None
        live.simulator.stall(30)

        assert reply_to(live.simulation, call)["result"]["outcome"] == "applied"


OTHER_ARGUMENTS = [
    {"endBeats": 7},
    {"mode": "copy"},
    {"extra": 1},
    {"startBeats": "2"},
    {"planHash": "0" * 16},
    {"planHash": None},
    {"expectedStateVersion": 1},
]


@pytest.mark.parametrize("change", OTHER_ARGUMENTS, ids=str)
def test_mismatched_arguments_spend_nothing_and_give_the_true_outcome(live, sim, change):
    plan = plan_reversal(live)

    before = error_of(live.call, plan.tool, plan.confirmation | change)
    assert sim.calls == []
    plan.confirm()
    after = error_of(live.call, plan.tool, plan.confirmation | change)

    assert (before.code, before.outcome) == ("plan_mismatch", "planned")
    assert (after.code, after.outcome) == ("plan_mismatch", "applied")
    assert (after.command_id, reversals(sim)) == (plan.command_id, 1)


@pytest.mark.parametrize(
    ("tool", "change"),
    [
        ("transport_play", {}),
        ("list_tracks", {}),
        ("no_such_tool", {}),
        ("reverse_midi_phrase", {"planHash": 5}),
        ("reverse_midi_phrase", {"expectedStateVersion": "x"}),
    ],
    ids=str,
)
def test_no_malformed_confirm_calls_an_applied_command_refused(live, tool, change):
    plan = plan_reversal(live)
    plan.confirm()

    error = error_of(live.call, tool, plan.confirmation | change)

    assert (error.outcome, error.command_id) == ("applied", plan.command_id)


def test_the_same_arguments_spelled_another_way_match(live):
    plan = plan_reversal(live)
    respelled = dict(reversed(plan.confirmation.items())) | {"startBeats": 2.0, "name": None}

    assert live.call(plan.tool, respelled)["outcome"] == "applied"


def test_checks_run_as_arguments_then_receipt_then_deadline_then_bound_state(live, sim, simulation):
    done, late = live.plan_arm("Vocal"), live.plan_arm("Vocal")
    done.confirm()
    sim.user.set_track("Vocal", name="Voice")

    def overdue(plan, **change):
        request = confirm_request(simulation, plan, seconds=-1)
        return ask(simulation, request | {"arguments": plan.confirmation | change})

    assert overdue(done, armed=False)["error"]["code"] == "plan_mismatch"
    assert overdue(done)["result"]["replayed"]
    assert overdue(late, armed=False)["error"]["code"] == "plan_mismatch"
    assert overdue(late)["error"]["code"] == "deadline_passed"


def test_no_version_deadline_or_change_of_status_refuses_a_cancel(live, sim, simulation):
    take = live.plan_take("Bass", start=16, end=80).confirm()
    cancel = live.plan(
        "finish_arrangement_take", take_id=take.id, cancel=True, expected_state_version=0
    )
    sim.advance(1)
    assert (take.status, take.refresh().status) == ("starting", "recording")

    assert "result" in ask(simulation, confirm_request(simulation, cancel, seconds=-100))

    assert take.refresh(wait=10).status == "cancelled"
    assert not sim.set.record_mode and not sim.set.is_playing


def test_closing_a_client_cancels_nothing(sim, simulation, playing):
    with simulation.connect() as client:
        plan_hold(client).confirm()
    swell = sim.set.track("Pad").slots[0]

    sim.advance(0.9)
    assert swell.is_pressed
    sim.advance(0.2)
    assert not swell.is_pressed


def test_a_late_copy_of_cancel_all_spares_what_began_after_it(live, sim, playing):
    sent, exchange = [], live.transport.exchange
    live.transport.exchange = lambda *request: sent.append(request) or exchange(*request)
    live.cancel_all()
    copy = sent[-1]
    hold = live.plan_hold(live.clip("Pad", "Swell"), seconds=2).confirm()

    exchange(*copy)

    assert hold.wait().status == "complete"


def test_a_resend_that_forgot_dry_run_is_no_new_plan(live, sim):
    plan = plan_reversal(live)
    plan.confirm()
    version = live.call("ping")["stateVersion"]
    again = {name: value for name, value in plan.confirmation.items() if name != "dryRun"}

    error = error_of(live.call, plan.tool, again | {"expectedStateVersion": version})

    assert (error.code, error.outcome) == ("plan_mismatch", "applied")


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"endBeats": 7}, "Not as in the plan: endBeats."),
        ({"expectedStateVersion": 1}, "Not as in the plan: expectedStateVersion."),
        ({"planHash": "x"}, "The planHash is not the plan's."),
    ],
)
def test_a_mismatch_names_what_differs(live, change, named):
    plan = plan_reversal(live)

    assert named in str(error_of(live.call, plan.tool, plan.confirmation | change))


def test_every_fault_in_the_arguments_is_listed_at_once(live):
    quoted = {
        "trackId": "track-1",
        "startBeats": "64",
        "endBeats": "80",
        "expectedStateVersion": "1",
    }
    snake = {"track_id": "track-1", "expected_state_version": 1}

    assert len(error_of(live.call, "record_arrangement_take", quoted).blockers) == 3
    assert "in camelCase: trackId, trackIds, startBeats, endBeats" in str(
        error_of(live.call, "record_arrangement_take", snake)
    )


def test_a_started_command_stays_unknown_when_live_has_gone(live):
    plan = live.plan_take("Bass", start=64, end=80)
    plan.confirm()
    live.simulation.kill_script()

    for again in (plan.confirm, plan.withdraw):
        with pytest.raises(punchin.OutcomeUnknown):
            again()


def test_a_mismatch_on_a_closed_plan_does_not_advise_sending_it_again(live):
    plan = plan_reversal(live)
    plan.withdraw()

    (blocker,) = error_of(live.call, plan.tool, plan.confirmation | {"endBeats": 7}).blockers

    assert "ask for it again" in blocker.remedy


def test_the_emergency_stop_takes_a_confirms_habits_but_no_dry_run(live):
    take = live.plan_take("Bass", start=64, end=128).confirm()

    assert error_of(live.call, "cancel_all_workflows", {"dryRun": True}).code == "invalid_arguments"
    assert take.refresh().outcome == "pending"
    live.call("cancel_all_workflows", {"dryRun": False, "expectedStateVersion": 1})
    assert take.refresh().status == "cancelled"
