"""Faults that the random check has found around `transport_stop`."""

from punchin.testing.checks import Scenario


def test_a_stop_that_only_turns_record_off_takes_the_transport_from_a_take():
    with Scenario() as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=24)
        s.wait(1.0)
        s.fail("Song.stop_playing", times=None)
        s.run("stop", "transport_stop")
        s.wait(0.5)

        assert s.call("get_arrangement_take", takeId="take")["status"] == "ownership_lost"
