"""What a take writes, what it leaves alone, and when the transport stops being ours."""

import pytest
from scripts import writes

import punchin
from punchin.testing.faults import FaultyStore


def rolling(live, start=16, end=20):
    take = live.plan_take("Bass", start=start, end=end).confirm()
    live.simulator.advance(0.5)
    return take


def spans(sim, track="Bass"):
    return [(clip.start, clip.end) for clip in sim.set.track(track).arrangement]


@pytest.mark.parametrize("start", [64, 5000], ids=["past the end", "far past the end"])
def test_a_take_covers_its_range_wherever_the_playhead_was(live, sim, start):
    sim.user.locate(7)
    sim.user.play_notes([(40, start - 1, 0.5), (41, start + 2, 1), (42, start + 16, 1)])

    take = live.plan_take("Bass", start=start, end=start + 16).confirm().wait()

    assert spans(sim) == [(0, 16), (start, start + 16)]
    notes = sim.set.track("Bass").arrangement[1].notes
    assert [(note.pitch, note.start) for note in notes] == [(41, 2)]
    assert [(clip.start_beats, clip.end_beats) for clip in take.clips] == spans(sim)[1:]
    assert not (sim.set.is_playing or sim.set.record_mode)


def test_the_receipt_has_every_field_and_claims_no_performance(live):
    take = live.plan_take("Bass", start=16, end=17).confirm()
    assert (take.status, take.outcome) == ("starting", "pending")
    assert not (take.recording_requested or take.recording_verified or take.range_covered)

    take.wait()
    receipt = live.call("get_arrangement_take", {"takeId": take.id})

    expected = {
        "takeId": take.id,
        "trackId": "track-1",
        "status": "stopped",
        "reason": "end_reached",
        "startBeats": 16,
        "endBeats": 17,
        "recordingRequested": True,
        "recordingVerified": True,
        "countingIn": False,
        "cancelRequested": False,
        "rangeCovered": True,
        "performanceVerified": False,
        "cleanupErrors": [],
    }
    assert {key: receipt[key] for key in expected} == expected
    assert [clip["id"] for clip in receipt["clips"]] == ["track-1:arrangement-clip-1"]


def test_a_take_sets_the_punch_and_leaves_it_and_all_else(live, sim):
    song, bass = sim.set, sim.set.track("Bass")
    sim.user.set(loop=True, arrangement_overdub=True, session_automation_record=True)
    sim.user.set(count_in_duration=1, metronome=True)

    take = rolling(live)
    assert take.refresh().counting_in
    take.wait().finish()

    assert not (song.loop or song.arrangement_overdub or song.session_automation_record)
    assert (song.punch_in, song.punch_out, song.loop_start, song.loop_end) == (True, True, 16, 20)
    assert (bass.arm, song.count_in_duration, song.metronome) == (True, 1, True)
    assert spans(sim) == [(0, 16), (16, 20)]
    assert {call.name.removeprefix("Song.") for call in sim.calls} == {
        "loop", "arrangement_overdub", "session_automation_record", "punch_in", "punch_out",
        "loop_start", "loop_length", "current_song_time", "start_time", "record_mode",
        "stop_playing",
    }  # fmt: skip


def test_an_audio_take_makes_a_clip_with_a_file(live, sim):
    sim.user.set_track("Bass", armed=False)
    sim.user.set_track("Vocal", armed=True)

    take = live.plan_take("Vocal", start=0, end=2).confirm().wait()

    assert [clip.type for clip in take.clips] == ["audio"]
    assert sim.set.track("Vocal").arrangement[0].file_path.endswith(".wav")


def test_a_take_between_two_clips_touches_neither(live, sim):
    sim.user.add_arrangement_clip("Bass", 17.25, 24)

    live.plan_take("Bass", start=16, end=17.25).confirm().wait()

    assert spans(sim) == [(0, 16), (16, 17.25), (17.25, 24)]


def test_a_take_stops_with_no_client(live, sim):
    client = live.simulation.connect()
    client.plan_take("Bass", start=16, end=18).confirm()
    client.close()

    sim.advance(1.7)

    assert (sim.set.is_playing, sim.set.record_mode, spans(sim)[1]) == (False, False, (16, 18))
    assert [take.status for take in live.takes()] == ["stopped"]


def test_a_take_stops_on_display_ticks_alone(live, sim):
    take = rolling(live)
    sim.user.stop_timers()

    assert take.wait().range_covered


def test_a_confirm_sent_again_records_nothing_more(live, sim):
    plan = live.plan_take("Bass", start=16, end=17)
    plan.confirm()
    plan.confirm().wait()

    assert live.call(plan.tool, plan.confirmation)["replayed"]
    assert writes(sim.calls).count("record_mode(True)") == 1


def test_tempo_meter_and_names_keep_ownership_and_slowing_cuts_nothing_short(live, sim):
    take = rolling(live)
    sim.user.set(tempo=20, signature_numerator=7, metronome=True)
    sim.user.set_track("Bass", name="Sub", mute=True)

    assert take.wait().status == "stopped"
    assert spans(sim, "Sub")[1] == (16, 20)


TAKEOVERS = [
    ("topology_changed", lambda user: user.add_track("New")),
    ("topology_changed", lambda user: user.move_track("Bass", 0)),
    ("topology_changed", lambda user: user.delete_track("Bass")),
    ("topology_changed", lambda user: user.add_scene()),
    ("arms_changed", lambda user: user.set_track("Keys", armed=True)),
    ("arms_changed", lambda user: user.set_track("Keys", implicit_arm=True)),
    ("arms_changed", lambda user: user.set_track("Bass", armed=False)),
    ("arms_changed", lambda user: user.set_track("Bass", frozen=True)),
    ("session_changed", lambda user: user.launch("Drums", 0)),
    ("session_changed", lambda user: user.set_track("Drums", back_to_arranger=True)),
    ("routing_changed", lambda user: user.set_track("Bass", input_routing_type="No Input")),
    ("routing_changed", lambda user: user.set_track("Bass", monitoring="in")),
    ("punch_controls_changed", lambda user: user.set(loop=True)),
    ("punch_controls_changed", lambda user: user.set(punch_in=False)),
    ("punch_controls_changed", lambda user: user.set(punch_out=False)),
    ("punch_controls_changed", lambda user: user.set(loop_start=17)),
    ("punch_controls_changed", lambda user: user.set(loop_length=8)),
    ("punch_controls_changed", lambda user: user.set(arrangement_overdub=True)),
    ("punch_controls_changed", lambda user: user.set(session_automation_record=True)),
    ("session_record_started", lambda user: user.set(session_record=True)),
    ("user_turned_record_off", lambda user: user.set(record_mode=False)),
]


@pytest.mark.parametrize(("reason", "change"), TAKEOVERS)
def test_once_ownership_is_lost_nothing_is_written_but_record_off(live, sim, reason, change):
    take = rolling(live)
    sim.calls.clear()

    change(sim.user)
    sim.advance(3)

    with pytest.raises(punchin.Partial) as cancelled:
        take.cancel()
    lost = cancelled.value.receipt
    assert (lost.status, lost.reason) == ("ownership_lost", reason)
    with pytest.raises(punchin.Refused):
        take.finish()
    ours_to_end = reason != "user_turned_record_off"
    assert writes(sim.calls) == ["record_mode(False)"] * ours_to_end
    assert (sim.set.is_playing, sim.set.record_mode) == (True, False)
    live.plan_stop().confirm()
    assert not take.finish().retained


def test_playback_that_the_user_starts_during_the_setup_is_never_recorded(live, sim):
    take = live.plan_take("Bass", start=16, end=20).confirm()
    sim.user.play()
    sim.advance(1)

    assert take.refresh().reason == "user_started_transport"
    assert (sim.set.is_playing, sim.set.record_mode) == (True, False)


def test_other_writes_refuse_while_a_take_is_unresolved(live):
    rolling(live)
    phrase = live.clip("Keys", "Phrase")

    for plan in (
        lambda: live.plan_take("Bass", start=32, end=36),
        lambda: live.plan_arm("Keys"),
        lambda: live.plan_return("Drums"),
        lambda: live.plan_reverse(phrase, start=2, end=6),
        lambda: live.plan_hold(live.clip("Pad", "Swell"), seconds=1),
        live.plan_play,
    ):
        with pytest.raises(punchin.Refused) as caught:
            plan()
        assert "take_unresolved" in caught.value.codes


def test_a_stall_cannot_use_up_the_wait_for_a_readback(live, sim):
    take = live.plan_take("Bass", start=64, end=128).confirm()

    while not sim.set.record_mode:
        sim.stall(4)
        sim.step()

    assert take.refresh().status == "recording"


def test_a_failed_stop_reports_its_error(live, sim):
    sim.fail("Song.stop_playing")

    with pytest.raises(punchin.Partial) as caught:
        rolling(live).wait()

    (error,) = caught.value.receipt.cleanup_errors
    assert error.startswith("stop_playing: RuntimeError")


@pytest.mark.parametrize("cancels", [False, True])
def test_a_take_stops_on_a_broken_disk(cancels):
    store = FaultyStore()
    with punchin.simulate(journal=store) as live:
        take = rolling(live)
        store.fail("unwritable")

        ended = take.cancel() if cancels else take.wait()

        assert ended.status == ("cancelled" if cancels else "stopped")
        assert not (live.simulator.set.is_playing or live.simulator.set.record_mode)


def test_record_is_not_requested_once_the_disk_has_failed():
    store = FaultyStore()
    with punchin.simulate(journal=store) as live:
        take = live.plan_take("Bass", start=16, end=20).confirm()
        store.fail("unwritable")
        live.simulator.advance(4)

        assert take.refresh().status == "start_failed"
        assert "record_mode(True)" not in writes(live.simulator.calls)


def test_the_users_setup_is_kept_across_takes_and_after_finishing(live, sim):
    song = sim.set
    sim.user.set(loop=True, loop_start=4, loop_length=8, arrangement_overdub=True)
    rolling(live, 16, 17).wait().finish()
    second = rolling(live, 200, 201).wait().finish()
    sim.user.set(punch_in=False)

    live.plan_restore(second.id).confirm()

    assert (song.loop, song.loop_start, song.loop_length, song.start_time) == (True, 4, 8, 0)
    assert (song.arrangement_overdub, song.punch_in, song.punch_out) == (True, False, False)
