from dataclasses import astuple

import pytest
from pytest import approx

from punchin.als import read_timeline
from punchin.simulator import LiveSet


def signature(song):
    return song.signature_numerator, song.signature_denominator


def test_the_signature_follows_the_playhead_and_the_bar_lookup_ignores_changes(sim, song):
    heard = []
    song.add_signature_numerator_listener(lambda: heard.append(signature(song)))
    sim.user.add_meter_change(64, 3, 4)  # bar 17
    sim.user.locate(63)
    assert astuple(song.get_current_beats_song_time()) == (16, 4, 1, 1)

    sim.user.play()
    sim.advance(0.5)

    assert heard == [(3, 4)]
    assert song.get_current_beats_song_time().bars == 22


def test_writing_the_signature_edits_the_change_in_force(sim, song):
    sim.user.add_meter_change(8, 3, 4)
    sim.user.locate(10)

    song.signature_denominator = 8

    assert sim.set.meters == [(0, 4, 4), (8, 3, 8)]
    sim.user.delete_meter_change(8)
    assert signature(song) == (4, 4)


def test_locators_are_listed_as_they_were_made(sim, song):
    verse = song.cue_points[2]
    sim.user.add_locator(100, "Verse")
    sim.user.set_locator("intro", name="Top", beat=1)
    sim.user.delete_locator(sim.set.cue_points[2])

    listed = [(cue.name, cue.time) for cue in song.cue_points]
    assert listed == [("Top", 1), ("Chorus", 32), ("Outro", 48), ("Verse", 100)]
    assert (verse == None, song.song_length) == (True, 100)  # noqa: E711


def test_setting_a_cue_near_a_locator_deletes_it(sim, song):
    sim.user.locate(16.1)

    song.set_or_delete_cue()

    assert "Verse" not in [cue.name for cue in song.cue_points]


def test_a_jump_is_exact_while_stopped_and_quantized_while_playing(sim, song):
    song.cue_points[2].jump()
    sim.step()
    assert (song.current_song_time, song.start_time) == (16, 16)
    sim.user.play()

    song.cue_points[1].jump()
    sim.advance(2.5)

    assert song.current_song_time == approx(33)


def test_saving_writes_the_timeline_and_later_edits_are_not_in_it(sim, song):
    sim.user.add_meter_change(32, 7, 8)

    sim.user.save()
    sim.user.delete_locator("Outro")

    meters, locators = read_timeline(song.file_path)
    assert (meters, len(locators)) == (((0, 4, 4), (32, 7, 8)), 4)
    assert len(read_timeline(sim.user.save()).locators) == 3


def test_saving_never_replaces_a_real_set(start, tmp_path):
    real = tmp_path / "Song.als"
    real.write_bytes(b"precious")
    sim = start(LiveSet(name="Song", file_path=str(real)))

    with pytest.raises(FileExistsError):
        sim.user.save(real)

    assert (sim.user.save() != real, real.read_bytes()) == (True, b"precious")
