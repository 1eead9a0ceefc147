"""Faults that the random check has found in retakes."""

from punchin.simulator import Switches
from punchin.testing.checks import Scenario


def test_a_clip_dropped_behind_a_retake_does_not_protect_the_rest_of_the_earlier_take():
    where = {"trackId": "track-1", "startBeats": 16, "endBeats": 20}
    with Scenario(switches=Switches(recorded_clip="at_end")) as s:
        s.run("first", "record_arrangement_take", **where)
        s.crawl(4.0)
        s.run("second", "record_arrangement_take", **where, retake=True)
        while not 16.5 < s.simulator.set.current_song_time < 17:
            s.wait(0.05)
        s.user("add_arrangement_clip", "track-1", 15.75, 16.25, "Mine")
        s.crawl(4.0)

        receipt = s.call("get_arrangement_take", takeId="second")
        assert receipt["outcome"] == "partial"
        assert [each["clipName"] for each in receipt["overwritten"]] == ["Mine"]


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
