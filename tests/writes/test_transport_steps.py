"""Play, stop, audition, and putting the user's setup back."""

import pytest
from probes import after, partly, play_from_session, refused, restart, saved_set, simulated, written

USERS = {
    "loop": True, "loop_start": 4.0, "loop_length": 8.0, "punch_in": False, "punch_out": False,
    "arrangement_overdub": True, "session_automation_record": True, "start_time": 6.0,
}  # fmt: skip


@pytest.fixture
def live():
    with simulated(saved_set()) as client:
        client.simulator.user.set(**USERS)
        yield client


def setup(sim):
    return {name: getattr(sim.set, name) for name in USERS}


def audition(live, start=200, end=204, tracks=("track-0",)):
    return live.plan(
        "audition_arrangement_passage", track_ids=tracks, start_beats=start, end_beats=end
    )


def listen(live, *passage):
    plan = audition(live, *passage)
    plan.confirm()
    live.plan_stop().confirm()
    return plan.command_id


def record(live, start=64):
    take = live.plan_take("Bass", start=start, end=start + 1).confirm().wait()
    take.finish()
    return take.id


@pytest.mark.parametrize(("origin", "beat"), [(None, 6), ("start", 6), ("continue", 8)])
def test_playback_starts_at_the_marker_or_continues(live, sim, origin, beat):
    sim.user.play()
    sim.advance(1)
    sim.user.stop()

    live.plan("transport_play", **{"from": origin}).confirm()

    assert sim.set.is_playing and sim.set.current_song_time == pytest.approx(beat, abs=0.1)


def test_a_transport_that_is_already_so_gets_no_call(live, sim):
    stop = live.plan_stop()
    assert not stop.confirm().write_requested
    sim.user.play()
    assert not live.plan_play().confirm().write_requested

    assert sim.calls == [] and sim.set.start_time == 6
    assert "nothing will be written" in stop.warnings[0]


@pytest.mark.parametrize("state", ["record_mode", "session_record", "is_counting_in"])
@pytest.mark.parametrize("usual", [True, False])
def test_a_stop_ends_every_kind_of_recording(state, usual):
    switches = ("stop_clears_record", "record_starts_playback", "count_in_reads_playing")
    with simulated(**dict.fromkeys(switches, usual)) as live:
        song = live.simulator.set
        live.simulator.user.set(start_time=6.0, **{state: True})

        live.plan_stop().confirm()

        assert not (song.is_playing or song.record_mode or song.session_record)
        assert not song.is_counting_in and song.start_time == 6


def test_a_stop_follows_the_transport_as_it_is_at_the_confirm(live, sim):
    early = live.plan_stop()
    sim.user.play()
    late = live.plan_stop()

    early.confirm()
    late.confirm()

    assert written(sim) == ["Song.stop_playing"] and sim.set.start_time == 6


@pytest.mark.parametrize("state", ["record_mode", "session_record", "is_counting_in"])
@pytest.mark.parametrize("recording_already", [False, True])
def test_a_stop_spares_a_recording_that_the_user_began_since(live, sim, state, recording_already):
    sim.user.set(record_mode=recording_already)
    plan = live.plan_stop()
    sim.user.set(is_playing=False)
    sim.user.set(**{state: True})

    with refused(live, "state_changed"):
        plan.confirm()


def test_a_stop_ends_our_own_take_even_if_it_began_since(live, sim):
    plan = live.plan_stop()
    live.plan_take("Bass", start=64, end=80).confirm()
    sim.advance(0.5)

    assert plan.confirm().verified and not sim.set.record_mode


def test_an_audition_does_not_start_after_a_long_stall(live, sim):
    after(sim, "Song.start_time", lambda: sim.stall(6))

    assert "stall" in partly(audition(live))["error"]
    assert "Song.start_playing" not in written(sim)


def test_a_second_stop_joins_the_first():
    with simulated(deferred_ticks=3) as live:
        sim, other = live.simulator, live.simulation.connect()
        sim.user.set(start_time=6.0, is_playing=True)
        first, second, receipts = live.plan_stop(), other.plan_stop(), []
        after(sim, "Song.stop_playing", lambda: receipts.append(second.confirm()))

        first.confirm()

        assert written(sim) == ["Song.stop_playing"] and sim.set.start_time == 6
        assert receipts[0].verified and not receipts[0].write_requested


def test_an_audition_returns_its_tracks_loops_the_passage_and_plays(live, sim):
    play_from_session(sim, "Drums", "Keys")
    sim.user.set(is_playing=False, loop=False)
    plan = audition(live, tracks=["track-0", "track-1"])

    plan.confirm()

    assert plan.warnings == ("The Session still overrides 'Keys'.",)
    assert [t.name for t in sim.set.tracks if t.back_to_arranger] == ["Synths", "Keys"]
    assert setup(sim) == USERS | {"loop_start": 200, "loop_length": 4, "start_time": 200}
    assert sim.set.is_playing and 200 <= sim.set.current_song_time < 200.1


@pytest.mark.parametrize("passage", [(0, 1), (0, 512), (0.1, 512.1), (8239, 8240)])
def test_a_passage_at_a_limit_is_played(live, sim, passage):
    audition(live, *passage).confirm()

    assert (sim.set.loop_start, sim.set.loop_end) == pytest.approx(passage)


@pytest.mark.parametrize("passage", [(0, 0.99), (0, 512.01), (4, 4), (-1, 4), (8239, 8240.1)])
def test_a_passage_past_a_limit_is_refused(live, passage):
    with refused(live, "out_of_range"):
        audition(live, *passage)


def test_an_audition_needs_a_stop_and_tracks_that_can_return(live, sim):
    play_from_session(sim, "Bass")

    with refused(live, "transport_running", "track_armed", "group_track"):
        audition(live, tracks=["track-1", "track-2"])
    with refused(live, "out_of_range"):
        audition(live, tracks=[])


@pytest.mark.parametrize(
    "change",
    [
        {"is_playing": True},
        {"session_record": True},
        {"loop_length": 2.0},
        {"start_time": 1.0},
        {"loop": False},
    ],
    ids=str,
)
def test_an_audition_stops_writing_when_the_user_steps_in(live, sim, change):
    made = []

    def step_in():
        sim.user.set(**change)
        made.append(len(sim.calls))

    after(sim, "Song.loop_start", step_in)

    assert partly(audition(live))["error"].startswith("Stopped early")
    assert [len(sim.calls)] == made


def test_an_audition_that_the_user_started_instead_is_not_claimed(live, sim):
    after(sim, "Song.start_time", sim.user.play)

    assert not partly(audition(live))["verified"]
    assert "Song.start_playing" not in written(sim)


@pytest.mark.parametrize("which", [0, 1, 2])
def test_any_of_consecutive_commands_restores_the_setup_before_them_all(live, sim, which):
    commands = [record(live, 64), listen(live), record(live, 300)]

    live.plan_restore(commands[which]).confirm()

    assert setup(sim) == USERS


def test_a_take_id_restores_while_its_handle_is_still_kept(live, sim):
    take = live.plan_take("Bass", start=64, end=65).confirm()
    sim.advance(0.2)
    with refused(live, "take_unresolved", "recording"):
        live.plan_restore(take.id)
    take.wait()

    live.plan("restore_setup", take_id=take.id).confirm()

    assert setup(sim) == USERS


def test_the_users_setup_outlives_a_restart(live, sim):
    record(live, 64)
    restart(live)
    second = record(live, 80)
    restart(live)

    live.plan_restore(second).confirm()

    assert setup(sim) == USERS


def test_the_users_setup_outlives_a_save_under_a_new_name(live, sim):
    first = record(live, 64)
    sim.set.file_path = "/Music/Song 2.als"
    record(live, 80)

    live.plan_restore(first).confirm()

    assert setup(sim) == USERS


@pytest.mark.parametrize("characters", [0, 8])
def test_a_restore_needs_no_id_or_only_its_start(live, sim, characters):
    with refused(live, "nothing_to_restore"):
        live.plan("restore_setup")
    ids = {"command_id": record(live)[:characters] or None}

    live.plan("restore_setup", **ids).confirm()

    assert setup(sim) == USERS
    assert live.plan("restore_setup", **ids).summary.startswith("Nothing to restore")


@pytest.mark.parametrize(("start", "marker"), [(20, 20), (200, 100)])
def test_a_marker_past_the_sets_end_holds_up_nothing_else(live, sim, start, marker):
    sim.user.locate(100)
    plan = live.plan_restore(record(live, start))

    plan.confirm()

    assert setup(sim) == USERS | {"start_time": marker}
    assert any("beat 100" in warning for warning in plan.warnings) == (marker != 100)


@pytest.mark.parametrize(("marker", "restored"), [(100, 0), (92.5, 0), (92, 92)])
def test_a_marker_comes_back_only_as_far_as_the_users_brace_makes_room(live, sim, marker, restored):
    sim.user.set(loop_start=40.0, loop_length=20.0)
    sim.user.locate(marker)
    sim.user.set(start_time=float(marker))
    plan = live.plan_restore(listen(live, 0, 4))

    plan.confirm()

    assert (sim.set.loop_start, sim.set.start_time) == (40, restored)
    assert bool(plan.warnings) == (restored != marker)


def test_controls_that_the_user_has_changed_since_are_kept(live, sim):
    take = record(live)
    sim.user.set(loop_length=3.0, start_time=2.0)
    plan = live.plan_restore(take)

    plan.confirm()

    assert setup(sim) == USERS | {"loop_start": 64, "loop_length": 3, "start_time": 2}
    assert "loop start, loop length, start marker" in plan.details["leavesAlone"]


def test_a_control_that_the_user_changes_during_a_restore_is_kept(live, sim):
    take = record(live)
    after(sim, "Song.loop_length", lambda: sim.user.set(start_time=2.0))

    partly(live.plan_restore(take))

    assert sim.set.start_time == 2


def test_after_a_restore_a_value_like_ours_is_the_users_own(live, sim):
    first = record(live)
    live.plan_restore(first).confirm()
    sim.user.set(punch_in=True)

    assert not live.plan_restore(first).confirm().write_requested
    live.plan_restore(record(live, 80)).confirm()

    assert setup(sim) == USERS | {"punch_in": True}


def test_an_audition_that_failed_half_way_is_still_restored(live, sim):
    plan = audition(live)
    sim.fail("Song.loop_start", skip=2)
    partly(plan)
    assert 4 < sim.set.loop_start < 200

    live.plan_restore(plan.command_id).confirm()

    assert setup(sim) == USERS


@pytest.mark.parametrize("when", ["before", "after", "ignored"])
@pytest.mark.parametrize("call", ["Song.loop_length", "Song.start_time", "Song.punch_in"])
def test_a_restore_that_failed_half_way_can_be_finished(live, sim, call, when):
    take = record(live)
    sim.fail(call, when=when)
    partly(live.plan_restore(take))

    live.plan_restore(take).confirm()

    assert setup(sim) == USERS


def test_only_a_take_or_audition_that_ran_on_this_set_is_restored(live, sim):
    planned, other, ran = audition(live), live.plan_arm("Keys"), listen(live)
    other.confirm()
    for command in (planned.command_id, other.command_id, "nonsense"):
        with refused(live, "nothing_to_restore"):
            live.plan_restore(command)
    with refused(live, "invalid_arguments"):
        live.plan("restore_setup", command_id=ran, take_id=other.command_id)

    sim.user.set(session_record=True)
    with refused(live, "recording"):
        live.plan_restore(ran)

    another = saved_set()
    another.file_path = "/Music/Other.als"
    sim.open_set(another)
    with refused(live, "nothing_to_restore"):
        live.plan_restore(ran)
