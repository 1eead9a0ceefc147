"""Faults that the random check has found around jumps of the playhead."""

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
