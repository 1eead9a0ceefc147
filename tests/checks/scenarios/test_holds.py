"""Holds that meet a late start, a waiting launch or a failed read."""

from punchin.simulator import Switches
from punchin.testing.checks import Scenario


def play_and_hold_for_two_beats(s):
    hold = {"trackId": "track-4", "clipId": "track-4:clip-0", "durationBeats": 2.0}
    steps = [
        {"tool": "transport_play", "arguments": {}},
        {"tool": "hold_session_clip", "arguments": hold},
    ]
    s.plan("job", "run_steps", steps=steps)
    s.confirm("job")
    while not button_calls(s):
        s.wait(0.01)


def button_calls(s):
    return [call for call in s.simulator.calls if call.name == "Clip.set_fire_button_state"]


def test_the_wait_for_link_takes_no_beats_from_a_hold():
    with Scenario(switches=Switches(link_start_waits=True, link_wait_reads_playing=True)) as s:
        s.user("set", is_ableton_link_enabled=True)
        s.wait(0.2)
        play_and_hold_for_two_beats(s)
        s.wait(2.4)
        assert len(button_calls(s)) == 1

        s.wait(0.6)
        assert len(button_calls(s)) == 2


def test_beats_played_in_a_stall_just_after_the_start_count_for_a_hold():
    with Scenario(switches=Switches(song_time_lag_seconds=0.05)) as s:
        play_and_hold_for_two_beats(s)
        s.stall(1.5)
        s.wait(0.1)

        assert len(button_calls(s)) == 2


def test_a_hold_that_begins_with_no_audio_device_counts_its_beats_once_there_is_one():
    with Scenario() as s:
        s.user("lose_audio_device")
        play_and_hold_for_two_beats(s)
        s.wait(1.5)
        s.user("restore_audio_device")
        s.wait(0.8)
        assert len(button_calls(s)) == 1

        s.wait(0.4)
        assert len(button_calls(s)) == 2


def test_a_hold_that_cannot_read_the_transport_still_calls_off_its_launch():
    with Scenario(switches=Switches(early_gate_release="plays_on")) as s:
        s.user("set_clip", "track-4:clip-0", launch_mode="gate", launch_quantization="1 bar")
        s.user("play")
        s.wait(0.2)
        where = {"trackId": "track-4", "clipId": "track-4:clip-0"}
        s.run("hold", "hold_session_clip", **where, durationSeconds=4.0)
        s.wait(0.05)
        s.fail("Song.is_playing", on="read", times=None)
        s.crawl(2.5)

        assert s.simulator.set.tracks[4].playing_clip is None


def test_a_restart_that_drops_no_launch_does_not_leave_a_holds_waiting():
    with Scenario(
        switches=Switches(early_gate_release="plays_on", playing_notice_repeats=True)
    ) as s:
        s.user("set_clip", "track-4:clip-0", launch_mode="gate", launch_quantization="1 bar")
        s.user("set", start_time=1.0)
        s.user("play")
        s.wait(0.5)
        where = {"trackId": "track-4", "clipId": "track-4:clip-0"}
        s.run("hold", "hold_session_clip", **where, durationSeconds=1.0)
        s.wait(0.1)
        s.user("lose_audio_device")
        s.user("play")
        s.wait(0.3)
        s.user("restore_audio_device")
        s.crawl(2.5)

        assert s.simulator.set.tracks[4].playing_clip is None


def test_a_hold_leaves_the_launch_that_the_user_made_after_a_stop():
    with Scenario(switches=Switches(early_gate_release="plays_on")) as s:
        s.user("set_clip", "track-4:clip-0", launch_mode="gate", launch_quantization="1 bar")
        s.user("set", start_time=1.0)
        s.user("play")
        s.wait(0.2)
        where = {"trackId": "track-4", "clipId": "track-4:clip-0"}
        s.run("hold", "hold_session_clip", **where, durationSeconds=1.0)
        s.wait(0.3)
        s.user("stop")
        s.user("play")
        s.user("launch", "track-4", 0)
        s.crawl(2.0)

        assert s.simulator.set.tracks[4].playing_clip


def test_no_launch_waits_in_a_set_that_has_closed():
    with Scenario(switches=Switches(song_usable_in_disconnect=False)) as s:
        s.user("set_clip", "track-4:clip-0", launch_quantization="1 bar")
        s.user("play")
        s.wait(0.3)
        where = {"trackId": "track-4", "clipId": "track-4:clip-0"}
        s.run("hold", "hold_session_clip", **where, durationSeconds=4)
        s.wait(0.1)
        assert s.simulator.set.tracks[4].fired_slot_index == 0
        s.reopen()


def test_a_launch_mode_is_put_back_only_once_the_release_has_landed_after_a_stop():
    with Scenario() as s:
        s.user("set_clip", "track-4:clip-0", launch_mode="trigger", launch_quantization="none")
        s.user("play")
        where = {"trackId": "track-4", "clipId": "track-4:clip-0"}
        gate = {**where, "launchMode": "gate", "duringPlayback": True}
        steps = [
            {"tool": "set_clip_timing", "arguments": gate},
            {"tool": "hold_session_clip", "arguments": {**where, "durationSeconds": 2.0}},
        ]
        s.run("job", "run_steps", steps=steps, restore=True)
        s.wait(0.3)
        s.user("stop")
        s.wait(0.3)

        [*_, put_back] = [call for call in s.simulator.calls if call.name == "Clip.launch_mode"]
        assert put_back.args == (0,)
        assert put_back.time > button_calls(s)[-1].time


def test_a_line_may_come_round_after_several_laps_of_a_short_loop():
    with Scenario() as s:
        s.user("set", loop=True, loop_start=4.0, loop_length=2.0, start_time=5.0)
        s.user("play")
        s.wait(0.1)
        roll = {"trackId": "track-0", "clipId": "track-0:clip-1"}
        s.prepare("hold", "hold_session_clip", **roll, durationBeats=2.0, at=4.0)
        s.confirm("hold")
        s.crawl(4.0)

        assert s.call("get_session_clip_hold", holdId="hold")["playbackObserved"]


def test_a_notice_that_cannot_be_read_is_no_reason_to_leave_a_launch_waiting():
    with Scenario(switches=Switches(playing_notice_repeats=True)) as s:
        roll = {"trackId": "track-0", "clipId": "track-0:clip-1"}
        s.prepare("hold", "hold_session_clip", **roll, durationSeconds=2.0)
        s.confirm("hold")
        s.crawl(1.5)
        s.user("play")
        s.wait(0.05)
        s.fail("Song.is_playing", on="read", times=None)
        s.crawl(3.0)

        assert not s.simulator.set.tracks[0].playing_clip
