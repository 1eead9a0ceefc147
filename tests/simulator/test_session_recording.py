import wave

import pytest
from pytest import approx

EMPTY = 5


def notes(clip):
    return sorted((round(note.start, 6), note.pitch) for note in clip.notes)


def record(sim, track=1, **arguments):
    """Fire an empty slot at beat 1 of playback, so that it starts at beat 4."""
    sim.user.play()
    sim.advance(0.5)
    slot = sim.song.tracks[track].clip_slots[EMPTY]
    slot.fire(**arguments)
    return slot


def test_a_fixed_length_starts_on_the_grid_ends_by_itself_and_plays(sim):
    sim.user.play_notes([(59, 3.5, 1), (60, 4, 1), (62, 11.5, 2), (64, 12.5, 1)])
    slot = record(sim, record_length=8)

    sim.advance(1.4)
    assert (slot.is_triggered, slot.has_clip, slot.will_record_on_start) == (True, False, False)
    sim.advance(1)
    assert (slot.is_recording, slot.playing_status, sim.song.session_record) == (True, 2, True)
    sim.stall(4)

    clip = sim.set.track("Bass").slots[EMPTY]
    assert (slot.is_recording, slot.is_playing, sim.song.session_record) == (False, True, False)
    assert (clip.length, notes(clip), clip.notes[1].duration) == (
        8,
        [(0, 60), (7.5, 62)],
        approx(0.5),
    )


def test_audio_goes_to_a_file_that_begins_before_the_clip(sim):
    sim.user.set_track("Vocal", arm=True)
    slot = record(sim, 5, record_length=4, launch_quantization=sim.live.Song.Quantization.q_no_q)

    sim.advance(2.5)

    clip = slot.clip
    with wave.open(clip.file_path) as file:
        assert file.getnframes() == clip.sample_length == 8704 + 88200
    assert (clip.length, clip.beat_to_sample_time(clip.loop_start)) == (approx(4), approx(8704))


@pytest.mark.parametrize(
    ("index", "arguments"),
    [(0, {"record_length": 4}), (EMPTY, {"force_legato": True}), (EMPTY, {"record_length": 0})],
)
def test_a_fire_that_does_not_fit_the_slot_raises(song, index, arguments):
    with pytest.raises(RuntimeError):
        song.tracks[1].clip_slots[index].fire(**arguments)


def test_a_track_disarmed_before_the_line_is_stopped_instead(sim):
    slot = record(sim, record_length=4)
    sim.advance(0.5)

    sim.user.set_track("Bass", arm=False)
    sim.advance(3)

    assert (slot.has_clip, sim.set.track("Bass").back_to_arranger) == (False, True)


@pytest.mark.parametrize(("rule", "length"), [("recorded", 5), ("whole_bars", 8), ("asked", 16)])
@pytest.mark.parametrize(
    "end",
    [
        lambda user: user.stop(),
        lambda user: user.stop_clips("Bass", quantized=False),
        lambda user: user.set_track("Bass", arm=False),
    ],
)
def test_a_recording_that_ends_early_keeps_its_clip(start, rule, length, end):
    sim = start(early_end_length=rule)
    slot = record(sim, record_length=16)
    sim.advance(4)

    end(sim.user)
    sim.advance(1)

    assert (slot.is_recording, slot.clip.length) == (False, approx(length))


def test_turning_session_record_off_ends_the_recording_on_the_grid(sim):
    slot = record(sim)
    sim.advance(4)

    sim.song.session_record = False
    sim.advance(3)

    assert (slot.is_playing, slot.is_recording, slot.clip.length) == (True, False, approx(8))


@pytest.mark.parametrize("spills", [False, True])
def test_a_slots_recording_can_overdub_another_armed_track(start, spills):
    sim = start(slot_recording_overdubs_others=spills)
    sim.user.set_track("Drums", arm=True)
    sim.user.launch("Drums", 0)
    sim.user.play_notes([(70, 5.5, 0.25)])

    record(sim, record_length=4)
    sim.advance(5)

    assert ((1.5, 70) in notes(sim.set.track("Drums").slots[0])) is spills


@pytest.mark.parametrize("overdubs", [False, True])
def test_a_fixed_length_can_run_on_into_an_overdub(start, overdubs):
    sim = start(fixed_length_ends_in_overdub=overdubs)
    sim.user.play_notes([(70, 9, 1)])

    slot = record(sim, record_length=4)
    sim.advance(5)

    assert (slot.clip.is_overdubbing, sim.song.session_record) == (overdubs, overdubs)
    assert notes(sim.set.track("Bass").slots[EMPTY]) == [(1, 70)] * overdubs


@pytest.mark.parametrize("counts_in", [True, False])
def test_a_slots_count_in_does_not_record_the_arrangement(start, counts_in):
    sim = start(slot_recording_counts_in=counts_in)
    sim.user.set(count_in_duration=1)
    slot = sim.song.tracks[1].clip_slots[EMPTY]

    slot.fire(record_length=4)
    sim.advance(1)
    assert (sim.song.is_counting_in, sim.song.record_mode) == (counts_in, False)
    sim.advance(2)

    assert (slot.is_recording, sim.song.record_mode) == (counts_in, False)


def test_session_record_acts_on_every_armed_track_and_the_selected_scene(sim, song):
    sim.user.set_track("Drums", arm=True)
    sim.user.launch("Drums", 0)
    sim.user.select_slot("Pad", EMPTY)

    song.trigger_session_record(4)
    sim.advance(2.5)

    assert song.tracks[0].clip_slots[0].clip.is_overdubbing
    assert [track.name for track in sim.set.tracks if track.slots[EMPTY]] == ["Bass"]
