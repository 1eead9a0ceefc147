"""Strict requests, and every limit at its edge and one past it."""

import math

import msgpack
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


def ping(**arguments):
    return {"tool": "ping", "arguments": arguments}


def is_refused(reply):
    return "error" in reply and reply["error"]["code"] == "invalid_request"


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"startBeats": True}, "startBeats"),
        ({"startBeats": "16"}, "startBeats"),
        ({"startBeats": math.nan}, "startBeats"),
        ({"endBeats": math.inf}, "endBeats"),
        ({"endBeats": None}, "endBeats"),
        ({"trackId": 1}, "trackId"),
        ({"trackId": b"track-1"}, "trackId"),
        ({"start_beats": 16}, "start_beats"),
        ({"dryRun": 0}, "dryRun"),
        ({"dryRun": "false"}, "dryRun"),
        ({"expectedStateVersion": 1.5}, "expectedStateVersion"),
    ],
    ids=str,
)
def test_a_wrong_argument_is_named_and_never_coerced(live, change, named):
    version = live.call("ping")["stateVersion"]
    good = {"expectedStateVersion": version, "trackId": "track-1", "startBeats": 16, "endBeats": 20}

    error = error_of(live.call, "record_arrangement_take", good | change)

    assert error.code == "invalid_arguments" and named in str(error)


def test_every_wrong_argument_is_listed_at_once(live):
    error = error_of(live.plan, "record_arrangement_take", track_id=1, start_beats=[])

    assert error.codes == ["invalid_arguments"] * 3


@pytest.mark.parametrize(
    "data", [b"", b"\xc1", b"{}", b"\x90", b"\x80\x00", b"\x81\xa1\xff\x00", b"\x91" * 5000]
)
def test_bytes_that_are_no_request_get_an_error(simulation, data):
    assert is_refused(ask(simulation, data))


@pytest.mark.parametrize(("protocol", "advice"), [(0, "the client"), (2, "punchin install")])
def test_another_protocol_is_told_which_side_to_update(simulation, protocol, advice):
    reply = ask(simulation, {"protocol": protocol, "id": 7, "tool": "ping"})

    assert reply["error"]["code"] == "protocol_mismatch" and advice in reply["error"]["message"]
    assert reply["id"] == 7


def test_an_unknown_tool_is_answered_with_the_known_ones(live):
    error = error_of(live.call, "list_track")

    assert error.code == "unknown_tool" and "list_tracks" in str(error)


@pytest.mark.parametrize("past", [0, 1])
def test_a_request_holds_320_kib(simulation, past):
    overhead = len(msgpack.packb({"protocol": 1, **ping(pad=bytes(100_000))})) - 100_000

    reply = ask(simulation, ping(pad=bytes(320 * 1024 - overhead + past)))

    assert is_refused(reply) == bool(past)


@pytest.mark.parametrize("lists", [7, 8])
def test_a_request_holds_65536_values(simulation, lists):
    assert is_refused(ask(simulation, ping(items=[[0] * 8192] * lists))) == (lists == 8)


@pytest.mark.parametrize("past", [0, 1])
def test_a_list_holds_8192_items(simulation, past):
    assert is_refused(ask(simulation, ping(items=[0] * (8192 + past)))) == bool(past)


@pytest.mark.parametrize("past", [0, 1])
def test_a_request_nests_8_deep(simulation, past):
    value = 0
    for _ in range(6 + past):  # The request and its arguments are the first two levels.
        value = [value]

    assert is_refused(ask(simulation, ping(value=value))) == bool(past)


def test_text_holds_1024_characters(live):
    live.plan("create_track", type="midi", name="é" * 1024)

    assert "1024" in str(error_of(live.plan, "create_track", type="midi", name="é" * 1025))


def test_a_wait_lasts_30_seconds_at_most(live, sim):
    after, began = live.call("get_events")["position"], sim.now

    assert live.call("get_events", {"after": after, "waitSeconds": 30})["events"] == []

    assert sim.now - began == pytest.approx(30, abs=0.1)
    for seconds in (30.001, -0.001):
        error = error_of(live.call, "get_events", {"after": after, "waitSeconds": seconds})
        assert error.code == "invalid_arguments"


def test_256_plans_can_be_open_and_a_cancel_is_never_crowded_out(live, sim, playing):
    hold, vocal = plan_hold(live, seconds=8).confirm(), live.track("Vocal")
    plans = [live.plan_arm(vocal) for _ in range(256)]

    assert error_of(live.plan_arm, vocal).code == "too_many_plans"
    assert hold.cancel().status == "cancelled"
    plans[0].confirm()
    live.plan_arm(vocal, armed=False)
    assert error_of(live.plan_arm, vocal, armed=False).code == "too_many_plans"
    sim.stall(61)
    live.plan_arm(vocal, armed=False)


@pytest.mark.parametrize(("seconds", "outcome"), [(59.98, "applied"), (60.02, "not_executed")])
def test_a_token_lasts_60_seconds(live, sim, simulation, seconds, outcome):
    plan = plan_reversal(live)
    sim.stall(seconds)

    ask(simulation, confirm_request(simulation, plan))

    assert live.receipt(plan.command_id).outcome == outcome
    assert reversals(sim) == (outcome == "applied")


def test_a_wall_clock_set_back_does_not_lengthen_a_token(live, sim, simulation):
    kept, lapsed = plan_reversal(live), live.plan_play()
    simulation.clock.epoch_at_zero -= 24 * 3600

    kept.confirm()
    sim.stall(61)

    assert error_of(lapsed.confirm).code == "plan_expired"


@pytest.mark.parametrize(("seconds", "outcome"), [(59, "applied"), (61, "not_executed")])
def test_a_sleep_that_pauses_the_steady_clock_counts_against_a_token(
    live, sim, simulation, seconds, outcome
):
    live.plan_play()
    simulation.clock.epoch_at_zero -= 3600  # So that an older plan outlasts this one.
    plan = plan_reversal(live)
    simulation.clock.epoch_at_zero += seconds

    ask(simulation, confirm_request(simulation, plan))

    assert live.receipt(plan.command_id).outcome == outcome
    assert reversals(sim) == (outcome == "applied")


@pytest.fixture
def waits(live, sim, simulation, playing):
    """A hold, and as many replies waiting for its end as there can be."""
    hold = plan_hold(live, seconds=8).confirm()
    wait = {"tool": "get_session_clip_hold", "arguments": {"holdId": hold.id, "waitSeconds": 30}}
    calls = [post(simulation, wait) for _ in range(256)]
    live.call("ping")
    return wait, calls


def test_256_replies_can_wait(simulation, waits):
    wait, calls = waits

    assert not any(call.reply for call in calls)
    assert ask(simulation, wait)["error"]["code"] == "too_many_waits"
    calls[0].abandoned = True
    taken = post(simulation, wait)
    simulation.simulator.stall(8)
    assert reply_to(simulation, taken)["result"]["status"] == "complete"
    assert all(reply_to(simulation, call)["result"] for call in calls[1:])


def test_waiting_readers_cannot_crowd_out_a_commands_reply(live, waits):
    assert plan_reversal(live).confirm().reversal_verified
    assert live.call("cancel_all_workflows")["outcome"] == "applied"


def test_an_id_that_cannot_be_echoed_costs_nobody_a_reply(live, simulation):
    arguments = {"after": live.call("get_events")["position"], "waitSeconds": 0.05}
    bad, good = (
        post(simulation, {"id": id, "tool": "get_events", "arguments": arguments})
        for id in (1e300, "mine")
    )

    assert "error" in reply_to(simulation, bad)
    assert reply_to(simulation, good)["id"] == "mine"


def test_a_request_that_cannot_be_encoded_names_the_value(live):
    error = error_of(live.call, "list_clips", {"trackId": 1j})

    assert error.code == "invalid_arguments" and "trackId is 1j" in str(error)
