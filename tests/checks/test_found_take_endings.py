"""What the random check has found in how takes end."""

from punchin.simulator import Switches
from punchin.testing.checks import Scenario


def test_playback_that_the_user_starts_over_after_a_failed_stop_is_theirs():
    with Scenario(switches=Switches(playing_notice_repeats=True)) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=24)
        s.wait(0.3)
        s.fail("Song.stop_playing")
        s.call("cancel_all_workflows")
        s.crawl(1)
        s.user("play")
        s.crawl(1)

        assert s.call("get_arrangement_take", takeId="take")["status"] == "cancelled"
        assert s.simulator.set.is_playing
