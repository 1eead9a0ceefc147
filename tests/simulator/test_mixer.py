import pytest
from pytest import approx

RAMP = [(0, 0), (8, 1)]


@pytest.fixture
def mixer(song):
    return song.tracks[0].mixer_device


def test_faders_read_in_decibels_and_refuse_what_is_out_of_range(mixer):
    (send,) = mixer.sends
    send.value = 0.85
    mixer.volume.display_value = -6

    assert (mixer.volume.value, send.display_value, send.name) == (
        approx(0.7),
        approx(-6),
        "A-Reverb",
    )
    with pytest.raises(RuntimeError):
        mixer.panning.value = 1.5


def test_mute_is_the_activator_and_main_has_none(song, mixer):
    song.tracks[0].mute = True
    assert mixer.track_activator.value == 0

    mixer.track_activator.value = 1

    assert not song.tracks[0].mute
    with pytest.raises(RuntimeError):
        _ = song.master_track.mute


def test_writing_the_old_value_back_does_not_restore_automation(sim, song, mixer):
    for control in ("volume", "panning"):
        sim.user.draw_automation("Drums", control, RAMP)
    volume, states = mixer.volume, []
    volume.add_automation_state_listener(lambda: states.append(volume.automation_state))
    sim.user.move_control("Drums", "panning", -1)
    sim.user.play()
    sim.advance(1)

    volume.value = volume.value
    sim.advance(1)
    assert volume.value == approx(0.25)
    volume.re_enable_automation()

    assert (volume.value, states, mixer.panning.automation_state) == (approx(0.5), [2, 1], 2)
    song.re_enable_automation()
    assert not song.re_enable_automation_enabled


def test_automation_is_hidden_while_the_track_is_in_the_session(sim, mixer):
    sim.user.draw_automation("Drums", "volume", RAMP)

    sim.user.launch("Drums", 0)
    assert mixer.volume.automation_state == 0
    sim.user.back_to_arrangement()

    assert mixer.volume.automation_state == 1


@pytest.mark.parametrize(
    ("armed", "in_session", "written"),
    [(False, False, False), (True, False, True), (False, True, True)],
)
def test_a_gesture_made_while_recording_writes_over_automation(
    sim, mixer, armed, in_session, written
):
    sim.user.draw_automation("Drums", "volume", [(0, 0.5), (2, 0.9), (8, 0.5)])
    if in_session:
        sim.user.launch("Drums", 0)
    sim.user.set(session_automation_record=armed, record_mode=True)
    sim.advance(0.5)

    mixer.volume.begin_gesture()
    mixer.volume.value = 0.1
    sim.advance(1)
    mixer.volume.end_gesture()

    assert sim.set.tracks[0].mixer.volume.automated_value(2) == approx(0.1 if written else 0.9)


@pytest.mark.parametrize(("holds", "state"), [(True, 2), (False, 1)])
def test_a_gesture_left_open_can_hold_the_override(start, holds, state):
    sim = start(open_gesture_holds_override=holds)
    sim.user.draw_automation("Drums", "volume", RAMP)
    volume = sim.song.tracks[0].mixer_device.volume

    volume.begin_gesture()
    volume.value = 0.3
    volume.re_enable_automation()

    assert volume.automation_state == state


def test_a_write_to_a_mapped_control_can_be_ignored(start):
    sim = start(disabled_parameter_raises=False)
    sim.user.map_control("Drums", "volume")
    volume = sim.song.tracks[0].mixer_device.volume

    volume.value = 0.2

    assert (volume.is_enabled, volume.value) == (False, 0.85)


def test_copying_a_clip_with_envelopes_erases_the_automation_under_it(sim, song):
    sim.user.draw_automation("Drums", "volume", [(0, 0.5), (17, 1)])
    sim.user.set_clip("Roll", has_envelopes=True)
    track = song.tracks[0]

    copy = track.duplicate_clip_to_arrangement(track.clip_slots[1].clip, 16.5)

    assert (copy.has_envelopes, sim.set.tracks[0].mixer.volume.automation) == (True, [(0, 0.5)])


def test_parameters_go_with_their_track_and_come_back_as_new_objects(sim, song, mixer):
    volume, (send,) = mixer.volume, mixer.sends
    volume.value = 0.3

    sim.user.delete_track("A-Reverb")
    sim.user.delete_track("Drums")
    sim.user.undo_delete()

    assert [volume, send] == [None, None]
    assert song.tracks[0].mixer_device.volume.value == 0.3
