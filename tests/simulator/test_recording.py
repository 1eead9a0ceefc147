import array
import random
import wave
from itertools import pairwise
from pathlib import Path

import pytest
from pytest import approx

from punchin.simulator import Simulator, Switches, builtin_set


def punch(sim, start, end):
    sim.user.set(loop_start=start, loop_length=end - start, punch_in=True, punch_out=True)
    sim.user.set(start_time=start - 1, record_mode=True)


def spans(sim, name):
    track = sim.song.tracks[sim.set.tracks.index(sim.set.track(name))]
    return [(clip.start_time, clip.end_time) for clip in track.arrangement_clips]


def notes(clip):
    return sorted((note.start, note.pitch, note.duration) for note in clip.notes)


def samples(clip):
    with wave.open(clip.file_path) as file:
        return array.array("h", file.readframes(file.getnframes()))


@pytest.mark.parametrize("appears", ["grows", "replaced", "at_end", "late"])
@pytest.mark.parametrize("wait", ["advance", "stall"])
def test_a_punch_records_exactly_the_brace_over_what_was_there(start, appears, wait):
    sim = start(recorded_clip=appears)
    sim.user.play_notes([(60, 3.5, 1), (62, 5, 1), (64, 7.5, 2), (65, 8, 1)])

    punch(sim, 4, 8)
    getattr(sim, wait)(3)
    sim.advance(0.1)

    assert spans(sim, "Bass") == [(0, 4), (4, 8), (8, 16)]
    assert notes(sim.set.track("Bass").arrangement[1]) == [(1, 62, 1), (3.5, 64, 0.5)]
    assert (sim.song.is_playing, sim.song.record_mode) == (True, True)


@pytest.mark.parametrize(("appears", "survives"), [("grows", True), ("replaced", False)])
def test_the_clip_grows_while_recording(start, appears, survives):
    sim = start(recorded_clip=appears, punch_out_clears_record=True)
    punch(sim, 20, 24)

    sim.advance(1)
    growing = sim.song.tracks[1].arrangement_clips[1]
    assert (growing.end_time, growing.is_recording) == (approx(21), False)
    sim.advance(2)

    assert (growing == sim.song.tracks[1].arrangement_clips[1]) is survives
    assert not sim.song.record_mode


def test_implicit_arm_and_session_playback_record_too(sim):
    sim.user.set_track("Pad", implicit_arm=True)
    sim.user.set_track("Bass", is_frozen=True)
    sim.user.launch("Drums", 0)
    sim.user.stop()

    punch(sim, 20, 24)
    sim.advance(3)

    recorded = [t.name for t in sim.set.tracks if t.overlapping(20, 24)]
    assert recorded == ["Drums", "Pad"]


def test_stopping_early_leaves_a_short_clip(sim):
    punch(sim, 20, 24)
    sim.advance(1)

    sim.user.stop()
    sim.advance(3)

    assert spans(sim, "Bass")[1] == (20, approx(21))


def test_overdub_keeps_the_notes_underneath_and_quantizes_the_new(sim):
    sim.user.set(arrangement_overdub=True, midi_recording_quantization=1)
    sim.user.play_notes([(60, 5.1, 0.5)])

    punch(sim, 4, 7)
    sim.advance(3)

    assert notes(sim.set.track("Bass").arrangement[1]) == [(0, 36, 1.5), (1, 60, 0.5), (2, 36, 1)]


@pytest.mark.parametrize("pre_roll", [8704, 0])
def test_an_audio_take_is_a_wav_file_whose_header_comes_late(start, pre_roll):
    sim = start(pre_roll_frames=pre_roll)
    sim.user.set_track("Vocal", arm=True)
    punch(sim, 4, 8)
    sim.advance(1.5)
    sim.user.set_input_level(0)
    sim.advance(1.1)
    clip = sim.song.tracks[5].arrangement_clips[0]
    assert len(samples(clip)) == 0

    sim.advance(0.3)

    first = round(clip.beat_to_sample_time(clip.start_marker))
    audio = samples(clip)
    assert (first, len(audio), clip.sample_length) == (pre_roll, *[pre_roll + 88200] * 2)
    assert (max(audio[first : first + 44100]), max(audio[first + 44100 :])) == (16384, 0)


def test_warp_markers_follow_a_tempo_change(sim):
    sim.user.set_track("Vocal", arm=True)
    punch(sim, 4, 8)
    sim.advance(1.5)
    sim.user.set(tempo=60)
    sim.advance(3)

    clip = sim.song.tracks[5].arrangement_clips[0]
    assert clip.beat_to_sample_time(clip.end_marker) == approx(8704 + 3 * 44100)
    assert clip.warp_markers[-1].beat_time - clip.warp_markers[-2].beat_time == approx(1 / 32)


@pytest.mark.parametrize("own_folder", [True, False])
def test_only_a_temporary_folder_is_removed(tmp_path, own_folder):
    (tmp_path / "Audio 0001.wav").write_bytes(b"precious")
    with Simulator(builtin_set(), recordings=tmp_path if own_folder else None) as sim:
        sim.user.set_track("Vocal", arm=True)
        punch(sim, 4, 8)
        sim.advance(1)

    assert Path(sim.set.track("Vocal").arrangement[0].file_path).exists() is own_folder
    assert (tmp_path / "Audio 0001.wav").read_bytes() == b"precious"


def random_action(sim, rng):
    user, live_set = sim.user, sim.set
    track = rng.choice(live_set.tracks)
    slot, beat = rng.randrange(live_set.scenes), rng.randrange(64) / 2
    native = sim.song.tracks[live_set.tracks.index(track)]
    flag = rng.choice(["record_mode", "punch_in", "punch_out", "loop", "arrangement_overdub"])
    actions = [
        user.play,
        user.stop,
        lambda: user.locate(beat),
        lambda: user.set(loop_start=beat, loop_length=2, count_in_duration=slot % 2),
        lambda: setattr(sim.song, flag, rng.random() < 0.6),
        lambda: user.set(record_mode=True),
        lambda: user.launch(track, slot),
        lambda: user.stop_clips(track),
        lambda: user.back_to_arrangement(track),
        lambda: native.clip_slots[slot].set_fire_button_state(rng.random() < 0.6),
        lambda: user.move_track(track, 0),
        lambda: user.add_scene(slot),
        lambda: live_set.scenes > 2 and (user.delete_scene(slot), user.undo_delete()),
        lambda: live_set.scenes > 2 and user.delete_scene(slot),
        lambda: (user.delete_track(track), user.undo_delete()),
        *[lambda: sim.advance(rng.random())] * 5,
        lambda: sim.stall(2),
        lambda: user.press_session_record(rng.choice([None, 2])),
        lambda: user.select_slot(track, slot),
        lambda: user.add_meter_change(beat, slot + 1, 8),
        lambda: user.move_control(track, "volume", rng.random()),
        lambda: user.draw_automation(track, "track_activator", [(0, 1), (beat, 0)]),
        lambda: rng.choice(sim.song.cue_points).jump(),
        lambda: user.play_notes([(60, beat, 1)]),
    ]
    if track.holds_clips:
        actions.append(lambda: user.set_track(track, arm=not track.arm))
        actions.append(lambda: user.add_arrangement_clip(track, beat, beat + 3))
        actions.append(lambda: user.add_clip(track, slot, launch_mode=rng.randrange(4)))
    if track.clips():
        clip = rng.choice(track.clips())
        actions.append(lambda: user.move_clip(clip, slot))
        actions.append(lambda: user.delete_clip(clip))
    rng.choice(actions)()


@pytest.mark.parametrize("seed", range(20))
def test_no_sequence_of_actions_leaves_an_impossible_set(seed):
    rng = random.Random(seed)
    with Simulator(builtin_set(), Switches.random(rng)) as sim:
        for _ in range(300):
            random_action(sim, rng)
            for track in sim.set.tracks:
                assert all(clip.track is track and not clip.deleted for clip in track.clips())
                assert all(clip.start < clip.end for clip in track.arrangement)
                assert all(a.end <= b.start + 1e-8 for a, b in pairwise(track.arrangement))
                for lane in track.take_lanes:
                    assert all(a.end <= b.start + 1e-8 for a, b in pairwise(lane.arrangement))
                assert all(c is track.playing_clip for c in track.clips() if c.is_recording)
                if track.playing_clip:
                    assert track.slots[track.playing_slot_index] is track.playing_clip
                    assert track.back_to_arranger


@pytest.mark.parametrize(("overshoot", "end"), [(0.01, 19.62), (0.5, 20)])
def test_a_stop_loses_the_material_that_trails_the_playhead(start, overshoot, end):
    sim = start(recording_lag_seconds=0.2)
    punch(sim, 16, 20)

    sim.advance(2.5 + overshoot)
    sim.user.stop()

    assert spans(sim, "Bass")[1] == (16, approx(end))


def test_a_growing_clip_can_be_listed_late_and_with_a_far_end(start):
    sim = start(growing_clip_listed_after_seconds=0.3, growing_clip_end="far")
    punch(sim, 20, 24)

    seen = []
    for seconds in (0.75, 0.1, 2):
        sim.advance(seconds)
        seen.append(spans(sim, "Bass")[1:])

    assert seen == [[], [(20, 63_072_000)], [(20, 24)]]
