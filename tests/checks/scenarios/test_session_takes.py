"""Session takes that meet a failed read or a repeated notice."""

import pytest

from punchin import Partial
from punchin.simulator import Switches
from punchin.testing.checks import Scenario


def record(s):
    s.prepare(
        "take", "record_session_take", trackId="track-1", clipId="track-1:clip-3", lengthBeats=16
    )
    s.confirm("take")


@pytest.mark.parametrize("seconds", [0.02, 0.3])
def test_a_loop_that_wraps_beside_a_repeated_notice_is_no_restart(seconds):
    with Scenario(switches=Switches(playing_notice_repeats=True)) as s:
        s.user("set_track", "track-1", arm=True)
        s.user("set", loop=True, loop_start=0.0, loop_length=1.0, start_time=0.5)
        s.user("play")
        s.wait(0.02)
        record(s)
        s.wait(seconds)
        s.stall(0.2)
        s.crawl(12)

        assert s.call("get_session_take", recordingId="take")["status"] == "complete"


def test_a_cancel_is_not_applied_while_the_slot_records_unseen():
    with Scenario() as s:
        record(s)
        s.crawl(2.5)
        s.fail("Track.stop_all_clips", "ignored")
        s.fail("Song.is_playing", on="read", times=None)

        assert isinstance(s.call("cancel_all_workflows"), Partial)


def test_a_stop_that_is_only_inferred_is_no_reason_to_stop_playback():
    with Scenario(switches=Switches(playing_notice_repeats=True, deferred_ticks=3)) as s:
        s.user("set_track", "track-1", arm=True)
        s.user("play")
        s.wait(0.5)
        s.user("lose_audio_device")
        s.user("play")
        s.wait(0.04)
        record(s)
        s.crawl(1.0)

        assert s.simulator.set.is_playing


@pytest.mark.parametrize("unreadable", ["Song.tracks", "ClipSlot.is_recording"])
def test_a_take_that_cannot_see_stops_before_it_overdubs(unreadable):
    with Scenario(switches=Switches(slot_recording_overdubs_others=True)) as s:
        s.user("add_track", "Chords", index=6)
        s.user("add_clip", "track-6", 0, "Chords", launch_quantization="none")
        record(s)
        s.crawl(2.5)
        s.fail(unreadable, on="read", times=None)
        s.user("set_track", "track-6", arm=True)
        s.user("launch", "track-6", 0)
        s.wait(0.1)

        assert not s.simulator.set.tracks[1].slots[3].is_recording


@pytest.mark.parametrize("ticks", [0, 1, 2])
@pytest.mark.parametrize("count_in", [0, 1])
def test_a_launch_that_a_stall_held_back_past_a_stop_records_nothing_more(ticks, count_in):
    with Scenario(switches=Switches(deferred_ticks=3, slot_recording_counts_in=True)) as s:
        s.user("set_track", "track-1", arm=True)
        s.user("play")
        s.user("set", count_in_duration=count_in)
        s.prepare(
            "take", "record_session_take", trackId="track-1", clipId="track-1:clip-3", lengthBeats=8
        )
        s.when(writes=1, ticks=ticks).stall(6.0)
        s.send("take")
        while s.simulator.now < 6.0:
            s.wait(0.01)
        s.user("stop")
        s.wait(0.3)

        bass = s.simulator.set.track("Bass")
        assert bass.fired_slot_index < 0 and not (bass.slots[3] and bass.slots[3].is_recording)
