"""`punchin take` as a musician types it."""

import json
from copy import deepcopy

import pytest

from punchin.testing.server import serve_simulator
from punchin.testing.simulation import open_set

CONTROLS = (
    "loop",
    "loop_start",
    "loop_length",
    "punch_in",
    "punch_out",
    "start_time",
    "is_playing",
)


def outline(song, but):
    tracks = [
        (t.name, t.arm, t.back_to_arranger, [(c.name, c.start, c.end) for c in t.clips()])
        for t in song.tracks
        if t.name != but
    ]
    return tracks, song.track(but).arm, [getattr(song, name) for name in CONTROLS]


def test_three_passes_of_a_chorus_leave_three_takes_and_a_real_set_as_it_was(home, real_sets, run):
    song = open_set(real_sets / "live12-ppal-e2e.als")
    song.tempo = 999.0
    before = outline(deepcopy(song), "Bass")
    with serve_simulator(home, song):
        options = ("--pre-roll", "2 bars", "--passes", 3, "--prepare", "--restore", "--yes")
        result = run("take", "Bass", "--section", "Chorus", *options)

    bass = song.track("Bass")
    rows = [[(c.start, c.end) for c in row.arrangement] for row in (bass, *bass.take_lanes)]
    assert result.exit_code == 0, result.output
    assert rows == [[(64, 128)]] * 4
    assert outline(song, "Bass") == before
    assert all(f"Take lane {number} holds take" in result.stdout for number in (1, 2, 3))


def test_several_tracks_take_bars_and_each_gets_a_result(served, run):
    result = run("take", "bass", "keys", "17.1.1", "18.1.1", "--prepare", "-y", "--json")

    tracks = json.loads(result.stdout)["inspection"]["tracks"]
    assert [track["trackName"] for track in tracks] == ["Bass", "Keys"]
    assert "1 new clip on 'Keys', at beats 64 to 68" in result.stderr


def test_an_occupied_range_offers_the_retake(served, run):
    run("take", "bass", 64, 68, "-y")

    refused = run("take", "bass", 64, 68, "-y")
    again = run("take", "bass", 64, 68, "--retake", "-y")

    assert "--retake" in refused.stderr
    assert again.exit_code == 0 and "Take lane 2 holds take" in again.stdout


@pytest.mark.parametrize(
    ("words", "said"),
    [(("bass", "17.1", "21.1"), "17.1.1"), (("bass", "64"), "START and END or --section")],
)
def test_a_range_that_is_not_clear_is_refused(served, run, words, said):
    assert said in run("take", *words, "-y").stderr
    assert served.calls == []


def test_a_take_that_loses_ownership_still_shows_its_final_clip(served, spawn, until):
    served.submit(lambda: served.user.set(tempo=240))
    process = spawn("take", "bass", 64, 76, "-y")
    until(
        lambda: served.submit(lambda: served.set.record_mode and served.set.current_song_time > 65)
    )

    served.submit(served.user.add_scene)

    assert "1 new clip on 'Bass', at beats 64 to 76" in process.communicate(timeout=60)[0]
