"""Things that are harmless alone, and must stay so when they coincide."""

from punchin.simulator import Switches
from punchin.testing.checks import Scenario, generated_set
from punchin.testing.checks.harness.script import ScriptLine


def test_a_recording_that_keeps_replacing_a_clip_can_be_stopped():
    with Scenario(switches=Switches(edited_clips_keep_identity=False)) as s:
        s.user("set", record_mode=True)
        s.wait(0.1)

        assert s.run("stop", "transport_stop")["outcome"] == "applied"


def test_a_take_that_never_got_to_ask_for_record_leaves_the_users_recording_alone():
    with Scenario(generated_set(2036)) as s:
        s.prepare("take", "record_arrangement_take", trackId="track-3", startBeats=86, endBeats=87)
        s.confirm("take")
        s.wait(0.02)
        s.break_disk("full_disk")
        s.wait(0.04)
        s.user("set", record_mode=True)
        s.wait(0.5)

        assert s.simulator.set.record_mode


def test_an_argument_named_like_a_keyword_prints_as_code_that_runs():
    with Scenario() as s:
        exec(str(ScriptLine("run", ("play", "transport_play"), {"from": "continue"})), {"s": s})

        assert s.simulator.calls[0].name == "Song.continue_playing"


def test_our_own_record_off_is_no_sign_that_a_failed_stop_landed():
    with Scenario(switches=Switches(playing_notice_repeats=True)) as s:
        s.run("take", "record_arrangement_take", trackId="track-1", startBeats=16, endBeats=24)
        s.wait(0.3)
        s.fail("Song.stop_playing")
        s.call("cancel_all_workflows")
        s.wait(0.5)

        assert s.call("get_arrangement_take", takeId="take")["status"] == "cleanup_failed"


def test_a_stale_slot_index_past_the_last_scene_leaves_the_tracks_readable():
    with Scenario(switches=Switches(slot_index_after_return=None)) as s:
        s.user("add_clip", "track-0", 7, "Last")
        s.user("launch", "track-0", 7)
        s.wait(0.1)
        s.user("back_to_arrangement")
        s.user("delete_scene", 2)

        assert s.call("list_tracks")["tracks"][0]["playingSlotIndex"] == -1


def test_a_restart_that_is_only_inferred_does_not_free_a_second_stop():
    with Scenario(switches=Switches(playing_notice_repeats=True, deferred_ticks=10)) as s:
        s.plan("first", "transport_stop")
        s.plan("second", "transport_stop", client=1)
        s.user("play")
        s.wait(0.12)
        s.send("first")
        s.wait(0.02)
        s.user("locate", 8.0)

        assert s.confirm("second", client=1)["outcome"] == "applied"


def test_a_crash_while_a_set_closes_still_lets_the_next_one_open():
    with Scenario(switches=Switches(song_usable_in_disconnect=False)) as s:
        s.crash("before", "disk")
        s.reopen()

        assert s.run("play", "transport_play")["outcome"] == "applied"


def test_losing_ownership_while_a_stop_lands_does_not_turn_record_off_twice():
    with Scenario(generated_set(388398), switches=Switches(deferred_ticks=3)) as s:
        s.prepare("take", "record_arrangement_take", trackId="track-2", startBeats=61, endBeats=69)
        s.confirm("take")
        s.wait(0.2)
        s.user("add_arrangement_clip", "track-2", 62.7, 62.9, "Mine")
        s.crawl(0.2)
        s.user("launch", "track-2", 0)
        s.wait(1)

        sent = [call.args for call in s.simulator.calls if call.name == "Song.record_mode"]
        assert sent == [(True,), (False,)]


def test_a_reversal_whose_copy_cannot_be_journaled_is_refused_and_writes_nothing():
    with Scenario() as s:
        s.prepare("reversal", "reverse_midi_phrase", trackId="track-3", clipId="track-3:clip-0")
        s.break_disk("unwritable", at=11, once=True)
        s.confirm("reversal")
        s.wait(1)

        assert next(iter(s.oracle.commands.values())).told == {"pending", "refused"}
        assert s.simulator.calls == []


def test_the_undo_step_of_a_copy_is_not_charged_to_a_command_that_waits():
    with Scenario(generated_set(322020)) as s:
        s.user("play")
        clip = {"trackId": "track-7", "clipId": "track-7:clip-0", "duringPlayback": True}
        s.prepare("timing", "set_clip_timing", **clip, launchMode="gate", launchQuantization="1/16")
        s.plan("copy", "reverse_midi_phrase", trackId="track-3", clipId="track-3:clip-0")
        s.send("timing")

        assert s.confirm("copy")["outcome"] == "applied"


def test_an_edit_in_the_tick_of_a_release_is_not_blamed_on_the_step_that_waits_for_it():
    with Scenario(switches=Switches(deferred_ticks=3)) as s:
        clip = {"trackId": "track-4", "clipId": "track-4:clip-0"}
        timing = {**clip, "launchMode": "gate", "launchQuantization": "1/16"}
        steps = [
            {"tool": "set_clip_timing", "arguments": {**timing, "duringPlayback": True}},
            {"tool": "hold_session_clip", "arguments": {**clip, "durationBeats": 2}},
        ]
        phrase = {"trackId": "track-1", "clipId": "track-1:clip-0", "mode": "in-place"}
        s.user("play")
        s.wait(0.2)
        s.run("job", "run_steps", steps=steps, restore=True, preparing=1)
        s.plan("edit", "reverse_midi_phrase", **phrase)
        # Heavy work that comes just before a release is served right after it.
        s.wait(1.0)

        assert s.confirm("edit")["outcome"] == "applied"


def test_a_copy_that_the_user_cuts_short_at_once_is_still_the_copy():
    with Scenario(generated_set(989933), switches=Switches(edited_clips_keep_identity=False)) as s:
        source = {"trackId": "track-1", "clipId": "track-1:arrangement-clip-1"}
        window = {"startBeats": 2.5, "endBeats": 3.5}
        s.prepare("edit", "reverse_midi_phrase", **source, **window, destinationStartBeats=0.0)
        s.when(writes=1).user("move_clip", source["clipId"], 3)
        s.confirm("edit")

        assert [clip.name for clip in s.simulator.set.tracks[1].overlapping(0, 4)] == [
            "Part (reversed)",
            "Part",
        ]
