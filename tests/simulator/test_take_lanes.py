import pytest
from pytest import approx


def take(sim, start, end, run_up=0):
    sim.user.set(loop_start=start, loop_length=end - start, punch_in=True, punch_out=True)
    sim.user.locate(start - run_up)
    sim.user.set(record_mode=True)
    sim.advance((end - start + run_up) / 2 + 0.01)
    sim.user.stop()


def lanes(track):
    return [
        [(c.start_time, c.end_time) for c in lane.arrangement_clips] for lane in track.take_lanes
    ]


def test_each_pass_lands_in_a_lane_with_room_and_other_material_is_lost(sim, song):
    for pitch, span in ((60, (0, 16)), (62, (4, 8)), (64, (16, 20))):
        sim.user.play_notes([(pitch, span[0], 1)])
        take(sim, *span)

    bass = sim.set.track("Bass")
    kept = [note.pitch for lane in bass.take_lanes for c in lane.arrangement for note in c.notes]
    assert lanes(song.tracks[1]) == [[(0, 16), (16, 20)], [(4, 8)]]
    assert [clip.start for clip in bass.arrangement] == [0, 4, 8, 16]
    assert sorted(kept) == [60, 62, 64]


def test_the_main_lane_holds_a_separate_copy(sim):
    sim.user.play_notes([(60, 17, 1)])
    take(sim, 16, 20)
    bass = sim.set.track("Bass")

    sim.user.edit_note(bass.arrangement[1], bass.arrangement[1].notes[0], pitch=61)
    restored = sim.user.use_take(bass.take_lanes[0].arrangement[0])

    assert (bass.arrangement[1:], restored.notes[0].pitch) == ([restored], 60)


def test_lane_clips_can_be_listed_late_beside_an_empty_lane(start):
    sim = start(
        lane_clips_listed_after_seconds=0.3, first_take_adds_two_lanes=True, reused_lane="last"
    )

    take(sim, 16, 20)
    assert lanes(sim.song.tracks[1]) == []
    sim.advance(0.3)

    assert lanes(sim.song.tracks[1]) == [[], [(16, 20)]]


def test_live_12_1_shows_no_lanes(start):
    track = start(live_version=(12, 1, 0)).song.tracks[1]

    assert not hasattr(track, "take_lanes") and not hasattr(track, "create_take_lane")


def test_loop_passes_share_one_audio_file(sim):
    sim.user.set_track("Vocal", arm=True)

    sim.user.set(loop=True, loop_length=4, record_mode=True)
    sim.advance(5)
    sim.user.stop()

    clips = [lane.arrangement[0] for lane in sim.set.track("Vocal").take_lanes]
    assert len({clip.file_path for clip in clips}) == 1
    assert [clip.start_marker - clips[0].start_marker for clip in clips] == approx([0, 4, 8])


@pytest.mark.parametrize(("result", "count"), [("nothing", 1), ("main_lane", 2)])
def test_a_script_can_neither_delete_nor_promote_a_lanes_clip(start, result, count):
    track = start(duplicate_from_lane=result).song.tracks[1]
    clip = track.create_take_lane().create_midi_clip(0, 4)

    track.delete_clip(clip)
    track.duplicate_clip_to_arrangement(clip, 32)

    assert (clip.is_take_lane_clip, clip.canonical_parent) == (True, track.take_lanes[0])
    assert [each.name for each in track.arrangement_clips] == ["Root"] * count


@pytest.mark.parametrize("counts_in", [True, False])
def test_a_run_up_leaves_earlier_material_alone_on_every_armed_track(start, counts_in):
    sim = start(count_in_with_pre_roll=counts_in)
    sim.user.set_track("Drums", arm=True)
    sim.user.set(count_in_duration=1, loop_start=16, loop_length=4, punch_in=True, punch_out=True)

    sim.user.set(start_time=8, record_mode=True)
    assert sim.set.is_counting_in is counts_in
    sim.advance(9)

    for track in sim.set.tracks[:2]:
        assert [(clip.start, clip.end) for clip in track.arrangement] == [(0, 16), (16, 20)]


@pytest.mark.parametrize("spreads", [True, False])
def test_arming_can_spread_to_linked_tracks(start, spreads):
    sim = start(api_arm_spreads_to_links=spreads)
    sim.user.link_tracks("Keys", "Pad")

    sim.song.tracks[3].arm = True

    assert (sim.set.track("Pad").arm, sim.set.track("Drums").arm) == (spreads, False)
