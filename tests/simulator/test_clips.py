import pytest

from punchin.simulator import LiveCrashed, LiveSet


def phrase(sim):
    return sim.song.tracks[3].clip_slots[0].clip


def rows(clip):
    return [(n.note_id, n.start_time, n.duration) for n in clip.get_all_notes_extended()]


def spans(track):
    return [(clip.start_time, clip.end_time) for clip in track.arrangement_clips]


@pytest.fixture
def one_clip(start):
    def open_clip(notes, **switches):
        live_set = LiveSet()
        live_set.add_track("Keys").add_clip(0, notes=notes)
        return start(live_set, **switches).song.tracks[0].clip_slots[0].clip

    return open_clip


def shift(clip, starts):
    notes = clip.get_notes_by_id(starts)
    for note in notes:
        note.start_time = starts[note.note_id]
    clip.apply_note_modifications(notes)


def test_notes_are_detached_until_the_native_vector_is_applied(sim):
    clip = phrase(sim)
    notes = clip.get_notes_extended(0, 128, 2, 1)
    (note,) = notes
    note.start_time = 5.5
    assert (4, 2, 0.5) in rows(clip)

    with pytest.raises(TypeError):
        clip.apply_note_modifications(list(notes))
    clip.apply_note_modifications(notes)

    assert (4, 5.5, 0.5) in rows(clip)
    assert (len(rows(clip)), sim.undo_steps) == (10, 1)


def test_an_unknown_id_changes_nothing(sim):
    notes = phrase(sim).get_all_notes_extended()
    notes[0].velocity = 1
    sim.user.delete_notes(sim.set.track("Keys").slots[0], [notes[-1].note_id])

    with pytest.raises(RuntimeError):
        phrase(sim).apply_note_modifications(notes)

    assert phrase(sim).get_all_notes_extended()[0].velocity == 100


@pytest.mark.parametrize(
    ("starts", "expected"),
    [
        ({2: 0.5}, [(1, 0, 0.5), (2, 0.5, 1)]),
        ({1: 2}, [(2, 2, 1)]),
        ({1: 2, 2: 0}, [(2, 0, 1), (1, 2, 1)]),
    ],
    ids=["earlier is cut", "newest survives", "only the final state counts"],
)
def test_same_pitch_overlaps_are_resolved_silently(one_clip, starts, expected):
    clip = one_clip([(60, 0, 1), (60, 2, 1)])

    shift(clip, starts)

    assert rows(clip) == expected


@pytest.mark.parametrize(
    ("setting", "before", "after"), [("resolved", 1, 1), ("held_until_edit", 2, 1), ("held", 2, 2)]
)
def test_existing_overlaps_are_held_only_under_a_switch(one_clip, setting, before, after):
    clip = one_clip([(60, 0, 2), (60, 1, 1), (72, 0, 1)], same_pitch_overlaps=setting)
    assert rows(clip)[0][2] == before

    shift(clip, {3: 1})

    assert rows(clip)[0][2] == after


def test_written_times_may_lose_precision(one_clip):
    clip = one_clip([(60, 0, 1)], note_time_step=2.0**-23)

    shift(clip, {1: 1 / 3})

    assert 0 < abs(rows(clip)[0][1] - 1 / 3) < 2e-7


def test_notes_can_be_added_and_removed(sim):
    clip = sim.song.tracks[3].clip_slots[1].create_clip(4)
    specification = sim.live.Clip.MidiNoteSpecification

    first, second = clip.add_new_notes([specification(60, 0, 1), specification(62, 1, 1)])
    clip.remove_notes_by_id([first])

    assert rows(clip) == [(second, 1, 1)]


@pytest.mark.parametrize("method", ["set_notes", "remove_notes"])
def test_the_legacy_note_calls_block_live(sim, method):
    with pytest.raises(LiveCrashed):
        getattr(phrase(sim), method)(())


def test_a_frozen_track_refuses_note_edits(sim):
    sim.user.set_track("Keys", is_frozen=True)

    with pytest.raises(RuntimeError):
        shift(phrase(sim), {1: 0.5})


def test_an_undo_step_groups_edits_and_an_empty_one_is_dropped(sim, song):
    for edits in (2, 0):
        song.begin_undo_step()
        for beat in range(edits):
            shift(phrase(sim), {1: beat})
        song.end_undo_step()

    assert sim.undo_steps == 1


@pytest.mark.parametrize("keeps_ids", [False, True])
def test_a_slot_copy_overwrites_and_may_renumber_the_notes(start, keeps_ids):
    sim = start(copies_keep_note_ids=keeps_ids)
    target = sim.song.tracks[0].clip_slots[0]
    victim = target.clip

    assert phrase(sim).canonical_parent.duplicate_clip_to(target) is None

    assert victim == None  # noqa: E711
    assert [row[1:] for row in rows(target.clip)] == [row[1:] for row in rows(phrase(sim))]
    assert (rows(target.clip) == rows(phrase(sim))) is keeps_ids


@pytest.mark.parametrize(("source", "track"), [(5, 0), (0, 5), (0, 2)])
def test_a_slot_copy_refuses_an_empty_source_audio_and_groups(song, source, track):
    with pytest.raises(RuntimeError):
        song.tracks[3].clip_slots[source].duplicate_clip_to(song.tracks[track].clip_slots[4])


def test_duplicating_a_slot_overwrites_the_next(song):
    song.tracks[0].duplicate_clip_slot(0)

    assert song.tracks[0].clip_slots[1].clip.name == "Beat"


@pytest.mark.parametrize(("splits", "tail"), [(True, [(12, 16)]), (False, [])])
def test_an_arrangement_copy_overwrites_and_moves_the_playhead(start, splits, tail):
    sim = start(overwrite_splits_clips=splits)
    drums = sim.song.tracks[0]

    copy = drums.duplicate_clip_to_arrangement(phrase(sim), 4)

    assert spans(drums) == [(0, 4), (4, 12), *tail]
    assert (copy, sim.song.current_song_time) == (drums.arrangement_clips[1], 4)


def test_an_arrangement_source_keeps_its_length_and_crashes_live_over_a_clip(song):
    drums = song.tracks[0]
    source = drums.arrangement_clips[0]

    with pytest.raises(LiveCrashed):
        drums.duplicate_clip_to_arrangement(source, 15.5)
    drums.duplicate_clip_to_arrangement(source, 16)

    assert spans(drums) == [(0, 16), (16, 32)]


@pytest.mark.parametrize("keeps", [True, False])
def test_a_moved_clip_may_become_another_object(start, keeps):
    sim = start(edited_clips_keep_identity=keeps)
    before = phrase(sim)

    sim.user.move_clip(sim.set.track("Keys").slots[0], 3)

    assert (before == sim.song.tracks[3].clip_slots[3].clip) is keeps


def test_an_unlooped_clip_ignores_its_start_marker(song):
    verse = song.tracks[3].arrangement_clips[0]

    verse.start_marker = 2
    verse.loop_end = 6

    assert (verse.start_marker, verse.length) == (0, 6)


@pytest.mark.parametrize("name", ["warping", "warp_markers", "file_path", "sample_length"])
def test_audio_properties_raise_on_midi_clips(sim, name):
    with pytest.raises(RuntimeError):
        getattr(phrase(sim), name)


def test_unwarped_audio_counts_in_seconds_and_rewarping_blocks_live(song):
    hook = song.tracks[5].clip_slots[0].clip

    hook.warping = False

    assert hook.loop_end == 4
    with pytest.raises(LiveCrashed):
        hook.warping = True


def test_the_builder_refuses_what_live_cannot_hold():
    track = LiveSet().add_track("Keys")
    track.add_arrangement_clip(0, 4)

    with pytest.raises(ValueError, match="already has a clip"):
        track.add_arrangement_clip(3, 5)
    with pytest.raises(ValueError, match="no empty slot 8"):
        track.add_clip(8)
    with pytest.raises(ValueError, match="trigger, gate"):
        track.add_clip(0, launch_mode="hold")
