"""Retakes that meet an edit or a stall."""

import pytest

from punchin.simulator import Switches
from punchin.testing.checks import Scenario


def test_a_retake_does_not_list_a_piece_that_the_user_cut_from_the_earlier_take():
    where = {"trackId": "track-1", "startBeats": 16, "endBeats": 20}
    switches = Switches(recorded_clip="at_end", edited_clips_keep_identity=False)
    with Scenario(switches=switches) as s:
        s.run("first", "record_arrangement_take", **where)
        s.crawl(4.0)
        s.run("second", "record_arrangement_take", **where, retake=True)
        while not 16.5 < (here := s.simulator.set.current_song_time) < 17:
            s.wait(0.05)
        s.user("add_arrangement_clip", "track-1", here - 0.1, here + 0.1, "Mine")

        assert s.call("get_arrangement_take", takeId="second")["clips"] == []


def test_a_retake_knows_its_own_clip_where_live_leaves_no_tail_of_the_earlier_take():
    with Scenario(switches=Switches(recorded_clip="replaced", overwrite_splits_clips=False)) as s:
        for label, start in (("first", 16), ("second", 17)):
            where = {"trackId": "track-0", "startBeats": start, "endBeats": start + 4}
            s.prepare(label, "record_arrangement_take", **where, retake=label == "second")
            s.confirm(label)
            s.crawl(4.0)

        assert s.call("get_arrangement_take", takeId="second")["outcome"] == "applied"


def test_a_retake_starts_while_the_position_still_reads_as_the_snapped_playhead():
    where = {"trackId": "track-1", "startBeats": 17, "endBeats": 19}
    with Scenario(switches=Switches(song_time_grid=4.0, song_time_lag_seconds=0.05)) as s:
        s.run("first", "record_arrangement_take", **where)
        s.crawl(3.0)
        s.run("second", "record_arrangement_take", **where, retake=True)
        s.wait(0.2)
        s.crawl(3.0)

        assert s.call("get_arrangement_take", takeId="second")["outcome"] == "applied"


def retake_to_beat_17(s):
    where = {"trackId": "track-1", "startBeats": 16, "endBeats": 20}
    s.run("first", "record_arrangement_take", **where)
    s.crawl(4.0)
    s.run("second", "record_arrangement_take", **where, retake=True)
    s.wait(0.2)
    while s.simulator.set.current_song_time < 17:
        s.wait(0.05)
    last = len(s.simulator.set.tracks[1].arrangement) - 1
    return f"track-1:arrangement-clip-{last}", s.simulator.set.current_song_time


@pytest.mark.parametrize("recorded_clip", ["grows", "replaced", "at_end"])
def test_an_earlier_take_resized_to_end_at_the_playhead_is_not_the_retakes_own(recorded_clip):
    switches = Switches(recorded_clip=recorded_clip, edited_clips_keep_identity=False)
    with Scenario(switches=switches) as s:
        earlier, here = retake_to_beat_17(s)
        s.user("resize_clip", earlier, 16, here)
        s.crawl(6.0)

        receipt = s.call("get_arrangement_take", takeId="second")
        assert receipt["outcome"] == "partial" and receipt["overwritten"]


@pytest.mark.parametrize("cut", ["a trim", "a clip behind", "a clip like the recording"])
def test_a_cut_behind_a_retake_protects_the_rest_of_the_earlier_take(cut):
    with Scenario(switches=Switches(recorded_clip="at_end")) as s:
        earlier, here = retake_to_beat_17(s)
        if cut == "a trim":
            s.user("resize_clip", earlier, here - 0.1, 20)
        else:
            start, end = (15.75, 16.25) if cut == "a clip behind" else (16, here)
            s.user("add_arrangement_clip", "track-1", start, end, "Mine")
        s.crawl(4.0)

        assert s.call("get_arrangement_take", takeId="second")["reason"] == "range_occupied"
        rest = s.simulator.set.tracks[1].arrangement[-1]
        assert rest.start < 18.5 and rest.end == 20


@pytest.mark.parametrize("stall", [0.01, 3.0])
def test_a_clip_put_from_the_punch_in_to_the_playhead_is_named_and_not_listed(stall):
    with Scenario(switches=Switches(recorded_clip="at_end")) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=20)
        s.wait(0.7)
        s.user("add_arrangement_clip", "track-1", 16, s.simulator.set.current_song_time, "Mine")
        s.stall(stall)
        s.crawl(6.0)

        receipt = s.call("get_arrangement_take", takeId="take")
        assert "Mine" in [each["clipName"] for each in receipt["overwritten"]]


def test_an_earlier_take_stretched_to_the_playhead_before_a_stall_is_named():
    where = {"trackId": "track-1", "startBeats": 16}
    switches = Switches(recorded_clip="at_end", edited_clips_keep_identity=False)
    with Scenario(switches=switches) as s:
        s.run("first", "record_arrangement_take", **where, endBeats=17)
        s.crawl(3.0)
        s.run("second", "record_arrangement_take", **where, endBeats=20, retake=True)
        s.wait(1.1)
        earlier = f"track-1:arrangement-clip-{len(s.simulator.set.tracks[1].arrangement) - 1}"
        s.user("resize_clip", earlier, 16, s.simulator.set.current_song_time)
        s.stall(4.0)
        s.crawl(6.0)

        receipt = s.call("get_arrangement_take", takeId="second")
        assert receipt["overwritten"][0]["cause"] == "recorded_over"


def test_a_cancelled_take_lists_no_clip_before_live_has_placed_the_recording():
    with Scenario(switches=Switches(recorded_clip="late")) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=20)
        s.wait(0.6)
        s.user("add_arrangement_clip", "track-1", 16, s.simulator.set.current_song_time, "Mine")
        s.run("cancel", "finish_arrangement_take", takeId="take", cancel=True)

        for _ in range(10):
            listed = s.call("get_arrangement_take", takeId="take")["clips"]
            assert "Mine" not in [clip["name"] for clip in listed]


def test_a_growing_clip_that_a_failed_read_hid_through_a_stall_is_still_the_takes():
    with Scenario(switches=Switches(recorded_clip="replaced")) as s:
        where = {"trackId": "track-1", "startBeats": 16, "endBeats": 24, "preRollBeats": 2}
        s.run("take", "record_arrangement_take", **where)
        s.wait(0.3)
        s.fail("Track.arrangement_clips", on="read")
        s.stall(2.0)
        s.crawl(6.0)

        receipt = s.call("get_arrangement_take", takeId="take")
        assert [each["cause"] for each in receipt["overwritten"]] == ["unaccounted"]
        assert receipt["rangeCovered"]


def test_the_rest_of_a_take_that_was_cut_far_behind_a_retake_is_named_after_a_stall():
    with Scenario(switches=Switches(recorded_clip="at_end")) as s:
        retake_to_beat_17(s)
        s.wait(0.6)
        s.user("add_arrangement_clip", "track-1", 16, 16.5, "Mine")
        s.stall(4.0)
        s.crawl(4.0)

        lost = s.call("get_arrangement_take", takeId="second")["overwritten"]
        assert sorted(each["startBeats"] for each in lost) == [16, 16.5]


def test_a_retake_goes_on_over_the_laps_of_a_take_that_was_looped_as_it_grew():
    where = {"trackId": "track-1", "startBeats": 16, "endBeats": 20}
    with Scenario() as s:
        s.run("first", "record_arrangement_take", **where)
        s.wait(0.5)
        growing = len(s.simulator.set.tracks[1].arrangement) - 1
        s.user("set_clip", f"track-1:arrangement-clip-{growing}", looping=True)
        s.crawl(4.0)
        s.run("second", "record_arrangement_take", **where, retake=True)
        s.wait(0.2)
        s.crawl(4.0)

        assert s.call("get_arrangement_take", takeId="second")["outcome"] == "applied"


def test_a_retake_that_a_tiny_jump_splits_may_own_up_to_the_take_that_it_replaced():
    late = Switches(recorded_clip="at_end", recording_lag_seconds=0.2, song_time_age_seconds=0.012)
    with Scenario(switches=late) as s:
        passage = {"trackId": "track-1", "startBeats": 16, "endBeats": 20}
        s.run("first", "record_arrangement_take", **passage)
        s.crawl(5.0)
        s.run("second", "record_arrangement_take", **passage, retake=True)
        while not 16.7 < s.simulator.set.current_song_time < 18:
            s.wait(0.01)
        s.user("locate", s.simulator.set.current_song_time - 0.04)
        s.crawl(5.0)

        lost = s.call("get_arrangement_take", takeId="second")["overwritten"]
        assert "recorded_over" in [each["cause"] for each in lost]


def test_a_take_that_the_user_ended_lists_no_clip_before_live_has_placed_the_recording():
    with Scenario(switches=Switches(recorded_clip="late")) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=20)
        s.wait(0.6)
        s.user("add_arrangement_clip", "track-1", 16, s.simulator.set.current_song_time, "Mine")
        s.user("set", record_mode=False)

        for _ in range(10):
            listed = s.call("get_arrangement_take", takeId="take")["clips"]
            assert "Mine" not in [clip["name"] for clip in listed]


@pytest.mark.parametrize("beat", [17.5, 19.85])
def test_a_retake_whose_clip_the_user_stretched_to_the_playhead_is_not_applied(beat):
    with Scenario(switches=Switches(recording_lag_seconds=0.025)) as s:
        retake_to_beat_17(s)
        while (here := s.simulator.set.current_song_time) < beat:
            s.wait(0.01)
        growing = len(s.simulator.set.tracks[1].arrangement) - 2
        s.user("resize_clip", f"track-1:arrangement-clip-{growing}", 16, here)
        s.stall(3.0)
        s.crawl(4.0)

        assert s.call("get_arrangement_take", takeId="second")["outcome"] == "partial"


def test_a_sliver_of_the_earlier_take_that_is_lost_at_the_playhead_is_named():
    where = {"trackId": "track-1", "startBeats": 64, "endBeats": 68}
    with Scenario() as s:
        s.run("first", "record_arrangement_take", **where)
        s.crawl(4.0)
        s.run("second", "record_arrangement_take", **where, retake=True)
        s.wait(0.3)
        recording = s.simulator.set.track("Bass").overlapping(64, 64.1)[0]
        s.user("move_clip", recording, recording.end + 0.05)
        s.stall(0.3)
        s.crawl(4.0)

        lost = s.call("get_arrangement_take", takeId="second")["overwritten"]
        assert "Bass" in [each["clipName"] for each in lost]
