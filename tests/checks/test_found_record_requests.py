"""What the random check has found about how long a record request stands."""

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
