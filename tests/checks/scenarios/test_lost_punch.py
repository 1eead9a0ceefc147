"""Once the punch is off, a stall lets Live record over clips far from the take's range."""

import pytest

from punchin.simulator import Switches
from punchin.testing.checks import Scenario


def lose_the_punch(s):
    s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=18)
    s.wait(0.5)
    s.user("set", punch_in=False, punch_out=False)


def named_after_a_stall(s):
    s.stall(3.0)
    s.crawl(1.0)
    receipt = s.call("get_arrangement_take", takeId="take")
    return [each["clipName"] for each in receipt["overwritten"]]


def test_a_clip_on_a_track_that_is_armed_afterwards_is_named():
    with Scenario() as s:
        s.user("add_arrangement_clip", "track-3", 19, 21, "Solo")
        lose_the_punch(s)
        s.user("set_track", "track-3", arm=True)

        assert "Solo" in named_after_a_stall(s)


def test_a_clip_that_playback_jumps_back_to_is_named():
    with Scenario() as s:
        s.user("add_arrangement_clip", "track-1", 2, 3, "Intro")
        lose_the_punch(s)
        s.user("locate", 1.0)

        assert "Intro" in named_after_a_stall(s)


@pytest.mark.parametrize("listing", ["grows", "replaced"])
def test_what_live_records_past_the_range_is_not_called_a_lost_clip(listing):
    with Scenario(switches=Switches(growing_clip_end="far", recorded_clip=listing)) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=64, endBeats=66)
        while s.simulator.set.current_song_time < 66.3:
            s.wait(0.01)
        s.user("set", punch_out=False)
        s.crawl(2.0)

        lost = s.call("get_arrangement_take", takeId="take")["overwritten"]
        assert [each["cause"] for each in lost] == ["punch_changed"]
