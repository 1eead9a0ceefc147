"""How long a take's record request stands."""

import pytest

from punchin.simulator import Switches
from punchin.testing.checks import Scenario

TAKE = "record_arrangement_take"


def test_a_request_that_came_and_went_in_one_stall_has_no_part_in_the_next_take():
    with Scenario(switches=Switches(deferred_ticks=3, punch_out_clears_record=True)) as s:
        s.prepare("first", TAKE, trackId="track-1", startBeats=16, endBeats=18)
        s.send("first")
        while not any(call.name == "Song.record_mode" for call in s.simulator.calls):
            s.wait(0.01)
        s.wait(0.02)
        s.stall(3.0)
        s.crawl(2.0)
        s.prepare("second", TAKE, trackId="track-1", startBeats=24, endBeats=26)
        s.confirm("second")
        s.crawl(3.0)

        assert s.call("get_arrangement_take", takeId="second")["outcome"] == "applied"


def test_record_turned_off_and_on_just_as_the_count_in_ends_may_pass_for_ours():
    with Scenario(switches=Switches(count_in_reads_recording=False)) as s:
        s.user("set", count_in_duration=1, tempo=120.0)
        s.prepare("take", TAKE, trackId="track-1", startBeats=16, endBeats=18)
        s.send("take")
        while not s.simulator.set.is_counting_in:
            s.wait(0.01)
        s.wait(1.95)
        s.user("set", record_mode=False)
        s.user("set", record_mode=True)
        s.crawl(3.0)

        assert not s.simulator.set.record_mode


@pytest.mark.parametrize("stall", [0.2, 2.5])
def test_a_wait_for_link_beside_a_repeated_notice_is_no_restart(stall):
    waits = Switches(
        playing_notice_repeats=True, link_start_waits=True, link_wait_reads_playing=True
    )
    with Scenario(switches=waits) as s:
        s.user("set", is_ableton_link_enabled=True)
        s.prepare("take", TAKE, trackId="track-1", startBeats=16.1, endBeats=24)
        s.send("take")
        while not s.simulator.set.is_playing:
            s.wait(0.01)
        s.stall(stall)
        s.crawl(8.0)

        assert s.call("get_arrangement_take", takeId="take")["status"] == "stopped"


def test_a_punch_out_that_the_position_still_trails_is_no_restart():
    trails = Switches(
        playing_notice_repeats=True, punch_out_clears_record=True, song_time_age_seconds=0.012
    )
    with Scenario(switches=trails) as s:
        s.user("set", tempo=240.0)
        s.prepare("take", TAKE, trackId="track-1", startBeats=16, endBeats=17)
        s.confirm("take")
        s.wait(2.0)

        assert s.call("get_arrangement_take", takeId="take")["outcome"] == "applied"


def test_a_take_that_counts_in_beyond_its_range_stops_once_it_plays():
    with Scenario() as s:
        s.user("set", count_in_duration=1)
        s.prepare("take", TAKE, trackId="track-1", startBeats=16, endBeats=18)
        s.confirm("take")
        s.wait(0.2)
        s.user("locate", 34.0)
        s.crawl(4.0)

        assert not s.simulator.set.is_playing


def test_a_clip_that_a_relaunched_slot_records_over_is_named():
    with Scenario(switches=Switches(slot_index_after_return=None)) as s:
        s.user("add_clip", "track-0", 7, "Loop", launch_quantization="none")
        s.user("add_arrangement_clip", "track-0", 16.0, 24.0, "Mine")
        s.user("launch", "track-0", 7)
        s.wait(0.1)
        s.user("back_to_arrangement")
        s.prepare("take", TAKE, trackId="track-1", startBeats=16, endBeats=24)
        s.confirm("take")
        s.wait(0.5)
        s.user("launch", "track-0", 7)
        s.stall(0.5)
        s.crawl(1.0)

        lost = s.call("get_arrangement_take", takeId="take")["overwritten"]
        assert "Mine" in [each["clipName"] for each in lost]


@pytest.mark.parametrize("turned_off_by", ["the take", "the punch-out"])
def test_record_that_went_off_in_a_stall_and_is_turned_on_again_is_the_users(turned_off_by):
    with Scenario(switches=Switches(punch_out_clears_record=True)) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=64, endBeats=68)
        s.wait(0.5)
        if turned_off_by == "the take":
            s.user("set", punch_in=False)
            s.wait(0.01)
        s.stall(1.7)
        s.user("set", record_mode=True)
        s.crawl(1.0)

        assert s.simulator.set.record_mode and s.simulator.set.is_playing


def test_a_take_whose_clip_the_user_records_over_does_not_blame_itself():
    with Scenario(switches=Switches(growing_clip_listed_after_seconds=0.3)) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=64, endBeats=68)
        s.wait(0.38)
        s.user("stop")
        s.user("play")
        s.stall(0.3)
        s.user("set", record_mode=True)
        s.crawl(4.0)

        assert s.call("get_arrangement_take", takeId="take")["overwritten"] == []


def test_a_take_waits_for_late_clips_even_if_record_went_off_long_after_it_asked():
    with Scenario(switches=Switches(punch_out_clears_record=True, recorded_clip="late")) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=64, endBeats=68)
        s.wait(0.3)
        s.fail("Song.record_mode", "ignored", times=None)
        s.user("add_arrangement_clip", "track-3", 65, 66, "Solo")
        s.user("set_track", "track-3", arm=True)
        s.wait(2.5)

        lost = s.call("get_arrangement_take", takeId="take")["overwritten"]
        assert [each["clipName"] for each in lost] == ["Solo"]


def test_an_unload_turns_record_off_again_however_often_that_was_tried():
    with Scenario(switches=Switches(stop_clears_record=False)) as s:
        s.fail("Song.record_mode", "ignored", skip=1)
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=64, endBeats=66)
        s.crawl(8.0)
        s.user("add_scene")
        s.wait(0.01)
        s.reload()
        s.wait(0.1)

        assert not s.simulator.set.record_mode
