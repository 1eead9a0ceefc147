"""The event stream: every change of receipt, once, in order, from any position."""

import pytest
from protocol.talk import error_of, open_menu, plan_hold, plan_reversal, post, reply_to

import punchin
from punchin.simulator import builtin_set
from punchin.testing.simulation import Simulation


@pytest.fixture
def start(live):
    return live.call("get_events")["position"]


def arm_and_disarm(live, times):
    vocal, ids = live.track("Vocal"), []
    for number in range(times):
        plan = live.plan_arm(vocal, armed=bool(vocal.armed) == bool(number % 2))
        plan.confirm()
        ids.append(plan.command_id)
    return ids


def ended(events):
    return [event.command_id for event in events if event.final]


def test_a_stream_begins_at_the_call_and_follows_a_command_to_its_end(live, playing):
    plan_reversal(live).confirm()
    stream = live.events(idle=2)
    hold = plan_hold(live).confirm()

    events = list(stream)

    assert {event.command_id for event in events} == {hold.id}
    assert (events[0].outcome, events[0].observed["status"]) == ("pending", "active")
    assert (events[-1].outcome, events[-1].final) == ("applied", True)


def test_refused_and_expired_commands_are_events_and_reads_are_not(live, sim, start):
    refused, _ = live.plan_arm("Vocal"), live.plan_play()
    sim.user.delete_track("Vocal")
    error_of(refused.confirm)
    sim.stall(61)
    live.tracks()

    assert [event.outcome for event in live.events(start, idle=0)] == ["refused", "not_executed"]


def test_a_new_client_resumes_after_any_position_across_set_loads_and_crashes(
    live, sim, simulation, start
):
    ids = arm_and_disarm(live, 2)
    sim.open_set(builtin_set())
    sim.reload_scripts()
    ids += arm_and_disarm(live, 2)
    simulation.kill_script()
    simulation.start_script()
    ids += arm_and_disarm(live, 2)

    events = list(live.events(start, idle=0))

    assert ended(events) == ids
    for index, event in enumerate(events):
        resumed = simulation.connect().events(event.position, idle=0)
        assert [each.position for each in resumed] == [e.position for e in events[index + 1 :]]


def test_a_position_outlives_live_itself(live, disk, start):
    ids = arm_and_disarm(live, 1)
    live.simulation.close()
    for _ in range(2):
        with Simulation(store=disk) as later:
            ids += arm_and_disarm(later.connect(), 1)
            seen = ended(later.connect().events(start, idle=0))

    assert seen == ids


def test_an_open_stream_carries_on_through_a_set_load(live, sim):
    stream = live.events(idle=1)
    take = live.plan_take("Bass", start=16, end=80).confirm()
    assert next(stream).command_id == take.id

    sim.open_set(builtin_set())
    ids = arm_and_disarm(live, 1)

    assert ended(stream) == [take.id, *ids]


def test_an_open_stream_outlasts_a_long_stall(live, simulation):
    stream = live.events()
    ids = arm_and_disarm(live, 1)
    open_menu(simulation, 120)

    assert next(stream).command_id == ids[0]


def test_a_stream_ends_with_an_error_when_live_has_gone(live, simulation):
    stream = live.events()
    simulation.kill_script()

    with pytest.raises(punchin.NotConnected):
        next(stream)


def test_every_waiting_subscriber_gets_the_same_event(live, simulation, start):
    wait = {"tool": "get_events", "arguments": {"after": start, "waitSeconds": 30}}
    subscribers = [post(simulation, wait) for _ in range(50)]
    (command,) = arm_and_disarm(live, 1)

    firsts = [reply_to(simulation, each)["result"]["events"][0] for each in subscribers]

    assert firsts == [firsts[0]] * 50 and firsts[0]["commandId"] == command


def test_a_subscriber_that_stalls_far_behind_resumes_where_it_stopped(live, simulation, start):
    ids, stalled = arm_and_disarm(live, 1), simulation.connect().events(start, idle=0.1)
    first = next(stalled)

    ids += arm_and_disarm(live, 600)

    events = [first, *stalled]
    assert ended(events) == ids
    assert len({event.position for event in events}) == len(events)


@pytest.mark.parametrize("position", ["", "7", "abc:1", "000000000000:-1", "../../../../:1"])
def test_a_position_that_is_not_one_is_refused(live, position):
    assert error_of(live.call, "get_events", {"after": position}).code == "invalid_arguments"
