"""Takes that cannot read Live."""

import pytest

from punchin.simulator import Switches
from punchin.testing.checks import Scenario


def test_a_clip_found_only_after_a_blind_recording_is_not_the_takes():
    with Scenario(switches=Switches(recorded_clip="late")) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=24)
        while (here := s.simulator.set.current_song_time) < 17:
            s.wait(0.05)
        s.fail("Song.is_playing", on="read", times=None)
        s.crawl(2.0)
        s.user("add_arrangement_clip", "track-1", 16.0, here - 0.2, "Mine")
        s.heal()
        s.crawl(1.0)

        assert s.call("get_arrangement_take", takeId="take")["clips"] == []


READS = ["Song.is_playing", "Song.loop", "Song.tracks", "Track.arm", "Track.arrangement_clips"]


def roll(s):
    s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=22)
    s.wait(0.2)


@pytest.mark.parametrize("member", READS)
@pytest.mark.parametrize("disowned", [False, True])
def test_a_take_outlasts_failed_reads_while_the_listeners_are_silent(member, disowned):
    with Scenario() as s:
        roll(s)
        if disowned:
            s.user("add_scene")
            s.wait(0.1)
        s.fail(member, on="read", times=None)
        s.crawl(0.5)
        s.call("get_arrangement_take", takeId="take")
        s.stall(0.7)
        s.crawl(0.5)
        s.heal()
        s.crawl(3.0)

        receipt = s.call("get_arrangement_take", takeId="take")
        assert (receipt["rangeCovered"], receipt["overwritten"]) == (True, [])
        assert receipt["outcome"] == ("partial" if disowned else "applied")


@pytest.mark.parametrize("control", ["session_automation_record", "loop", "session_record"])
def test_a_notice_while_the_transport_cannot_be_read_turns_record_off(control):
    with Scenario() as s:
        roll(s)
        s.fail("Song.is_playing", on="read", times=None)
        s.wait(0.1)
        s.user("set", **{control: True})
        s.wait(0.06)

        assert not s.simulator.set.record_mode


def test_a_take_outlasts_a_failed_read_as_its_clip_is_listed():
    with Scenario(switches=Switches(growing_clip_listed_after_seconds=0.3)) as s:
        roll(s)
        s.fail("Song.is_playing", on="read", times=40)
        s.crawl(7.0)

        assert s.call("get_arrangement_take", takeId="take")["outcome"] == "applied"


@pytest.mark.parametrize("member", ["Song.is_playing", "Track.arm", "Track.playing_slot_index"])
def test_a_failed_read_does_not_hide_an_overdub_from_a_session_take(member):
    with Scenario() as s:
        s.user("set_track", "track-1", arm=True)
        s.user("play")
        s.prepare(
            "take",
            "record_session_take",
            trackId="track-1",
            clipId="track-1:clip-3",
            lengthBeats=32,
        )
        s.confirm("take")
        s.crawl(2.5)
        s.fail(member, on="read", times=None)
        s.user("set", loop=True)
        s.user("set_track", "track-0", arm=True)
        s.user("launch", "track-0", 0)
        s.wait(0.2)

        assert any(call.name == "Track.stop_all_clips" for call in s.simulator.calls)


def test_a_slot_that_records_on_an_unreadable_track_still_counts_as_recording():
    with Scenario(switches=Switches(slot_recording_lights_session_record=False)) as s:
        s.user("set_track", "track-1", arm=True)
        s.user("launch", "track-1", 3)
        s.crawl(0.5)
        s.fail("Track.arm", on="read", times=None)
        s.user("add_scene")
        refusal = s.plan(
            "edit",
            "set_clip_timing",
            trackId="track-4",
            clipId="track-4:clip-0",
            launchMode="toggle",
        )

        assert "recording" in refusal.codes


def test_a_request_that_raised_long_ago_makes_no_recording_ours():
    with Scenario() as s:
        s.prepare("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=22)
        s.fail("Song.record_mode", "before")
        s.confirm("take")
        s.crawl(0.4)
        s.user("add_scene")
        s.crawl(5.0)
        s.user("set", record_mode=True)
        s.crawl(1.0)

        assert s.simulator.set.record_mode


def test_a_clip_that_could_not_be_read_when_it_came_is_not_the_takes():
    with Scenario(switches=Switches(recorded_clip="at_end")) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=17)
        while not s.simulator.set.record_mode:
            s.wait(0.01)
        s.fail("Song.current_song_time", on="read", times=None)
        s.wait(0.15)
        s.user("add_arrangement_clip", "track-1", 16, 17, "Mine")
        s.crawl(2.5)
        s.heal()
        s.crawl(1.0)

        assert s.call("get_arrangement_take", takeId="take")["clips"] == []


def test_a_repeated_notice_and_a_stop_that_both_went_unread_do_not_spoil_the_next_take():
    with Scenario(switches=Switches(playing_notice_repeats=True)) as s:
        s.user("play")
        s.fail("Song.is_playing", on="read", times=None)
        s.wait(0.15)
        s.user("stop")
        s.heal()
        s.wait(0.5)
        roll(s)
        s.crawl(4.0)

        assert s.call("get_arrangement_take", takeId="take")["outcome"] == "applied"


def test_an_old_slot_index_beside_an_unreadable_override_is_no_session_launch():
    with Scenario(switches=Switches(slot_index_after_return=None)) as s:
        s.user("launch", "track-0", 0)
        s.crawl(2.5)
        s.user("back_to_arrangement", "track-0")
        s.user("stop")
        s.wait(0.1)
        roll(s)
        s.fail("Track.back_to_arranger", on="read", times=None)
        s.user("set_track", "track-0", name="Renamed")
        s.run("cancel", "finish_arrangement_take", takeId="take", cancel=True)
        s.crawl(1.0)

        assert s.call("get_arrangement_take", takeId="take")["status"] != "ownership_lost"


@pytest.mark.parametrize("phase", [0.0, 0.03, 0.06])
def test_a_tick_that_the_script_sits_out_does_not_end_its_blindness(phase):
    with Scenario(switches=Switches(timer_period_ms=34)) as s:
        s.wait(phase)
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=24)
        while not any(call.name == "Song.record_mode" for call in s.simulator.calls):
            s.wait(0.001)
        s.fail("Song.is_playing", on="read", times=None)
        s.wait(0.5)

        assert not s.simulator.set.record_mode


def test_a_tick_that_reads_only_the_position_does_not_end_a_takes_blindness():
    with Scenario(switches=Switches(timer_period_ms=34, playing_notice_repeats=True)) as s:
        s.wait(0.06)
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=24)
        while not s.simulator.set.is_playing:
            s.wait(0.001)
        s.wait(0.04)
        s.fail("Song.is_playing", on="read", times=None)
        s.wait(0.5)

        assert not s.simulator.set.record_mode


def test_a_take_that_loses_sight_as_live_punches_out_leaves_playback_alone():
    with Scenario(switches=Switches(punch_out_clears_record=True)) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=64, endBeats=66)
        s.wait(0.5)
        s.fail("Song.is_playing", on="read", times=None)
        s.crawl(5.0)

        assert (s.simulator.set.is_playing, s.simulator.set.record_mode) == (True, False)


def test_an_unload_ends_a_start_although_the_tracks_have_changed_unseen():
    with Scenario(switches=Switches(record_starts_playback=False)) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=64, endBeats=66)
        while s.simulator.calls[-1].name != "Song.record_mode":
            s.wait(0.01)
        s.fail("Song.tracks", on="read", times=None)
        s.user("add_track", "New")
        s.reload()
        s.wait(0.1)

        assert not (s.simulator.set.is_playing or s.simulator.set.record_mode)
