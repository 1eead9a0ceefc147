"""What the user may do during a take without cutting it short."""

import pytest

from punchin.simulator import Switches
from punchin.testing.checks import Scenario

HARMLESS = {
    "a new tempo": lambda s: s.user("set", tempo=150.0),
    "a renamed track": lambda s: s.user("set_track", "track-1", name="Low End"),
    "a new track": lambda s: s.user("add_track", "New", index=0),
    "a deleted track": lambda s: s.user("delete_track", "track-0"),
    "other monitoring": lambda s: s.user("set_track", "track-1", monitoring="off"),
    "an empty track armed": lambda s: s.user("add_track", "New", arm=True),
    "a clip after the range": lambda s: s.user("add_arrangement_clip", "track-1", 68, 72, "Next"),
    "a clip on an unarmed track": lambda s: s.user(
        "add_arrangement_clip", "track-3", 64, 72, "Vox"
    ),
}


@pytest.mark.parametrize("action", HARMLESS.values(), ids=HARMLESS)
def test_the_whole_range_is_recorded(action):
    with Scenario() as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=64, endBeats=68)
        s.wait(0.5)
        action(s)
        s.crawl(4.0)

        take = s.call("get_arrangement_take", takeId="take")
        assert (take["rangeCovered"], take["overwritten"]) == (True, [])


def test_turning_link_off_while_it_holds_the_start_back_spoils_nothing():
    with Scenario(switches=Switches(link_start_waits=True, link_wait_reads_playing=True)) as s:
        s.user("set", is_ableton_link_enabled=True)
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=64, endBeats=68)
        s.wait(1.0)
        assert s.simulator.set.link_wait
        s.user("set", is_ableton_link_enabled=False)
        s.stall(1.5)
        s.crawl(4.0)

        assert s.call("get_arrangement_take", takeId="take")["outcome"] == "applied"


@pytest.mark.parametrize("listing", ["grows", "replaced", "at_end", "late"])
def test_an_empty_track_that_is_armed_in_a_stall_costs_none_of_the_take(listing):
    with Scenario(switches=Switches(recorded_clip=listing)) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=64, endBeats=72)
        s.wait(0.5)
        s.user("set_track", "track-3", arm=True)
        s.stall(1.5)
        s.crawl(4.0)

        take = s.call("get_arrangement_take", takeId="take")
        assert (take["rangeCovered"], take["overwritten"]) == (True, [])
