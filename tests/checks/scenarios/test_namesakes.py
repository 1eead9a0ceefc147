"""A clip of the user's that lies just where the recording would, and may share its name."""

import pytest

from punchin.simulator import Switches
from punchin.testing.checks import Scenario

BASS, KEYS, VOCAL = "track-1", "track-3", "track-5"
every_listing = pytest.mark.parametrize("listing", ["grows", "replaced", "at_end", "late"])
midi_and_audio = pytest.mark.parametrize("track", [BASS, VOCAL])


def start_a_take(s, track=BASS, **options):
    s.user("play_notes", [(40, 64.25, 0.25), (43, 67.0, 0.5)])
    s.prepare(
        "take", "record_arrangement_take", trackId=track, startBeats=64, endBeats=68, **options
    )
    s.confirm("take")
    while not s.oracle.truth.writes_arrangement:
        s.wait(0.01)


def put_a_namesake(s, track):
    on, end = s.oracle.truth.find(track), min(s.simulator.set.current_song_time, 68)
    s.user("add_arrangement_clip", track, 64, end, on.name, [(99, 0, 0.1)] * (on.kind == "midi"))


def receipt(s):
    s.crawl(4.0)
    return s.call("get_arrangement_take", takeId="take")


def causes(take):
    return [each["cause"] for each in take["overwritten"]]


@midi_and_audio
@pytest.mark.parametrize("listing", ["at_end", "late"])
@pytest.mark.parametrize(("passing", "seconds"), [("wait", 0.3), ("stall", 1.0)])
def test_a_namesake_that_the_recording_replaces_in_a_stall_is_a_loss(
    track, listing, passing, seconds
):
    with Scenario(switches=Switches(recorded_clip=listing)) as s:
        start_a_take(s, track)
        getattr(s, passing)(seconds)
        put_a_namesake(s, track)
        s.stall(6.0)

        take = receipt(s)
        assert (take["outcome"], causes(take)[0]) == ("partial", "recorded_over")


@midi_and_audio
@every_listing
@pytest.mark.parametrize("passing", ["wait", "stall"])
def test_a_namesake_that_replaces_the_recording_is_not_the_takes(track, listing, passing):
    with Scenario(switches=Switches(recorded_clip=listing)) as s:
        start_a_take(s, track)
        getattr(s, passing)(2.1)
        put_a_namesake(s, track)

        take = receipt(s)
        assert (take["outcome"], take["clips"]) == ("partial", [])


@midi_and_audio
@every_listing
def test_a_recording_that_was_only_glimpsed_in_a_stall_is_still_the_takes(track, listing):
    with Scenario(switches=Switches(recorded_clip=listing)) as s:
        start_a_take(s, track)
        s.stall(1.0)
        s.user("set_track", "track-0", name="Kit")
        s.stall(6.0)

        assert receipt(s)["outcome"] == "applied"


def test_a_clip_put_at_the_punch_in_just_before_the_recording_shows_is_a_loss():
    with Scenario(switches=Switches(growing_clip_end="far")) as s:
        start_a_take(s, preRollBeats=2)
        s.stall((64 - s.simulator.set.current_song_time) / 2)
        s.user("add_arrangement_clip", BASS, 64, 64.1, "Mine")

        assert [each["clipName"] for each in receipt(s)["overwritten"]] == ["Mine"]


def test_a_clip_that_ends_at_the_playhead_after_record_went_off_is_the_users():
    with Scenario() as s:
        start_a_take(s, preRollBeats=1)
        s.fail("Song.stop_playing", "ignored")
        s.call("cancel_all_workflows")
        s.user("add_arrangement_clip", BASS, 64, 68, "Mine")

        assert not receipt(s)["rangeCovered"]


@every_listing
def test_a_namesake_that_reaches_past_the_playhead_ends_the_take(listing):
    with Scenario(switches=Switches(recorded_clip=listing)) as s:
        start_a_take(s)
        s.wait(0.2)
        s.user("add_arrangement_clip", BASS, 64, 67.5, "Bass", [(99, 3, 0.1)])

        take = receipt(s)
        assert take["reason"] == "range_occupied"
        assert s.simulator.set.track("Bass").overlapping(67, 67.5)[0].recorded_at is None


@pytest.mark.parametrize("end", [67.8, 68.0])
@pytest.mark.parametrize("watched_seconds", [0.0, 1.0])
def test_a_namesake_that_the_recording_outlasts_is_not_the_takes(end, watched_seconds):
    switches = Switches(live_version=(12, 1, 0), growing_clip_listed_after_seconds=0.3)
    with Scenario(switches=switches) as s:
        start_a_take(s)
        s.wait(watched_seconds)
        s.stall((67.8 - s.simulator.set.current_song_time) / 2)
        s.user("add_arrangement_clip", BASS, 64, end, "Bass", [(99, 0, 0.1)])

        assert receipt(s)["clips"] == []


@pytest.mark.parametrize("keeps_identity", [True, False])
def test_what_is_left_of_a_clip_put_over_the_recording_is_the_users(keeps_identity):
    switches = Switches(edited_clips_keep_identity=keeps_identity, deferred_ticks=3)
    with Scenario(switches=switches) as s:
        start_a_take(s)
        s.wait(0.2)
        s.user("add_scene")
        s.user("add_arrangement_clip", BASS, 64, s.simulator.set.current_song_time + 0.15, "Mine")
        s.wait(0.3)

        take = receipt(s)
        assert take["clips"] == []
        assert {each["clipName"] for each in take["overwritten"]} >= {"Mine"}


def test_an_empty_clip_that_replaces_an_empty_take_unseen_is_the_users():
    with Scenario(switches=Switches(recorded_clip="at_end")) as s:
        start_a_take(s)
        s.user("play_notes", [])
        s.stall(2.1)
        s.user("add_arrangement_clip", BASS, 64, 68, "Mine")

        assert receipt(s)["clips"] == []


def test_a_take_that_was_cancelled_in_its_count_in_claims_no_later_clip():
    with Scenario() as s:
        s.user("set", count_in_duration=1)
        s.run("take", "record_arrangement_take", trackId=BASS, startBeats=64, endBeats=68)
        s.wait(0.3)
        s.fail("Song.stop_playing", "ignored")
        s.call("cancel_all_workflows")
        s.user("add_arrangement_clip", BASS, 64, 68, "Mine")
        s.call("cancel_all_workflows")

        assert receipt(s)["clips"] == []


@pytest.mark.parametrize("track", [BASS, KEYS, VOCAL])
def test_a_clip_that_only_looked_recorded_is_named_when_a_jump_places_the_recording(track):
    with Scenario(switches=Switches(recorded_clip="at_end")) as s:
        start_a_take(s, track)
        s.wait(0.35)
        s.user("add_arrangement_clip", track, 64, 64.5, "Mine", [(99, 0, 0.1)] * (track == BASS))
        s.user("locate", 67.8)

        assert "Mine" in [each["clipName"] for each in receipt(s)["overwritten"]]


@pytest.mark.parametrize(("version", "outcome"), [((12, 1, 0), "applied"), ((12, 3, 6), "partial")])
@pytest.mark.parametrize(("passing", "lag"), [("stall", 0.0), ("wait", 0.2)])
def test_only_a_take_lane_shows_a_namesake_if_the_end_was_not_seen(version, outcome, passing, lag):
    with Scenario(switches=Switches(live_version=version, recording_lag_seconds=lag)) as s:
        start_a_take(s, VOCAL)
        s.wait(0.2)
        getattr(s, passing)(1.9)
        put_a_namesake(s, VOCAL)

        assert receipt(s)["outcome"] == outcome


@midi_and_audio
@every_listing
def test_a_namesake_that_comes_before_a_trailing_recording_is_whole_is_the_users(track, listing):
    with Scenario(switches=Switches(recording_lag_seconds=0.2, recorded_clip=listing)) as s:
        start_a_take(s, track)
        s.user("play_notes", [])
        s.wait(2.1)
        put_a_namesake(s, track)

        assert receipt(s)["outcome"] == "partial"
