"""Faults that the random check has found in takes that could not read Live."""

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
