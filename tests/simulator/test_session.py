import pytest

DRUMS, BASS, SYNTHS, KEYS, PAD = range(5)


def clip(sim, track, slot=0):
    return sim.song.tracks[track].clip_slots[slot].clip


def indices(sim, track):
    return sim.song.tracks[track].playing_slot_index, sim.song.tracks[track].fired_slot_index


def playing(sim):
    sim.user.play()
    sim.advance(0.5)
    return sim


def test_firing_from_a_stopped_transport_starts_it_on_the_next_tick(sim, song):
    clip(sim, DRUMS).fire()
    assert not song.is_playing
    sim.step()
    assert song.is_playing
    assert clip(sim, DRUMS).is_playing


def test_launches_and_stops_wait_for_the_bar(sim, song):
    clip(playing(sim), DRUMS).fire()
    sim.advance(1.4)
    assert indices(sim, DRUMS) == (-1, 0)
    assert song.tracks[DRUMS].clip_slots[0].is_triggered
    sim.advance(0.2)
    assert (indices(sim, DRUMS), clip(sim, DRUMS).start_time) == ((0, -1), 4)

    song.tracks[DRUMS].clip_slots[0].stop()
    sim.step()
    assert indices(sim, DRUMS) == (0, -2)
    sim.advance(2)
    assert indices(sim, DRUMS) == (-2, -1)
    assert song.tracks[DRUMS].back_to_arranger


@pytest.mark.parametrize("reads_playing", [False, True])
def test_the_playing_slot_survives_a_stop(start, reads_playing):
    sim = start(clips_read_playing_while_stopped=reads_playing)

    sim.user.launch("Drums", 0)
    sim.user.stop()

    assert (indices(sim, DRUMS), clip(sim, DRUMS).is_playing) == ((0, -1), reads_playing)


@pytest.mark.parametrize("includes", [False, True])
def test_triggered_may_include_playing(start, includes):
    sim = start(triggered_includes_playing=includes)

    sim.user.launch("Drums", 0)

    assert clip(sim, DRUMS).is_triggered is includes


@pytest.mark.parametrize("quantized", [True, False])
def test_a_gate_clip_stops_on_release(start, quantized):
    sim = start(gate_stop_quantized=quantized)
    gate = clip(sim, PAD)
    gate.launch_quantization = 0
    gate.set_fire_button_state(True)
    sim.advance(0.5)
    assert gate.is_playing

    gate.set_fire_button_state(False)
    sim.step()
    assert gate.is_playing is quantized
    sim.advance(2)
    assert not gate.is_playing


@pytest.mark.parametrize(
    ("setting", "heard"),
    [("cancels", [False, False]), ("plays_once", [True, False]), ("plays_on", [True, True])],
)
def test_a_gate_released_before_its_launch(start, setting, heard):
    sim = playing(start(early_gate_release=setting))
    gate = clip(sim, PAD)
    gate.launch_quantization = 0

    gate.set_fire_button_state(True)
    gate.set_fire_button_state(False)

    for expected in heard:
        sim.advance(2)
        assert gate.is_playing is expected


@pytest.mark.parametrize("stops", [False, True])
def test_a_repeat_clip_retriggers_only_while_held(start, stops):
    sim = start(repeat_stops_on_release=stops, repeat_reads_fired=stops)
    roll = clip(sim, DRUMS, 1)
    roll.set_fire_button_state(True)
    sim.advance(4.5)
    assert (roll.start_time, indices(sim, DRUMS)) == (8, (1, 1 if stops else -1))

    roll.set_fire_button_state(False)
    sim.advance(4)

    assert (roll.start_time, roll.is_playing) == (8, not stops)


def test_a_toggle_clip_stops_on_the_second_fire(sim):
    clip(sim, PAD).launch_mode = 2
    for expected in (True, False):
        clip(sim, PAD).fire()
        sim.step()
        assert clip(sim, PAD).is_playing is expected


def test_an_unlooped_clip_ends_by_itself(sim):
    clip(sim, DRUMS).looping = False
    sim.user.launch("Drums", 0)

    sim.advance(1.9)
    assert clip(sim, DRUMS).is_playing
    sim.advance(0.2)
    assert not clip(sim, DRUMS).is_playing


@pytest.mark.parametrize("raises", [True, False])
def test_releasing_a_deleted_clip(start, raises):
    sim = start(release_on_deleted_clip_raises=raises)
    gate = clip(sim, PAD)
    gate.set_fire_button_state(True)
    sim.step()
    sim.user.delete_clip(sim.set.track("Pad").slots[0])

    if raises:
        with pytest.raises(TypeError):
            gate.set_fire_button_state(False)
    else:
        gate.set_fire_button_state(False)

    assert (sim.calls[-1].took_effect, sim.calls[-1].raised) == (False, raises)
    assert indices(sim, PAD) == (-2, -1)


@pytest.mark.parametrize("outlives", [True, False])
def test_a_press_may_outlive_the_script(start, outlives):
    sim = start(press_outlives_disconnect=outlives)
    clip(sim, PAD).set_fire_button_state(True)
    sim.step()

    sim.unload_scripts()

    assert sim.set.track("Pad").slots[0].is_pressed is outlives


def test_firing_an_empty_slot_records_only_on_an_armed_track(sim, song):
    idle, armed = song.tracks[DRUMS].clip_slots[5], song.tracks[BASS].clip_slots[5]

    idle.fire()
    armed.fire(record_length=8)
    sim.step()
    assert (idle.has_clip, armed.is_recording, song.session_record) == (False, True, True)
    sim.advance(5)
    assert (armed.is_recording, armed.clip.length) == (False, pytest.approx(8))


def test_a_slot_stop_inside_an_undo_step_does_nothing(sim, song):
    sim.user.launch("Pad", 0)

    song.begin_undo_step()
    song.tracks[PAD].clip_slots[0].stop()
    song.end_undo_step()
    sim.advance(4)

    assert clip(sim, PAD).is_playing


def test_a_group_shows_and_returns_the_tracks_inside_it(sim, song):
    for name in ("Drums", "Keys", "Pad"):
        sim.user.launch(name, 0)
    sim.advance(2.1)
    assert indices(sim, SYNTHS) == (0, -1)

    song.tracks[SYNTHS].back_to_arranger = False
    assert song.tracks[SYNTHS].back_to_arranger
    sim.step()

    assert [track.name for track in song.tracks if track.back_to_arranger] == ["Drums"]
    assert song.back_to_arranger


@pytest.mark.parametrize(("setting", "index"), [(-1, -1), (-2, -2), (None, 0)])
def test_the_playing_slot_after_a_return_is_unknown(start, setting, index):
    sim = start(slot_index_after_return=setting)
    sim.user.launch("Drums", 0)

    sim.song.back_to_arranger = False
    sim.step()

    assert (indices(sim, DRUMS)[0], clip(sim, DRUMS).is_playing) == (index, False)


@pytest.mark.parametrize("cancels", [True, False])
def test_a_pending_launch_may_survive_a_return(start, cancels):
    sim = playing(start(return_cancels_launch=cancels))
    sim.user.launch("Drums", 0)

    sim.user.back_to_arrangement()
    sim.advance(2)

    assert sim.song.back_to_arranger is not cancels


def test_writing_an_override_and_firing_an_arrangement_clip_do_nothing(sim, song):
    song.back_to_arranger = song.tracks[DRUMS].back_to_arranger = True
    song.tracks[DRUMS].arrangement_clips[0].fire()
    sim.step()

    assert (song.back_to_arranger, song.is_playing) == (False, False)


def test_a_deleted_track_takes_its_pending_launch_with_it(start):
    sim = playing(start(return_cancels_launch=False))
    sim.user.launch("Bass", 7)

    sim.user.delete_track("Bass")
    sim.user.add_scene(0)
    sim.advance(2)

    assert (sim.song.back_to_arranger, sim.song.session_record) == (False, False)


def test_idle_and_group_slot_indices_are_disputed(start):
    sim = start(slot_index_after_stop=-1, groups_mirror_slot_indices=False)

    sim.user.launch("Keys", 0)
    assert indices(sim, SYNTHS) == (-1, -1)
    sim.user.stop_clips("Keys", quantized=False)
    assert indices(sim, KEYS) == (-1, -1)


def test_clips_fired_in_one_tick_while_stopped_start_together(sim, song):
    for index in (0, 1):
        song.tracks[index].clip_slots[0].fire()
    sim.step()
    song.tracks[3].clip_slots[0].fire()
    sim.step()

    assert [clip(sim, index).is_playing for index in (0, 1, 3)] == [True, True, False]


@pytest.mark.parametrize("ticks", [1, 3])
def test_a_launch_is_heard_as_soon_with_no_timer_as_with_one(start, ticks):
    def heard_at(has_timer):
        sim, heard = start(deferred_ticks=ticks), []
        sim.live.Base.Timer(lambda: None, 10, repeat=True, start=has_timer)
        sim.song.tracks[0].add_playing_slot_index_listener(lambda: heard.append(sim.now))
        sim.song.tracks[0].clip_slots[0].fire()
        sim.advance(1)
        return heard

    assert heard_at(False) == heard_at(True) == [pytest.approx(ticks / 100)]
