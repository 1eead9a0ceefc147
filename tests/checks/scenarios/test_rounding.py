"""What rounding in a song position must not change."""

from punchin.simulator import Switches
from punchin.testing.checks import Scenario


def test_an_edge_that_moves_by_a_rounding_error_is_no_edit_of_a_take():
    with Scenario() as s:
        passage = {"trackId": "track-1", "startBeats": 16, "endBeats": 18}
        s.run("first", "record_arrangement_take", **passage)
        s.crawl(3.0)
        s.run("second", "record_arrangement_take", **passage, retake=True, preRollBeats=2)
        s.wait(0.3)
        last = len(s.simulator.set.tracks[1].arrangement) - 1
        s.user("resize_clip", f"track-1:arrangement-clip-{last}", 16 - 4e-15, 18)
        s.wait(2.0)
        s.crawl(1.5)

        assert s.call("get_arrangement_take", takeId="second")["outcome"] == "applied"


def test_notes_that_touch_do_not_overlap_because_their_times_were_rounded():
    starts = {6.666666626930237: 60, 7.0: 62, 7.333333373069763: 62, 11.0: 67}
    notes = [(pitch, start, 1 / 3) for start, pitch in starts.items()]
    with Scenario(switches=Switches(note_time_step=2**-23)) as s:
        s.user("add_clip", "track-1", 3, "Triplets", 12.0, [*notes, (62, 10.8333334, 1 / 6)])
        where = {"trackId": "track-1", "clipId": "track-1:clip-3", "noteIds": [1, 2, 3, 4]}
        window = {"startBeats": min(starts), "endBeats": 35 / 3}
        s.user("select_clip", "track-1:clip-3", where["noteIds"])
        edit = {"selected": True, "mirror": "onsets", "mode": "in-place"}

        assert (
            s.run("edit", "reverse_midi_phrase", **where, **window, **edit)["outcome"] == "applied"
        )
