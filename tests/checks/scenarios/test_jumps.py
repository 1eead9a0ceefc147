"""Takes that meet a jump of the playhead."""

import pytest

from punchin.simulator import Switches
from punchin.testing.checks import Scenario


def test_a_short_jump_back_just_before_a_stall_spoils_a_take():
    with Scenario() as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=20)
        while s.simulator.set.current_song_time < 16.2:
            s.wait(0.01)
        s.user("locate", 16.0)
        s.stall(1.0)
        s.crawl(3.0)

        receipt = s.call("get_arrangement_take", takeId="take")
        assert receipt["outcome"] == "partial"
        assert receipt["overwritten"][0]["cause"] == "recorded_twice"


@pytest.mark.parametrize("tempo", [20.0, 40.0, 240.0])
@pytest.mark.parametrize(("seconds", "reason"), [(0.015, "end_reached"), (0.05, "moved_back")])
def test_a_jump_back_is_told_from_jitter_by_its_time_at_any_tempo(tempo, seconds, reason):
    with Scenario(switches=Switches(song_time_age_seconds=0.012)) as s:
        s.user("set", tempo=tempo)
        end = 16 + tempo / 20
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=end)
        s.wait(0.2)
        s.user("locate", s.simulator.set.current_song_time - seconds * tempo / 60)
        s.wait(0.1)
        s.crawl(4)

        assert s.call("get_arrangement_take", takeId="take")["reason"] == reason


def causes_after_a_jump(beats):
    with Scenario(switches=Switches(recorded_clip="replaced", song_time_age_seconds=0.012)) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=22)
        s.wait(1.0)
        s.user("locate", s.simulator.set.current_song_time + beats)
        s.crawl(7.0)
        receipt = s.call("get_arrangement_take", takeId="take")
        return [each["cause"] for each in receipt["overwritten"]]


def test_the_clip_that_live_swaps_after_a_jump_forward_was_not_recorded_over():
    assert causes_after_a_jump(1.0) == ["unaccounted"]


def test_a_take_may_own_up_to_a_jump_back_that_it_need_not_notice():
    assert causes_after_a_jump(-0.06) == ["recorded_over"]


def test_a_punch_out_in_a_stall_after_a_jump_forward_is_not_the_users_doing():
    with Scenario(switches=Switches(recorded_clip="late", punch_out_clears_record=True)) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=22)
        s.wait(1.0)
        s.user("locate", 19.0)
        s.stall(4.0)
        s.crawl(4.0)

        assert s.call("get_arrangement_take", takeId="take")["status"] == "stopped"


@pytest.mark.parametrize("end", [{"record_mode": False}, {"is_playing": False}])
def test_a_short_jump_is_reported_although_the_recording_ends_in_the_same_stall(end):
    with Scenario() as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=24)
        s.wait(0.4)
        s.stall(0.2)
        s.user("locate", s.simulator.set.current_song_time - 0.1)
        s.stall(1.0)
        s.user("set", **end)
        s.crawl(1.0)

        assert s.call("get_arrangement_take", takeId="take")["overwritten"]


def test_pieces_of_a_take_show_that_the_punch_out_turned_record_off():
    with Scenario(switches=Switches(punch_out_clears_record=True, recorded_clip="replaced")) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=20)
        while s.simulator.set.current_song_time < 18:
            s.wait(0.05)
        s.user("add_arrangement_clip", "track-1", 17.0, 17.5, "Mine")
        s.stall(1.5)
        s.user("locate", 19.0)
        s.crawl(4.0)

        assert s.call("get_arrangement_take", takeId="take")["status"] != "ownership_lost"


def test_the_check_sees_what_a_late_clip_cuts_after_record_went_off():
    with Scenario(switches=Switches(recorded_clip="late")) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=20)
        s.wait(0.8)
        s.user("add_arrangement_clip", "track-1", 16.2, 16.4, "Mine")
        (request,) = (spec._request for spec in s.oracle.running())
        s.user("stop")
        s.stall(0.5)

        assert [name for _, name, _ in request.lost] == ["Mine"]


def test_a_jump_back_in_a_stall_is_owned_up_to_once_it_is_longer_than_any_drift():
    with Scenario(switches=Switches(recorded_clip="late")) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=64, endBeats=68)
        s.wait(0.2)
        s.stall(0.5)
        s.user("locate", s.simulator.set.current_song_time - 0.6)
        s.stall(0.3)
        s.crawl(4.0)

        assert s.call("get_arrangement_take", takeId="take")["overwritten"]


def test_a_loop_that_wraps_between_two_ticks_is_owned_up_to():
    with Scenario(switches=Switches(recorded_clip="replaced")) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=64, endBeats=66)
        while s.simulator.set.current_song_time < 65.85:
            s.wait(0.01)
        s.user("set", loop=True)
        s.crawl(1.0)

        lost = s.call("get_arrangement_take", takeId="take")["overwritten"]
        assert "recorded_twice" in [each["cause"] for each in lost]


def test_a_loop_that_wraps_in_a_stall_and_plays_past_where_it_was_is_owned_up_to():
    with Scenario(switches=Switches(recorded_clip="at_end")) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=64, endBeats=72)
        s.crawl(1.0)
        s.user("set", loop=True)
        s.stall(5.0)
        s.crawl(2.0)

        lost = s.call("get_arrangement_take", takeId="take")["overwritten"]
        assert {"recorded_over", "recorded_twice"} <= {each["cause"] for each in lost}


@pytest.mark.parametrize("listing", ["grows", "replaced", "at_end", "late"])
@pytest.mark.parametrize("last", [{"is_playing": False}, {"record_mode": False}])
def test_a_second_pass_that_a_stall_hides_whole_is_owned_up_to(listing, last):
    with Scenario(switches=Switches(stop_clears_record=False, recorded_clip=listing)) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=64, endBeats=72)
        s.wait(0.25)
        s.user("stop")
        s.user("play")
        s.stall(0.3)
        s.user("set", **last)
        s.crawl(2.0)

        lost = s.call("get_arrangement_take", takeId="take")["overwritten"]
        assert "recorded_twice" in [each["cause"] for each in lost]
