import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import punchin

AWKWARD = ["[bold]x[/bold] [/]", "a\x1b[2Jb\x07", "two\nlines", "ベース 🎸", ":smile:", "--yes"]


def starts(clip):
    return {(note.pitch, note.start) for note in clip.notes}


def test_a_take_says_what_it_made_and_how_to_restore_the_setup(served, run):
    served.submit(lambda: served.user.play_notes([(40, 17, 1), (43, 18, 1)]))

    result = run("take", "bass", 16, 20, "--yes")

    assert result.exit_code == 0
    assert "1 new clip on 'Bass', at beats 16 to 20" in result.stdout
    assert "It holds 2 notes" in result.stdout
    assert "restore_setup" not in result.stdout
    assert served.set.punch_in
    assert run(*result.stdout.splitlines()[-1].split()[1:], "--yes").exit_code == 0
    assert not served.set.punch_in
    assert "Nothing needed writing" in run("restore", "--yes").stdout


def test_an_empty_take_is_said_to_be_empty(served, run):
    result = run("take", "Bass", 16, 20, "--yes", "--json")

    reply = json.loads(result.stdout)
    assert (reply["outcome"], reply["observed"]["status"]) == ("applied", "stopped")
    assert reply["inspection"]["empty"] is True
    assert "No note is inside the range" in result.stderr


def test_an_audio_take_is_measured_once_its_file_is_finished(served, run):
    pytest.importorskip("soundfile")
    served.submit(lambda: served.user.set_track("Bass", armed=False))
    served.submit(lambda: served.user.set_track("Vocal", armed=True))

    result = run("take", "Vocal", 0, 4, "--yes")

    assert "0.25 s of audio, peaking at -6.0 dBFS" in result.stdout


def test_a_take_that_the_user_stops_is_partial_and_says_what_it_left(served, run, until):
    def stop_midway():
        until(lambda: served.set.current_song_time > 20)
        served.submit(served.user.stop)

    with ThreadPoolExecutor() as pool:
        pool.submit(stop_midway)
        result = run("take", "Bass", 16, 400, "--yes", "--json")

    assert result.exit_code == 4
    assert json.loads(result.stdout)["observed"]["status"] == "interrupted"
    assert "1 new clip on 'Bass', at beats 16 to" in result.stderr


def test_a_failed_release_is_partial_and_a_cancel_retries_it(playing, run, until):
    swell = playing.set.track("Pad").slots[0]
    playing.fail("Clip.set_fire_button_state", skip=1)

    held = run("hold", "Pad", "Swell", 0.25, "--yes")
    assert held.exit_code == 4
    assert "punchin cancel" in held.stdout
    assert "cleanup failed" in run("status").stdout
    assert swell.is_pressed

    assert run("cancel", "swell", "--yes").exit_code == 0
    until(lambda: not swell.is_pressed)


def test_a_hold_that_was_never_seen_playing_is_not_called_done(playing, run):
    playing.fail("Clip.set_fire_button_state", when="ignored")

    lines = run("hold", "Pad", 0, 0.25, "--yes").stdout.splitlines()

    assert [line.split()[0] for line in lines if "never seen playing" in line] == ["warning"]


def test_cancel_never_guesses_between_two(playing, run):
    with punchin.connect() as live:
        for track, clip in [("Pad", "Swell"), ("Drums", "Roll")]:
            hold = live.plan_hold(live.clip(track, clip), seconds=8).confirm()

    assert run("cancel", "--yes").exit_code == 2
    everything = json.loads(run("cancel", "--all", "--yes", "--json").stdout)
    assert [each["status"] for each in everything["handles"]] == ["cancelled", "cancelled"]

    late = run("cancel", hold.id, "--yes")
    assert (late.exit_code, "Nothing to cancel" in late.stdout) == (0, True)


def test_reverse_copies_the_whole_loop_by_default(served, run):
    keys = served.set.track("Keys")
    before = starts(keys.slots[0])

    result = run("reverse", "Keys", "Phrase", "--yes")

    assert starts(keys.slots[0]) == before
    assert starts(keys.slots[1]) == {
        (n.pitch, 8 - n.start - n.duration) for n in keys.slots[0].notes
    }
    assert "G3  " + "·" * 12 + "■" * 4 + "·" * 16 + "   " + "·" * 16 + "■" * 4 in result.stdout


def test_the_planned_roll_is_the_one_read_back(served, run):
    result = run("reverse", "Keys", "Phrase", 2, 6, answer="y")

    rows = [line.strip() for line in result.stdout.splitlines() if "■" in line]
    assert len(rows) == 10
    assert rows[:5] == rows[5:]


def test_reverse_takes_negative_beats_in_place(served, run):
    pickup = served.submit(lambda: served.user.add_clip("Keys", 3, "Pickup", 4, [(60, -1, 0.5)]))

    assert run("reverse", "Keys", "clip-3", -1, 1, "--in-place", "-y").exit_code == 0
    assert starts(pickup) == {(60, 0.5)}


def test_reverse_puts_a_named_copy_where_it_is_told(served, run):
    keys = served.set.track("Keys")

    refused = run("reverse", "Keys", "Verse", "-y").stderr
    assert "--to-beat" in refused and "next free bar starts at beat 8" in refused
    run("reverse", "Keys", "Verse", "--to-beat", 16, "--name", "Mirror", "-y")
    run("reverse", "Keys", "Phrase", "--to-slot", 5, "--name", "Other", "-y")

    assert (keys.arrangement[-1].name, keys.arrangement[-1].start) == ("Mirror", 16)
    assert keys.slots[5].name == "Other"


def test_a_reversal_that_fails_after_copying_names_the_copy(served, run):
    served.fail("Clip.apply_note_modifications")

    result = run("reverse", "Keys", "Phrase", "--yes")

    assert result.exit_code == 4
    assert "track-3:clip-1" in result.stdout


def test_a_wide_phrase_still_makes_a_small_roll(served, run):
    scale = [(pitch, pitch / 32, 1 / 32) for pitch in range(128)]
    served.submit(lambda: served.user.add_clip("Keys", 3, "Scale", 4, scale))

    assert run("reverse", "Keys", "Scale", "-y").stdout.count("\n") < 20


def test_return_hands_back_only_the_named_tracks(served, run):
    for name in ("Pad", "Keys", "Drums"):
        served.submit(lambda name=name: served.user.set_track(name, back_to_arranger=True))

    result = run("return", "pad", "track-3", "--yes", "--json")

    assert json.loads(result.stdout)["observed"]["requestedTrackIds"] == ["track-4", "track-3"]
    assert [track.back_to_arranger for track in map(served.set.track, ("Pad", "Drums"))] == [0, 1]


def test_return_waits_for_the_stop_that_a_hold_left_pending(playing, run):
    playing.submit(lambda: playing.user.set(tempo=240.0))
    with punchin.connect() as live:
        hold = live.plan_hold(live.clip("Pad", "Swell"), seconds=8).confirm()
        while not hold.playback_observed:
            hold = hold.refresh(0.01)
        hold.cancel()

    assert run("return", "Pad", "--yes").exit_code == 0
    assert not playing.set.track("Pad").back_to_arranger


def test_a_number_is_a_slot_unless_a_name_fits_too(served, run):
    assert "'Phrase'" in run("reverse", "keys", 0, "--dry-run").stdout

    served.submit(lambda: served.user.add_clip("Keys", 3, "0", 4, [(60, 0, 1)]))

    assert "'0' names 2 clips" in run("reverse", "keys", 0, "--yes").stderr
    assert served.calls == []


def test_no_line_ends_in_a_space(served, run):
    for words in (["status"], ["call"], ["reverse", "Keys", 0, "-y"], ["journal", "show", "last"]):
        assert " \n" not in run(*words).stdout


def test_status_shows_every_track_and_one_tracks_clips(served, run):
    rows = [line.split() for line in run("status").stdout.splitlines()]
    assert ["track-1", "Bass", "midi", "armed", "Root", "Root"] in rows

    assert "track-3:arrangement-clip-0" in run("status", "keys").stdout
    tracks = json.loads(run("status", "--json").stdout)["tracks"]
    assert [clip["name"] for clip in tracks[0]["sessionClips"]] == ["Beat", "Roll"]
    assert served.calls == []


def test_status_keeps_to_one_line_a_track(served, run):
    lines = run("status").stdout.count("\n")
    served.submit(lambda: served.user.add_clip("Drums", 2, "A long name " * 40))
    served.submit(lambda: served.user.set_track("Drums", name="A long name " * 40))

    assert run("status").stdout.count("\n") == lines


@pytest.mark.parametrize("name", AWKWARD)
def test_names_stay_text(served, run, name):
    keys = served.set.track("Keys")
    served.submit(lambda: served.user.set_track(keys, name=name))
    served.submit(lambda: served.user.set_clip(keys.slots[0], name=name))
    shown = name if name.isprintable() else ascii(name)[1:-1]

    results = [run("status"), run("reverse", "-y", "--", name, name), run("take", "track-3", 0, 4)]

    assert [result.exit_code for result in results] == [0, 0, 3]
    for result in results:
        assert shown in result.output
        assert result.output.replace("\n", "").isprintable()


def test_launch_prefers_the_session_clip_of_a_name_and_stops_it_too(served, run):
    bass = served.set.track("Bass")

    assert run("launch", "bass", "root", "-y").exit_code == 0
    assert served.submit(lambda: bass.playing_slot_index) == 0
    assert run("launch", "bass", 0, "--stop", "-y").exit_code == 0
    assert [call.name for call in served.calls] == ["Clip.fire", "Track.stop_all_clips"]


def test_notes_lists_a_clip_in_time_order(served, run):
    rows = [line.split() for line in run("notes", "keys", "phrase").stdout.splitlines()[2:]]
    notes = json.loads(run("notes", "keys", "phrase", "--json").stdout)["notes"]

    assert [float(row[2]) for row in rows] == sorted(note["start"] for note in notes)
    assert len(rows) == 10 and run("notes", "keys", "nope").exit_code == 3


def test_an_empty_slots_number_says_that_slots_count_from_0(served, run):
    assert "Slots count from 0" in run("launch", "keys", 1, "--dry-run").stderr
