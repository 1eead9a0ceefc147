def test_the_detail_clip_can_differ_from_the_highlighted_slot(sim, song):
    phrase = sim.set.track("Keys").arrangement[0]

    sim.user.select_clip(phrase, phrase.notes[:2])

    view = song.view
    assert (view.selected_track.name, view.detail_clip.name) == ("Keys", "Verse")
    assert view.highlighted_clip_slot.clip.name == "Phrase"
    assert [note.pitch for note in view.detail_clip.get_selected_notes_extended()] == [60, 62]


def test_a_return_has_no_highlighted_slot(sim, song):
    sim.user.select_track("A-Reverb", "Pad")

    assert song.view.highlighted_clip_slot is None
    assert [track.name for track in song.tracks if track.is_part_of_selection] == ["Pad"]


def test_deleting_what_is_selected_moves_the_selection(sim, song):
    sim.user.select_slot("Pad", "Swell")
    heard = []
    song.view.add_selected_track_listener(lambda: heard.append(song.view.selected_track.name))

    sim.user.delete_track("Pad")
    sim.user.delete_scene(0)

    assert (heard, song.view.detail_clip) == (["Drums"], None)
    assert song.view.selected_scene == song.scenes[0]


def test_push_arms_the_selected_track_once_no_other_is_armed(sim, song):
    sim.user.connect_push()
    assert not song.tracks[0].implicit_arm

    song.tracks[1].arm = False
    sim.step()

    assert song.tracks[0].implicit_arm
