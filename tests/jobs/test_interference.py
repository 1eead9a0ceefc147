"""What the user, another client or a stall does while a job is planned or under way."""

import pytest
from probes import refused, simulated

import punchin
from punchin.simulator import Switches

SWELL = {"track_id": "Pad", "clip_id": "Swell"}
HOLD = "hold_session_clip", {**SWELL, "duration_seconds": 1}
LAUNCH = "launch_clip", {"track_id": "Drums", "clip_id": 0}
STOP = "transport_stop", {}
TAKE = "record_arrangement_take", {"track_id": "Bass", "start_beats": 64, "end_beats": 66}


def outcomes(job):
    return [step.outcome for step in job.refresh().steps]


def armed(sim):
    return [track.name for track in sim.set.tracks if track.arm]


def test_a_stop_just_after_the_punch_out_keeps_the_take_and_ends_the_passes(live, sim):
    job = live.plan_take("Bass", 64, 66, passes=3).confirm()
    while not (sim.set.record_mode and sim.song.current_song_time > 66.2):
        sim.step()

    sim.user.stop()
    sim.advance(3)

    assert outcomes(job) == ["applied", "not_executed", "not_executed"]
    assert job.refresh().status == "interrupted" and not sim.set.is_playing


def test_a_stop_that_live_ignored_does_not_hide_the_users(live, sim):
    sim.user.play()
    sim.fail("Song.stop_playing", when="ignored")
    with pytest.raises(punchin.Partial):
        live.plan_stop().confirm()
    arm = "arm_track", {"track_id": "Keys", "armed": True}
    job = live.plan_job(arm, LAUNCH).confirm()

    sim.user.stop()
    sim.advance(1)

    assert outcomes(job) == ["applied", "not_executed"]


@pytest.mark.parametrize("how", ["the user's stop", "the emergency stop"])
def test_a_stop_during_a_stall_comes_before_the_next_step(live, sim, how):
    sim.user.play()
    job = live.plan_job(HOLD, LAUNCH).confirm()
    sim.advance(0.3)
    sim.stall(2)

    if how == "the emergency stop":
        live.cancel_all()
    else:
        sim.user.stop()
    sim.advance(3)

    assert outcomes(job)[1] == "not_executed" and not sim.set.track("Drums").playing_clip


def test_ticks_that_are_always_late_do_not_starve_a_job(live, sim):
    arms = [live.plan_arm(name) for name in ("Keys", "Drums")]
    job = live.plan_job(*arms).confirm()
    for _ in range(8):
        sim.stall(0.4)
        sim.advance(0.4)

    assert outcomes(job) == ["applied", "applied"]


@pytest.mark.parametrize("when", ["before the confirm", "while it waits"])
def test_a_step_does_not_fill_the_slot_of_another_scene(live, sim, when):
    sim.user.play()
    record = "record_session_take", {"track_id": "Bass", "clip_id": 2, "length_beats": 4}
    plan = live.plan_job(record, at=8)
    if when == "while it waits":
        plan.confirm()

    sim.user.add_scene(1)

    with pytest.raises(punchin.Refused, match="scenes"):
        plan.confirm().wait()
    assert sim.calls == []


def test_a_jobs_stop_does_not_end_work_that_began_after_its_plan(live, sim):
    sim.user.play()
    plan = live.plan_job(STOP)
    hold = live.plan_hold(live.clip("Pad", 0), seconds=4).confirm()

    with refused(live, "state_changed"):
        plan.confirm()
    assert hold.wait().status == "complete"


@pytest.mark.parametrize("start", [TAKE, ("transport_play", {})])
def test_a_stop_cannot_go_together_with_a_start(live, start):
    with refused(live, "cannot_share_a_tick"):
        live.plan_job(start, STOP, together=True)


@pytest.mark.parametrize("lit", [True, False])
def test_nothing_cuts_into_a_slot_that_the_user_is_recording(lit):
    with simulated(slot_recording_lights_session_record=lit) as live:
        live.simulator.user.play()
        live.simulator.advance(0.1)
        stop = live.plan_stop()
        live.simulator.user.launch("Bass", 2)
        live.simulator.advance(3)

        with pytest.raises(punchin.Refused) as caught:
            live.plan_take("Keys", 64, 66, prepare=True)
        assert caught.value.fix_all is None
        with refused(live, "recording"):
            live.plan_arm("Bass", armed=False)
        with refused(live, "state_changed"):
            stop.confirm()
        assert live.plan_stop().warnings == ("This ends a recording.",)


@pytest.mark.parametrize("switches", [Switches(), Switches(api_arm_spreads_to_links=False)])
def test_linked_tracks_are_prepared_and_put_back(switches):
    with simulated(switches=switches) as live:
        live.simulator.user.link_tracks("Keys", "Pad")

        live.plan_take(["Keys", "Pad"], 64, 66, prepare=True, restore=True).confirm().wait()

        assert armed(live.simulator) == ["Bass"]


def test_a_plan_keeps_its_track_as_a_step(live, sim):
    plan = live.plan("arm_track", track_id="track-3", armed=True)
    sim.user.delete_track("Drums")

    live.plan_job(plan).confirm().wait()

    assert armed(sim) == ["Bass", "Keys"]


def test_a_job_as_a_step_keeps_its_restoring_and_never_drops_its_timing(live, sim):
    live.plan_job(live.plan_take("Keys", 64, 66, prepare=True, restore=True)).confirm().wait()
    assert armed(sim) == ["Bass"] and not sim.set.punch_in

    sim.user.play()
    cue = live.plan_job(LAUNCH, at="next bar")
    with refused(live, "invalid_arguments"):
        live.plan_job(cue)
