"""Jobs: one plan, one confirm, and steps that each run at most once."""

import asyncio

import pytest
from probes import after, play_from_session, refused, restart, simulated, written

import punchin

PLAY, STOP = ("transport_play", {}), ("transport_stop", {})
PHRASE = {"track_id": "track-3", "clip_id": "track-3:clip-0"}


def arm(track, armed=True):
    return "arm_track", {"track_id": track, "armed": armed}


def take(start=64, end=66, track="track-1"):
    return "record_arrangement_take", {"track_id": track, "start_beats": start, "end_beats": end}


def outcomes(job):
    return [step.outcome for step in job.steps]


def ended(job):
    with pytest.raises(punchin.Partial) as caught:
        job.wait()
    return caught.value.receipt


def as_the_user_has_it(sim):
    song = sim.set
    controls = (song.loop, song.loop_start, song.loop_length, song.punch_in, song.punch_out)
    return controls, [track.name for track in song.tracks if track.arm]


@pytest.fixture
def messy(live, sim):
    """Session clips play, the armed Bass among them, and Vocal is armed too."""
    sim.user.set(loop=True, loop_start=4.0, loop_length=8.0)
    live.plan_arm("Vocal").confirm()
    play_from_session(sim, "Drums", "Bass")
    return as_the_user_has_it(sim)


def test_each_step_is_planned_on_what_the_earlier_ones_leave(live, sim):
    gate = "set_clip_timing", {**PHRASE, "launch_mode": "gate", "launch_quantization": "none"}
    plan = live.plan_job(gate, PLAY, ("hold_session_clip", {**PHRASE, "duration_seconds": 0.5}))
    assert sim.calls == [] and "3. Hold" in str(plan)

    job = plan.confirm().wait()

    assert (job.status, outcomes(job)) == ("complete", ["applied"] * 3)
    assert live.hold(job.steps[2].command_id).status == "complete"
    assert plan.confirm().id == job.id and written(sim).count("Song.start_playing") == 1


def test_a_bad_step_refuses_the_whole_plan_and_is_named(live):
    with refused(live, "transport_running") as caught:
        live.plan_job(PLAY, take())

    assert str(caught.value).startswith("Step 2: Live is playing.")


@pytest.mark.parametrize(
    ("steps", "code"),
    [
        ([], "out_of_range"),
        ([PLAY] * 33, "out_of_range"),
        ([("list_tracks", {})], "invalid_arguments"),
        ([("loop_passage", {})], "unknown_tool"),
        ([("cancel_all_workflows", {})], "invalid_arguments"),
        ([("finish_job", {"job_id": "x"})], "invalid_arguments"),
        ([("run_steps", {"steps": []})], "invalid_arguments"),
        ([("arm_track", {"track_id": "track-3"})], "invalid_arguments"),
        ([PLAY, arm("step-1")], "out_of_range"),
        ([take(), take()], "range_occupied"),
    ],
)
def test_what_cannot_be_a_job(live, steps, code):
    with refused(live, code):
        live.plan_job(*steps)


def test_arguments_that_are_no_object_are_refused_plainly(live):
    with refused(live, "invalid_arguments") as caught:
        live.plan("run_steps", steps=[{"tool": "transport_play", "arguments": []}])

    assert "must be an object" in str(caught.value)


def test_a_step_works_on_the_track_that_an_earlier_one_makes(live, sim):
    new = "create_track", {"type": "midi", "name": "Lead"}

    live.plan_job(new, arm("track-1", False), arm("step-1"), take(track="step-1")).confirm().wait()

    assert len(sim.set.track("Lead").arrangement) == 1


def test_a_step_works_on_the_copy_that_an_earlier_one_makes(live, sim):
    reverse = live.plan_reverse(live.clip("Keys", 0), start=0, end=8)
    copy = {**PHRASE, "clip_id": "step-1"}

    live.plan_job(reverse, ("launch_clip", copy)).confirm().wait()

    assert "reversed" in sim.set.track("Keys").playing_clip.name
    with refused(live, "unforeseeable"):
        live.plan_job(reverse, ("reverse_midi_phrase", {**copy, "start_beats": 0, "end_beats": 8}))


def test_a_step_follows_its_track_when_tracks_move(live, sim):
    plan = live.plan_job(PLAY, arm("track-3"))
    after(sim, "Song.start_playing", lambda: sim.user.delete_track("Drums"))

    plan.confirm().wait()

    assert sim.set.track("Keys").arm


def test_a_step_whose_plan_the_user_has_changed_does_not_run(live, sim):
    job = live.plan_job(take(), arm("track-1", False), arm("track-3")).confirm()
    sim.advance(0.5)
    sim.set.track("Bass").name = "Low end"

    job = ended(job)

    assert (job.status, outcomes(job)) == ("failed", ["applied", "refused", "not_executed"])
    assert sim.set.track("Low end").arm and "Step 2" in job.reason


def test_a_job_that_wrote_nothing_is_refused(live, sim):
    job = live.plan_job(arm("track-1"), arm("track-3")).confirm()
    sim.set.track("Keys").name = "Piano"

    with refused(live, "state_changed"):
        job.wait()
    assert live.receipt(job.id).outcome == "refused"


@pytest.mark.parametrize("how", ["user", "another client", "stall"])
def test_a_stop_or_a_long_stall_ends_the_job(how):
    with simulated(deferred_ticks=3) as live:
        sim, stop = live.simulator, live.plan_stop()
        sim.user.play()
        route = "set_track_routing", {"track_id": "track-3", "monitoring": "in"}
        job = live.plan_job(route, arm("track-3"), arm("track-0")).confirm()

        {"user": sim.user.stop, "another client": stop.confirm, "stall": lambda: sim.stall(6)}[
            how
        ]()

        assert outcomes(ended(job))[2] == "not_executed" and not sim.set.track("Drums").arm


def test_a_stall_in_the_middle_of_a_take_does_not(live, sim):
    job = live.plan_job(take(64, 96), arm("track-3")).confirm()
    sim.advance(2)
    sim.stall(6)

    assert job.wait().status == "complete"


def test_its_own_stop_does_not_end_a_job(live, sim):
    assert live.plan_job(PLAY, STOP, arm("track-3")).confirm().wait().status == "complete"


def test_what_later_steps_need_is_claimed(live, sim):
    sim.user.play()
    hold = live.plan_hold(live.clip("Pad", 0), seconds=4)
    job = live.plan_job(hold, arm("track-3")).confirm()

    with refused(live, "job_running"):
        live.plan_arm("Keys")
    live.plan_arm("Drums").confirm()
    assert job.wait().status == "complete"


def test_steps_that_go_together_start_in_one_tick_or_not_at_all(live, sim):
    plan = live.plan_job(arm("track-0"), arm("track-3"), together=True)
    job = plan.confirm()
    assert outcomes(job) == ["pending"] * 2 and written(sim) == ["Track.arm"] * 2
    job.wait()

    plan = live.plan_job(arm("track-0", False), arm("track-3", False), together=True)
    sim.set.track("Keys").arm = False
    with refused(live, "state_changed"):
        plan.confirm()
    with refused(live, "cannot_share_a_tick"):
        live.plan_job(arm("track-0", False), arm("track-0", False), together=True)


def test_a_prepared_take_is_recorded_and_everything_is_put_back(live, sim, messy):
    with refused(live, "transport_running", "track_armed", "track_overridden") as caught:
        live.plan_take("Bass", start=64, end=66)
    assert caught.value.fix_all.arguments["restore"] is True

    job = live.plan_take("Bass", start=64, end=66, prepare=True, restore=True).confirm().wait()

    assert live.take(job.steps[5].command_id).range_covered
    assert as_the_user_has_it(sim) == messy


def test_preparing_alone_puts_nothing_back(live, sim, messy):
    live.plan_take("Bass", start=64, end=66, prepare=True).confirm().wait()

    assert sim.set.punch_in and not sim.set.track("Vocal").arm


def test_preparing_is_not_offered_over_a_recording_or_a_hold(live, sim):
    sim.user.play()
    hold = live.plan_hold(live.clip("Pad", 0), seconds=8).confirm()
    for _ in range(2):
        with pytest.raises(punchin.Refused) as caught:
            live.plan_take("Bass", start=64, end=66, prepare=True)
        assert caught.value.fix_all is None
        hold.cancel()
        sim.user.set(session_record=True)


@pytest.mark.parametrize("ending", ["cancel", "user's stop", "transport_stop", "failure"])
def test_restoring_follows_an_early_end(live, sim, messy, ending):
    if ending == "failure":
        sim.fail("Track.back_to_arranger")
    job = live.plan_take("Bass", start=64, end=80, prepare=True, restore=True).confirm()
    sim.advance(2)

    if ending == "cancel":
        assert job.cancel().status == "cancelled"
    elif ending == "user's stop":
        sim.user.stop()
    elif ending == "transport_stop":
        live.plan_stop().confirm()

    assert ended(job).outcome == "partial" and as_the_user_has_it(sim) == messy
    assert written(sim).count("Song.stop_playing") <= 2 and not sim.set.record_mode


@pytest.mark.parametrize("ending", ["emergency", "unload", "lost ownership"])
def test_restoring_does_not_follow(live, sim, messy, ending):
    job = live.plan_take("Bass", start=64, end=72, prepare=True, restore=True).confirm()
    sim.advance(2)

    if ending == "emergency":
        assert isinstance(live.cancel_all()[0], punchin.Job)
    elif ending == "unload":
        sim.reload_scripts()
    else:
        sim.user.launch("Keys", 0)
    sim.advance(6)

    assert {step.outcome for step in job.refresh().steps if step.restores} == {"not_executed"}
    assert sim.set.punch_in and not sim.set.track("Vocal").arm and not sim.set.record_mode


def test_restoring_spares_the_jobs_purpose(live, sim):
    listen = "audition_arrangement_passage", {"track_ids": ["track-3"]}
    listen[1].update(start_beats=8, end_beats=12)

    live.plan_job(arm("track-1", False), listen, arm("track-0"), restore=True).confirm().wait()

    assert sim.set.loop and sim.set.track("Bass").arm and sim.set.track("Drums").arm


def test_no_step_runs_after_a_restart(live, sim):
    job = live.plan_job(arm("track-1"), take(64, 80), arm("track-3")).confirm()
    sim.advance(1)
    restart(live)
    sim.advance(10)

    assert outcomes(live.job(job.id)) == ["applied", "unknown", "not_executed"]
    assert not sim.set.track("Keys").arm


def test_asyncio_prepares_too(live, sim, messy):
    async def record():
        plan = await punchin.AsyncLive(live).plan_take("Bass", 64, 66, prepare=True, restore=True)
        return await (await plan.confirm()).wait()

    assert isinstance(asyncio.run(record()), punchin.AsyncJob)
    assert as_the_user_has_it(sim) == messy


def test_a_failed_stop_needs_attention_until_a_cancel_ends_it(live, sim):
    job = live.plan_job(take(), restore=True).confirm()
    sim.fail("Song.stop_playing")

    assert ended(job).status == "needs_attention"

    assert job.cancel().status == "cancelled" and not (sim.set.is_playing or sim.set.punch_in)


def test_an_audition_that_never_set_the_loop_restores_nothing(live, sim):
    play_from_session(sim, "Keys")
    sim.user.stop()
    plan = live.plan(
        "audition_arrangement_passage", track_ids=["Keys"], start_beats=8, end_beats=12
    )
    after(sim, "Track.back_to_arranger", lambda: sim.user.set(loop_start=2.0))
    with pytest.raises(punchin.Partial):
        plan.confirm()

    live.plan_restore(plan.command_id).confirm()

    assert sim.set.loop_start == 2


def test_a_prepared_hold_gets_its_launch_mode_back(live, sim):
    sim.user.play()
    clip = sim.set.track("Keys").slots[0]
    before = clip.launch_mode, clip.launch_quantization

    plan = live.plan_hold(live.clip("Keys", 0), seconds=0.5, prepare=True, restore=True)

    assert plan.confirm().wait().status == "complete" and sim.set.is_playing
    assert (clip.launch_mode, clip.launch_quantization) == before
