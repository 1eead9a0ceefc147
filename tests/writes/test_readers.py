"""The readers' shapes, against the Set itself."""

import pytest
from probes import play_from_session, refused, simulated

PHRASE = {"trackId": "track-3", "clipId": "track-3:clip-0"}
HOOK = {"trackId": "track-5", "clipId": "track-5:clip-0"}


def has(found, /, **expected):
    return {name: found[name] for name in expected} == expected


def test_the_state_says_that_it_is_simulated(live, sim):
    state = live.call("get_live_state")

    assert has(state, tempo=120, isPlaying=False, liveVersion="12.3.6", simulated=True)
    assert state["filePath"] == sim.set.file_path
    assert state["bridgeVersion"] and 0 <= state["stateVersion"] < 2**53


def test_tracks_are_listed_with_their_groups_and_session_state(live, sim):
    play_from_session(sim, "Keys")

    tracks = live.call("list_tracks")["tracks"]

    assert [track["name"] for track in tracks] == [track.name for track in sim.set.tracks]
    assert has(tracks[1], id="track-1", type="midi", armed=True, frozen=False, groupTrackId=None)
    assert has(tracks[2], type="group", isGroup=True, isGrouped=False, armed=False)
    assert has(tracks[3], isGrouped=True, groupTrackId="track-2", arrangementOverride=True)
    assert has(tracks[3], playingSlotIndex=0, firedSlotIndex=-1)
    assert has(tracks[5], type="audio")


def test_a_ref_follows_its_track_while_the_id_and_the_version_move(live, sim):
    before = live.call("list_tracks")
    sim.user.move_track("Vocal", 0)

    now = live.call("list_tracks")

    assert has(now["tracks"][0], id="track-0", ref=before["tracks"][5]["ref"])
    assert now["stateVersion"] > before["stateVersion"]


def test_every_slot_has_a_row_and_an_id(live, sim):
    play_from_session(sim, "Drums")
    sim.user.launch("Drums", 1)

    rows = live.call("list_clips", {"trackId": "track-0"})["clips"]

    assert [row["id"] for row in rows] == [f"track-0:clip-{n}" for n in range(8)]
    assert has(rows[0], name="Beat", hasClip=True, lengthBeats=4, isPlaying=True, isRecording=False)
    assert has(rows[1], isPlaying=False, isTriggered=True)
    assert has(rows[2], ref=None, name=None, hasClip=False, lengthBeats=None)


def test_arrangement_clips_are_spans_and_a_group_has_none(live):
    (span,) = live.call("list_arrangement_clips", {"trackId": "track-3"})["clips"]

    assert span.pop("ref") and span == {
        "id": "track-3:arrangement-clip-0",
        "name": "Verse",
        "startBeats": 0,
        "endBeats": 8,
        "lengthBeats": 8,
        "type": "midi",
        "startBar": "1.1.1",
        "endBar": "3.1.1",
        "locator": "Intro",
    }
    assert live.call("list_arrangement_clips", {"trackId": "track-2"})["clips"] == []


def test_the_launch_context_has_the_grid_and_a_scenes_slots(live):
    context = live.call("get_scene_launch_context", {"sceneId": "scene-1"})

    grid = {"value": 4, "name": "1_bar"}
    song = {"tempo": 120, "numerator": 4, "denominator": 4, "launchQuantization": grid}
    assert has(context, recording=False, song=song, tracks=live.call("list_tracks")["tracks"])
    assert [slot["name"] for slot in context["slots"]] == ["Roll", *[None] * 5]
    for scene in ("scene-8", "scene-01", "1"):
        with refused(live, "unknown_scene"):
            live.call("get_scene_launch_context", {"sceneId": scene})


def test_the_recording_context_has_every_control(live, sim):
    sim.user.set(current_song_time=3, metronome=True, punch_out=True, count_in_duration=3)
    sim.user.set(session_automation_record=True, loop_start=4.0, midi_recording_quantization=1)

    assert has(
        live.call("get_transport_recording_context"),
        currentSongTime=3,
        isPlaying=False,
        metronome=True,
        arrangement={"punchOut": True}
        | dict.fromkeys(("record", "overdub", "punchIn", "backToArranger"), False),
        session={"record": False, "overdub": False},
        automationArm=True,
        loop={"enabled": False, "startBeats": 4, "endBeats": 20},
        countInBars=4,
        recordingQuantization={"value": 1, "name": "1/4"},
    )


def test_clip_timing_says_where_it_is_and_in_what_unit(live, sim):
    sim.user.set_clip(sim.set.track("Vocal").slots[0], warping=False)
    verse = {**PHRASE, "clipId": "track-3:arrangement-clip-0"}
    whole = {"startBeats": 0, "endBeats": 8}

    assert has(
        live.call("get_clip_timing", PHRASE),
        location="session",
        unit="beats",
        timeline=None,
        loop={"enabled": True, **whole},
        markers=whole,
        launchMode={"value": 0, "name": "trigger"},
        launchQuantization={"value": 0, "name": "global"},
        launchLegato=False,
    )
    assert has(live.call("get_clip_timing", verse), location="arrangement", timeline=whole)
    assert has(live.call("get_clip_timing", HOOK), unit="seconds")


def test_a_note_has_every_exposed_field(live):
    page = live.call("get_midi_clip_notes_extended", PHRASE)

    assert has(page, total=10, nextOffset=None, lengthBeats=8)
    assert (starts := [note["start"] for note in page["notes"]]) == sorted(starts)
    assert page["notes"][-3] == {
        "noteId": 8, "pitch": 72, "start": 5, "duration": 0.75, "velocity": 88,
        "velocityDeviation": 10, "releaseVelocity": 64, "probability": 1, "mute": False,
    }  # fmt: skip


@pytest.mark.parametrize(("count", "limit"), [(4096, 1000), (4096, 9999), (5500, 1000)])
def test_pages_give_each_note_once_under_one_revision(live, sim, count, limit):
    sim.user.add_clip("Keys", 0, notes=[(n % 128, n // 128, 1) for n in range(count)])
    pages, offset = [], 0
    while offset is not None:
        page = live.call(
            "get_midi_clip_notes_extended", {**PHRASE, "offset": offset, "limit": limit}
        )
        pages.append(page)
        offset = page["nextOffset"]

    assert sorted(n["noteId"] for page in pages for n in page["notes"]) == [*range(1, count + 1)]
    assert len({page["revision"] for page in pages}) == 1
    assert max(len(page["notes"]) for page in pages) == min(limit, 1024)


def test_an_edit_on_another_page_changes_the_revision(live, sim):
    before = live.call("get_midi_clip_notes_extended", {**PHRASE, "limit": 1})
    sim.user.edit_note(sim.set.track("Keys").slots[0], 8, mute=True)

    now = live.call("get_midi_clip_notes_extended", {**PHRASE, "limit": 1})

    assert now["notes"] == before["notes"] and now["revision"] != before["revision"]


@pytest.mark.parametrize("page", [{"offset": -1}, {"limit": 0}, {"offset": 2**31}])
def test_an_impossible_page_is_refused(live, page):
    with refused(live, "out_of_range"):
        live.call("get_midi_clip_notes_extended", {**PHRASE, **page})


def test_audio_and_midi_each_have_their_own_reader(live):
    state = live.call("get_audio_clip_state", HOOK)

    assert has(state["source"], path="Samples/Hook.wav", lengthSamples=176400)
    assert has(state, warping=True, markers={"startBeats": 0, "endBeats": 8})
    assert state["warpMarkers"][0] == {"beatTime": 0, "seconds": 0} and state["loop"]["enabled"]
    for tool, clip in (("get_audio_clip_state", PHRASE), ("get_midi_clip_notes_extended", HOOK)):
        with refused(live, "wrong_kind_of_clip"):
            live.call(tool, clip)


def test_routing_lists_both_sides_and_a_group_has_no_input():
    with simulated(group_input_raises=True) as live:
        vocal, group = (live.call("get_track_routing", {"trackId": f"track-{n}"}) for n in (5, 2))

    assert [port["name"] for port in vocal["input"]["availableChannels"]] == ["1", "2", "1/2"]
    assert vocal["input"]["type"] in vocal["input"]["availableTypes"]
    assert (vocal["input"]["channel"]["name"], vocal["output"]["type"]["name"]) == ("1", "Main")
    assert vocal["monitoring"] == {"value": 1, "name": "auto"}
    assert (group["input"]["type"], group["monitoring"]) == (None, None)


def test_a_real_set_with_groups_is_listed_and_takes_all_four_plans(real_sets):
    with simulated(real_sets / "live11-fascination.als") as live:
        sim, tracks = live.simulator, live.tracks()
        clips = [clip for track in tracks for clip in live.clips(track)]
        assert len(tracks) == 12 and len([live.timing(clip) for clip in clips]) == 40
        assert all(live.routing(track).output.type for track in tracks)
        clip = next(c for c in clips if c.slot is not None and c.track.type == "midi")
        native = sim.set.tracks[tracks.index(clip.track)]
        for track in sim.set.tracks:
            sim.user.set_track(track, armed=track is native, back_to_arranger=False)

        plans = [live.plan_take(clip.track, start=2000, end=2004)]
        plans.append(live.plan_reverse(clip, start=-64, end=512))
        sim.user.set_track(native, armed=False)
        sim.user.set_clip(native.slots[clip.slot], launch_mode="gate")
        sim.user.play()
        plans += [live.plan_hold(clip, seconds=1), live.plan_return(clip.track)]

        assert {plan.details["targets"][0]["ref"] for plan in plans} == {clip.track.ref}
        assert sim.calls == []


def test_no_input_is_known_in_any_language():
    with simulated(language="de") as live:
        live.plan("set_track_routing", track_id="Bass", input_type_id="Kein Eingang").confirm()

        assert "no input" in live.plan_take("Bass", start=16, end=20).warnings[0]
