import pytest
from pytest import approx


def play_at(sim, beat):
    sim.user.locate(beat)
    sim.user.play()


def launched_at(sim, track="Drums"):
    sim.advance(4)
    return sim.set.track(track).slots[0].start


@pytest.mark.parametrize(("origin", "beat"), [("song_start", 9), ("meter_change", 8)])
def test_the_grid_after_a_meter_change(start, origin, beat):
    sim = start(launch_grid_origin=origin)
    sim.user.add_meter_change(5, 3, 4)
    play_at(sim, 6.5)

    sim.user.launch("Drums", 0)

    assert launched_at(sim) == beat


@pytest.mark.parametrize(
    "fire",
    [
        lambda slot: slot.fire(),
        lambda slot: slot.clip.fire(),
        lambda slot: slot.clip.set_fire_button_state(True),
    ],
)
def test_a_clips_quantization_is_latched_when_it_is_fired(sim, song, fire):
    play_at(sim, 0.5)
    slot = song.tracks[0].clip_slots[0]

    slot.clip.launch_quantization = 8  # 1/4
    fire(slot)
    slot.clip.launch_quantization = 0

    assert launched_at(sim) == 1


@pytest.mark.parametrize(("wins", "beat"), [(True, 2), (False, 1)])
def test_the_argument_of_fire_may_lose_to_the_clips_setting(start, wins, beat):
    sim = start(fire_quantization_beats_clip=wins)
    sim.user.set_clip(sim.set.tracks[0].slots[0], launch_quantization="1/4")
    play_at(sim, 0.5)

    sim.song.tracks[0].clip_slots[0].fire(launch_quantization=sim.live.Song.Quantization.q_half)

    assert launched_at(sim) == beat


@pytest.mark.parametrize(("lead", "beat"), [(0, 4), (0.1, 8)])
def test_a_fire_just_before_the_line_can_miss_it(start, lead, beat):
    sim = start(launch_lead_seconds=lead)
    play_at(sim, 3.9)

    sim.song.tracks[0].clip_slots[0].fire()

    assert launched_at(sim) == beat


@pytest.mark.parametrize(("together", "apart"), [(True, 0), (False, 0.01)])
def test_unquantized_fires_of_one_tick_can_start_apart(start, together, apart):
    sim = start(unquantized_fires_together=together)
    play_at(sim, 1)

    for track in sim.song.tracks[:2]:
        track.clip_slots[0].fire(launch_quantization=0)

    assert launched_at(sim, "Bass") - launched_at(sim) == approx(apart)


@pytest.mark.parametrize(("at_wrap", "beat"), [(False, 1), (True, 0)])
def test_a_launch_whose_line_lies_past_the_loop(start, at_wrap, beat):
    sim = start(loop_wrap_launches=at_wrap)
    sim.user.set(loop=True, loop_length=3)
    play_at(sim, 2)

    sim.user.launch("Drums", 0)

    assert launched_at(sim) == approx(beat)


def test_a_reading_of_the_playhead_can_be_old(start):
    sim = start(song_time_age_seconds=0.012)
    play_at(sim, 4)
    assert sim.song.current_song_time == 4

    sim.advance(1)

    assert sim.song.current_song_time == approx(6 - 0.024)
