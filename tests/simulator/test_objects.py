import ast
import importlib.metadata

import pytest

from punchin.simulator import LiveCrashed, LiveSet
from punchin.simulator.api.members import ACCESSES


def names(vector):
    return [each.name for each in vector]


def test_wrappers_are_fresh_equal_and_unhashable(song):
    one, other = song.tracks[0], song.tracks[0]

    assert one is not other
    assert one == other != song.tracks[1]
    assert one._live_ptr == other._live_ptr != song.tracks[1]._live_ptr
    with pytest.raises(TypeError):
        hash(one)


def test_vectors_are_not_lists(song):
    tracks = song.tracks

    assert names(tracks[-2:]) == ["Pad", "Vocal"]
    assert song.tracks[2] in tracks
    assert not hasattr(tracks, "index")


def test_enums_are_int_subclasses(song):
    assert song.clip_trigger_quantization == 4
    assert type(song.clip_trigger_quantization) is not int


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("signature_numerator", 3.0, TypeError),
        ("loop", "yes", TypeError),
        ("tempo", "120", TypeError),
        ("tempo", 19.9, RuntimeError),
        ("tempo", float("nan"), RuntimeError),
        ("signature_denominator", 3, RuntimeError),
        ("count_in_duration", 1, AttributeError),
        ("no_such_property", 1, AttributeError),
    ],
)
def test_setters_are_strict(song, name, value, error):
    with pytest.raises(error):
        setattr(song, name, value)


def test_deleting_a_group_kills_everything_in_it(sim, song):
    track = song.tracks[3]
    slot = track.clip_slots[0]
    doomed = [track, slot, slot.clip, track.arrangement_clips[0]]

    sim.user.delete_track("Synths")

    assert names(song.tracks) == ["Drums", "Bass", "Vocal"]
    for wrapper in doomed:
        assert wrapper == None  # noqa: E711
        with pytest.raises(TypeError):
            _ = wrapper.canonical_parent


@pytest.mark.parametrize("reused", [False, True])
def test_undoing_a_deletion_makes_a_new_object(start, reused):
    sim = start(pointers_reused=reused)
    old = sim.song.tracks[0]
    pointer = old._live_ptr

    sim.user.delete_track("Drums")
    sim.user.undo_delete()

    new = sim.song.tracks[0]
    assert (new.name, new.clip_slots[1].clip.name) == ("Drums", "Roll")
    assert new != old
    assert (new._live_ptr == pointer) == reused


def test_objects_follow_their_track_and_scene(sim, song):
    slot = song.tracks[0].clip_slots[1]
    sim.user.launch("Drums", 1)

    sim.user.move_track("Drums", 3)
    sim.user.add_scene(0)

    assert song.tracks[3].clip_slots[2] == slot == slot.clip.canonical_parent
    assert song.tracks[3].playing_slot_index == 2
    assert song.tracks[3].group_track.name == "Synths"


@pytest.mark.parametrize("name", ["arm", "implicit_arm", "arrangement_clips"])
def test_groups_returns_and_main_raise_for_what_they_lack(song, name):
    for track in (song.tracks[2], song.return_tracks[0], song.master_track):
        assert not track.can_be_armed
        with pytest.raises(RuntimeError):
            getattr(track, name, None)


def test_what_a_group_lacks_is_disputed(start):
    switches = {"group_input_raises": True, "listening_raises_like_reading": True}
    group = start(group_arm_raises=False, **switches).song.tracks[2]

    assert group.arm is False
    with pytest.raises(RuntimeError):
        _ = group.current_monitoring_state
    with pytest.raises(RuntimeError):
        group.add_arrangement_clips_listener(print)


def test_old_versions_lack_newer_members(start):
    song = start(live_version=(11, 0, 0)).song
    track = song.tracks[0]

    assert not hasattr(song, "start_time")
    assert not hasattr(track, "back_to_arranger")
    assert not hasattr(track, "add_back_to_arranger_listener")
    assert not hasattr(track.clip_slots[0].clip, "get_all_notes_extended")


def test_only_observable_properties_have_listeners(song):
    slot = song.tracks[0].clip_slots[0]

    assert not hasattr(song, "add_file_path_listener")
    assert not hasattr(slot, "add_clip_listener")
    assert not hasattr(slot.clip, "add_is_playing_listener")
    assert not hasattr(slot.clip, "notes")


@pytest.mark.parametrize(
    ("name", "act"),
    [
        ("arm", lambda user: user.set_track("Drums", arm=True)),
        ("implicit_arm", lambda user: user.set_track("Drums", implicit_arm=True)),
        ("is_frozen", lambda user: user.set_track("Drums", is_frozen=True)),
        ("name", lambda user: user.set_track("Drums", name="Kit")),
        ("current_monitoring_state", lambda user: user.set_track("Drums", monitoring="in")),
        ("input_routing_type", lambda user: user.set_track("Drums", input_routing_type="Bass")),
        ("input_routing_channel", lambda user: user.set_track("Drums", input_routing_type="Bass")),
        ("output_routing_type", lambda user: user.set_track("Drums", output_routing_type="Vocal")),
        ("back_to_arranger", lambda user: user.launch("Drums", 0)),
        ("playing_slot_index", lambda user: user.launch("Drums", 0)),
        ("fired_slot_index", lambda user: (user.play(), user.launch("Drums", 0))),
        ("arrangement_clips", lambda user: user.add_arrangement_clip("Drums", 4, 8)),
    ],
)
def test_the_users_changes_fire_track_listeners_once(sim, song, name, act):
    heard = []
    getattr(song.tracks[0], f"add_{name}_listener")(lambda: heard.append(name))

    act(sim.user)

    assert heard == [name]


def test_song_slot_and_clip_listeners_fire(sim, song):
    heard = []
    slots = song.tracks[0].clip_slots
    song.add_tracks_listener(lambda: heard.append("tracks"))
    song.add_scenes_listener(lambda: heard.append("scenes"))
    slots[5].add_has_clip_listener(lambda: heard.append("has_clip"))
    slots[0].clip.add_notes_listener(lambda: heard.append("notes"))

    sim.user.add_track("New")
    sim.user.delete_scene(7)
    sim.user.add_clip("Drums", 5)
    sim.user.edit_note(sim.set.track("Drums").slots[0], 1, velocity=1)

    assert heard == ["tracks", "scenes", "has_clip", "notes"]


def test_a_listener_cannot_write(sim, song):
    song.add_tempo_listener(song.stop_playing)

    song.tempo = 100

    assert "Changes cannot be triggered by notifications" in str(sim.escaped[0])
    assert not sim.calls[-1].took_effect


def test_a_listener_is_added_once_and_removed_once(song):
    song.add_tempo_listener(print)
    with pytest.raises(RuntimeError):
        song.add_tempo_listener(print)
    song.remove_tempo_listener(print)

    assert not song.tempo_has_listener(print)
    with pytest.raises(RuntimeError):
        song.remove_tempo_listener(print)


def test_a_new_midi_track_can_appear_armed(song):
    assert song.create_midi_track(-1).arm
    assert not song.create_audio_track(0).arm
    assert (song.tracks[0].name, song.tracks[7].name) == ("1-Audio", "8-MIDI")


def test_listing_channels_just_after_changing_the_input_crashes_live(sim, song):
    vocal = song.tracks[5]
    (resampling,) = [each for each in vocal.available_input_routing_types if each.category == 2]

    vocal.input_routing_type = resampling

    assert vocal.input_routing_type.display_name == "Resampling"
    with pytest.raises(LiveCrashed):
        _ = vocal.available_input_routing_channels
    sim.advance(0.1)
    assert vocal.input_routing_channel in vocal.available_input_routing_channels


def test_routing_names_can_repeat_and_only_listed_types_are_taken(start):
    live_set = LiveSet()
    for name, kind in [("In", "audio"), ("Twin", "midi"), ("Twin", "midi")]:
        live_set.add_track(name, kind)
    tracks = start(live_set).song.tracks
    twins = [t for t in tracks[0].available_input_routing_types if t.display_name == "Twin"]

    assert [twin.attached_object for twin in twins] == [tracks[1], tracks[2]]
    with pytest.raises(RuntimeError):
        tracks[1].input_routing_type = tracks[0].input_routing_type
    with pytest.raises(TypeError):
        tracks[0].input_routing_type = "Twin"


@pytest.mark.parametrize(
    ("script", "steps"),
    [
        ("w w", [1, 1]),
        ("w ( w w ) w", [1, 2, 2, 2]),
        ("( w ) ) w", [1, 2]),
        ("( w ( w ) w ) ( w )", [1, 1, 1, 2]),
        ("w user w arm w", [1, 2, 2]),
    ],
)
def test_writes_join_the_open_undo_step(sim, song, script, steps):
    actions = {
        "w": lambda: setattr(song, "tempo", song.tempo + 1),
        "(": song.begin_undo_step,
        ")": song.end_undo_step,
        "user": lambda: sim.user.set(tempo=90),
        "arm": lambda: sim.user.set_track("Pad", arm=True),
    }

    for word in script.split():
        actions[word]()

    assert [call.undo_step for call in sim.calls if call.name == "Song.tempo"] == steps


def test_no_input_keeps_its_category_in_another_language(start):
    last = start(language="de").song.tracks[0].available_input_routing_types[-1]

    assert (last.display_name, last.category) == ("Kein Eingang", 6)


def test_a_rename_or_a_device_change_fires_other_tracks_routing_listeners(sim, song):
    heard = []
    song.tracks[0].add_input_routing_type_listener(lambda: heard.append("type"))

    sim.user.set_track("Vocal", name="Lead")
    sim.user.change_devices("Pad")

    assert heard == ["type", "type"]


def test_a_new_tracks_routing_lists_can_stay_blank(start):
    sim = start(new_track_routing_seconds=6)
    track = sim.song.create_audio_track(-1)

    sim.advance(5.5)
    assert [each.display_name for each in track.available_input_routing_types] == [""]
    sim.advance(1)

    assert track.available_input_routing_types[0].display_name == "Ext. In"


def test_default_names_follow_the_tracks_position_until_renamed(sim, song):
    first, second = song.create_audio_track(0), song.create_midi_track(1)
    second.name = "2-Lead"

    sim.user.move_track("Drums", 0)

    assert (first.name, second.name) == ("2-Audio", "2-Lead")
    sim.user.delete_track("Drums")
    assert (first.name, second.name) == ("1-Audio", "2-Lead")


def test_every_member_has_the_name_that_live_gives_it():
    try:
        files = importlib.metadata.files("ableton-live-stubs") or []
    except importlib.metadata.PackageNotFoundError:
        pytest.skip("ableton-live-stubs is not installed")
    trees = [ast.parse(file.read_text("utf-8")) for file in files if file.suffix == ".pyi"]
    classes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    real = {f"{each.name}.{getattr(item, 'name', '')}" for each in classes for item in each.body}

    assert sorted(ACCESSES.keys() - real) == []
