"""Reading, cancelling, finishing and outliving a take's handle."""

import pytest
from scripts import writes

import punchin
from punchin.simulator import Switches, builtin_set


def begin(live, start=16, beats=4):
    take = live.plan_take("Bass", start=start, end=start + beats).confirm()
    live.simulator.advance(0.2)
    return take


def refusal(call):
    with pytest.raises(punchin.Refused) as caught:
        call()
    return caught.value.codes


def lose(live, start):
    take = begin(live, start)
    live.simulator.user.set(record_mode=False)
    live.simulator.advance(0.05)
    live.simulator.user.stop()
    return take


def test_a_cancel_releases_only_once_the_stop_is_seen_and_keeps_the_material(live, sim):
    take = begin(live)
    assert refusal(take.finish) == ["handle_not_ended"]

    pending = live.plan("finish_arrangement_take", take_id=take.id, cancel=True).confirm()
    sim.advance(0.5)
    finished = live.plan("finish_arrangement_take", take_id=take.id).confirm()

    assert (pending["status"], pending["released"]) == ("stopping", False)
    assert (finished["status"], finished["released"]) == ("cancelled", True)
    assert (finished["cancelRequested"], finished["rangeCovered"]) == (True, False)
    made = sim.set.track("Bass").arrangement[1]
    assert [(clip["startBeats"], clip["endBeats"]) for clip in finished["clips"]] == [
        (16, made.end)
    ]
    assert live.takes() == ()


def test_no_version_deadline_or_change_of_status_refuses_a_cancel(live, sim):
    take = live.plan_take("Bass", start=16, end=64).confirm()
    cancel = live.plan(take.kind.finisher, take_id=take.id, cancel=True, expected_state_version=1)
    sim.advance(1)
    live.deadline = 0

    cancel.confirm()
    sim.advance(0.5)

    assert (take.refresh().status, sim.set.is_playing) == ("cancelled", False)


def test_a_cancel_binds_only_its_own_take(live, sim):
    first = begin(live, 16, 1)
    cancel = live.plan(first.kind.finisher, take_id=first.id, cancel=True)
    first.wait()
    second = begin(live, 20, 1)

    cancel.confirm()

    assert second.wait().range_covered


@pytest.mark.parametrize("first", ["cancel", "stop"])
def test_a_second_stop_joins_the_first(first):
    with punchin.simulate(switches=Switches(deferred_ticks=8)) as live:
        sim, take = live.simulator, begin(live)
        sim.advance(0.2)
        plans = {
            "cancel": live.plan(take.kind.finisher, take_id=take.id, cancel=True),
            "stop": live.plan_stop(),
        }
        # The first confirm is not waited for.
        live.timeout, patience = 0.001, live.timeout
        try:
            plans.pop(first).confirm()
        except punchin.OutcomeUnknown:
            assert first == "stop"
        live.timeout = patience
        assert sim.set.is_playing
        plans.popitem()[1].confirm()
        sim.advance(1)

        assert writes(sim.calls).count("stop_playing()") == 1
        assert (take.refresh().status, sim.set.start_time) == ("cancelled", 16)


def test_cancel_all_stops_the_take(live, sim):
    take = begin(live)

    live.cancel_all()

    assert (take.refresh().status, sim.set.is_playing) == ("cancelled", False)


def test_a_retake_is_not_counted_as_the_cancelled_takes_material(live, sim):
    sim.user.set(count_in_duration=1)
    first = begin(live).cancel()

    begin(live).wait()

    assert (first.refresh().clips, first.refresh().range_covered) == ((), False)


def test_a_clip_of_the_users_is_not_counted_as_the_takes(live, sim):
    take = live.plan_take("Bass", start=16, end=20).confirm()
    sim.user.add_arrangement_clip("Bass", 16, 20)
    sim.advance(1)

    take = take.refresh()

    assert (take.status, take.clips, take.range_covered) == ("start_failed", (), False)


def test_a_receipt_follows_its_track_and_clips(live, sim):
    take = begin(live).wait()

    sim.user.move_track("Bass", 0)
    assert take.refresh().clips[0].id == "track-0:arrangement-clip-1"
    sim.user.resize_clip(sim.set.track("Bass").arrangement[1], 16, 20 - 0.9e-5)
    assert take.refresh().range_covered
    sim.user.resize_clip(sim.set.track("Bass").arrangement[1], 16, 20 - 1.1e-5)
    assert not take.refresh().range_covered
    sim.user.delete_track("Bass")
    assert (take.refresh().track_id, take.refresh().clips) == (None, ())


def test_the_17th_take_evicts_the_oldest_that_ended_cleanly(live):
    lost = lose(live, 100)
    takes = [begin(live, 16 + beat, 1).wait() for beat in range(15)]
    assert len(live.takes()) == 16

    takes.append(begin(live, 40, 1).wait())

    assert [take.id for take in live.takes()] == [take.id for take in (lost, *takes[1:])]
    evicted = takes[0].refresh()
    assert (evicted.status, evicted.range_covered, evicted.retained) == ("stopped", True, False)


def test_sixteen_takes_that_need_attention_refuse_a_17th(live):
    lost = [lose(live, 16 + 4 * index) for index in range(16)]

    assert refusal(lambda: begin(live, 100)) == ["too_many_takes"]
    lost[3].finish()
    assert begin(live, 100).wait().range_covered


def test_opening_another_set_interrupts_the_take_and_replays_nothing(live, sim):
    old_set, unconfirmed = sim.set, live.plan_take("Bass", start=32, end=36)
    plan = live.plan_take("Bass", start=16, end=20)
    take = plan.confirm()
    sim.advance(0.5)

    sim.open_set(builtin_set())
    sim.calls.clear()

    assert not (old_set.is_playing or old_set.record_mode)
    last = take.refresh()
    assert (last.status, last.reason, last.retained) == ("interrupted", "script_unloaded", False)
    assert "restarted" in last.note
    assert refusal(lambda: live.plan(take.kind.finisher, take_id=take.id)) == ["handle_lost"]
    assert refusal(unconfirmed.confirm) == ["plan_expired"]
    with pytest.raises(punchin.Partial):
        plan.confirm()
    assert (sim.calls, live.takes()) == ([], ())


def test_after_a_crash_the_stop_is_unproven_and_the_recording_is_not_adopted(live, sim):
    take = begin(live)
    live.simulation.kill_script()
    live.simulation.start_script()
    sim.calls.clear()
    sim.advance(3)

    last = take.refresh()

    assert (last.status, last.outcome) == ("recording", "unknown")
    assert "unproven" in last.note
    assert (sim.calls, sim.set.record_mode) == ([], True)
