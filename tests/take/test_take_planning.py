"""What a take needs, its limits, and what its plan binds."""

import pytest

import punchin
from punchin.simulator import LiveSet, builtin_set


def refusal(live, track="Bass", start=16, end=20):
    before = len(live.simulator.calls)
    with pytest.raises(punchin.Refused) as caught:
        live.plan_take(track, start=start, end=end)
    assert len(live.simulator.calls) == before
    return caught.value


def set_of(tracks=1, scenes=1, clips=0):
    live_set = LiveSet(scenes=scenes)
    bass = live_set.add_track("Bass", armed=True)
    for index in range(clips):
        bass.add_arrangement_clip(32 + index, 33 + index)
    for index in range(1, tracks):
        live_set.add_track(f"Track {index}")
    return live_set


def launch_pending(user):
    user.play()
    user.locate(1)
    user.launch("Drums", 0)


def overridden(user):
    user.launch("Drums", 0)
    user.stop()


OBSTACLES = {
    "playing": (lambda user: user.play(), ["transport_running"]),
    "recording": (lambda user: user.set(record_mode=True), ["recording"]),
    "counting in": (lambda user: user.set(is_counting_in=True), ["recording"]),
    "session record": (lambda user: user.set(session_record=True), ["recording"]),
    "unarmed": (lambda user: user.set_track("Bass", armed=False), ["track_unarmed"]),
    "frozen": (lambda user: user.set_track("Bass", frozen=True), ["track_frozen"]),
    "another armed": (lambda user: user.set_track("Keys", armed=True), ["track_armed"]),
    "implicit arm": (lambda user: user.set_track("Keys", implicit_arm=True), ["track_armed"]),
    "launch pending": (launch_pending, ["transport_running", "launch_pending"]),
    "unarmed Session clip": (overridden, ["track_overridden"]),
    "overlapped by a hair": (
        lambda user: user.add_arrangement_clip("Bass", 20 - 5e-6, 24),
        ["range_occupied"],
    ),
    "occupied": (lambda user: user.add_arrangement_clip("Bass", 19.9, 24), ["range_occupied"]),
}


@pytest.mark.parametrize(("arrange", "codes"), OBSTACLES.values(), ids=OBSTACLES)
def test_an_obstacle_is_refused_and_not_repaired(live, sim, arrange, codes):
    arrange(sim.user)

    assert refusal(live).codes == codes


def test_a_refusal_lists_every_blocker_by_track_name(live, sim):
    sim.user.set_track("Keys", armed=True)
    sim.user.set_track("Bass", armed=False)
    sim.user.launch("Drums", 0)

    refused = refusal(live, start=8)

    assert refused.codes == [
        "range_occupied",
        "transport_running",
        "track_armed",
        "track_overridden",
        "track_unarmed",
    ]
    assert all(name in str(refused) for name in ("'Keys'", "'Bass'", "'Drums'", "'Root'"))


def test_a_group_is_refused(live):
    assert "group_track" in refusal(live, "Synths").codes


@pytest.mark.parametrize("track", ["master", "return-0"])
def test_the_main_and_return_tracks_are_refused(live, track):
    with pytest.raises(punchin.Refused) as caught:
        live.plan("record_arrangement_take", track_id=track, start_beats=16, end_beats=20)

    assert caught.value.codes == ["not_an_ordinary_track"]


@pytest.mark.parametrize("flag", ["implicit_arm", "is_frozen", "fired_slot_index"])
def test_a_flag_that_cannot_be_read_never_counts_as_false(live, sim, flag):
    sim.fail(f"Track.{flag}", on="read", times=None)

    assert set(refusal(live).codes) == {"flag_unreadable"}


@pytest.mark.parametrize(
    ("tempo", "start", "end", "fits"),
    [
        (120, 0, 1, True),
        (120, -0.001, 1, False),
        (120, 16, 16.999, False),
        (120, 16, 16, False),
        (120, 20, 16, False),
        (120, 16, 16 + 512, True),
        (120, 16, 16 + 512.001, False),
        (60, 16, 16 + 300, True),
        (60, 16, 16 + 300.001, False),
        (120, 48 + 8191, 48 + 8192, True),
        (120, 48 + 8191, 48 + 8192.001, False),
    ],
)
def test_a_range_at_a_limit_is_recorded_and_one_past_it_is_refused(tempo, start, end, fits):
    live_set = set_of()
    live_set.tempo = tempo
    with punchin.simulate(live_set) as live:
        if not fits:
            assert refusal(live, start=start, end=end).codes == ["out_of_range"]
            return
        take = live.plan_take("Bass", start=start, end=end).confirm()
        while not live_set.record_mode:
            assert take.refresh().status == "starting" or live_set.record_mode
        live.simulator.stall(300)

        assert take.wait().range_covered
        assert [(clip.start, clip.end) for clip in live_set.tracks[0].arrangement] == [(start, end)]


@pytest.mark.parametrize(
    ("most", "too_many"),
    [
        ({"tracks": 256}, {"tracks": 257}),
        ({"tracks": 4, "scenes": 4096}, {"tracks": 5, "scenes": 3277}),
        ({"clips": 4095}, {"clips": 4096}),
    ],
    ids=["256 tracks", "16384 slots", "4095 clips"],
)
def test_a_set_at_a_limit_is_recorded_and_one_past_it_is_refused(most, too_many):
    with punchin.simulate(set_of(**most)) as live:
        assert live.plan_take("Bass", start=16, end=17).confirm().wait().range_covered
    with punchin.simulate(set_of(**too_many)) as live:
        assert refusal(live).codes == ["set_too_large"]


@pytest.mark.parametrize("clips", [0, 4095])
def test_a_quiet_tick_makes_at_most_25_reads_and_no_record(clips):
    with punchin.simulate(set_of(tracks=256, scenes=64, clips=clips)) as live:
        sim, files = live.simulator, live.simulation.store.contents
        take = live.plan_take("Bass", start=16, end=24).confirm()
        sim.advance(0.2)
        journaled = [len(file.data) for file in files.values()]

        for _ in range(50):
            sim.reads.clear()
            sim.step()
            assert 0 < sim.reads.total() <= 25

        assert [len(file.data) for file in files.values()] == journaled
        assert take.refresh().status == "recording"


def test_a_plan_shows_the_input_and_the_music_and_writes_nothing(live, sim):
    sim.user.set(tempo=90, signature_numerator=3, count_in_duration=3, metronome=True)
    sim.user.set(midi_recording_quantization=5)

    plan = live.plan_take("Bass", start=16, end=20)

    routing, music = plan.details["routing"], plan.details["music"]
    assert (routing["inputType"]["name"], routing["monitoring"]["name"]) == ("All Ins", "auto")
    shown = [music[key] for key in ("tempo", "numerator", "countInBars", "metronome")]
    assert (shown, music["recordingQuantization"]["name"]) == ([90, 3, 4, True], "1/16")
    assert (plan.warnings, sim.calls) == ((), [])
    assert "'Bass' from beat 16 to 20" in plan.summary


@pytest.mark.parametrize(
    ("arrange", "word"),
    [
        (lambda user: user.set_track("Vocal", input_routing_type="Resampling"), "Resampling"),
        (lambda user: user.set_track("Vocal", input_routing_type="No Input"), "no input"),
        (lambda user: user.set(is_ableton_link_enabled=True), "Link"),
    ],
)
def test_a_plan_warns_of_what_may_spoil_the_take(live, sim, arrange, word):
    sim.user.set_track("Bass", armed=False)
    sim.user.set_track("Vocal", armed=True)
    arrange(sim.user)

    (warning,) = live.plan_take("Vocal", start=16, end=20).warnings

    assert word in warning


def swap_in_a_namesake(sim):
    sim.user.delete_track("Bass")
    sim.user.add_track("Bass", index=1, armed=True)


CHANGES = {
    "document": lambda sim: sim.user.set(file_path="Another.als"),
    "tracks had": lambda sim: sim.user.add_track("New"),
    "tracks[": lambda sim: sim.user.move_track("Vocal", 2),
    "scenes": lambda sim: sim.user.add_scene(),
    "track.ref": swap_in_a_namesake,
    "routing.inputType": lambda sim: sim.user.set_track("Bass", input_routing_type="No Input"),
    "routing.monitoring": lambda sim: sim.user.set_track("Bass", monitoring="off"),
    "armed": lambda sim: sim.user.set_track("Keys", armed=True),
    "arrangementOverride": lambda sim: sim.user.set_track("Drums", back_to_arranger=True),
    "tempo": lambda sim: sim.user.set(tempo=100),
    "numerator": lambda sim: sim.user.set(signature_numerator=3),
    "countInBars": lambda sim: sim.user.set(count_in_duration=1),
    "metronome": lambda sim: sim.user.set(metronome=True),
    "recordingQuantization": lambda sim: sim.user.set(midi_recording_quantization=1),
    "setup.loop": lambda sim: sim.user.set(loop=True),
    "clips.starts": lambda sim: sim.user.add_arrangement_clip("Bass", 100, 104),
    "clips.ends": lambda sim: sim.user.resize_clip(sim.set.track("Bass").arrangement[0], 0, 12),
}


@pytest.mark.parametrize("field", CHANGES)
def test_a_change_since_the_plan_refuses_and_is_named(live, sim, field):
    plan = live.plan("record_arrangement_take", track_id="track-1", start_beats=16, end_beats=20)
    CHANGES[field](sim)

    with pytest.raises(punchin.Refused) as caught:
        plan.confirm()

    assert (caught.value.code, sim.calls) == ("state_changed", [])
    assert field in str(caught.value)


def test_notes_and_the_mixer_are_outside_the_plan(live, sim):
    plan = live.plan_take("Bass", start=16, end=17)
    sim.user.add_notes(sim.set.track("Bass").arrangement[0], [(50, 0, 1)])
    sim.user.set_track("Drums", mute=True)

    assert plan.confirm().wait().status == "stopped"


def test_following_only_the_remedies_leads_to_a_recorded_take(live, sim):
    for track in ("Drums", "Bass", "Vocal"):
        sim.user.launch(track, 0)
    sim.user.set_track("Keys", armed=True)
    sim.advance(2.5)
    followed = []

    for _ in range(3):
        try:
            plan = live.plan_take("Bass", start=16, end=18)
        except punchin.Refused as refused:
            for blocker in refused.blockers:
                followed.append(blocker.next_call.tool)
                live.plan(blocker.next_call.tool, **blocker.next_call.arguments).confirm()

    assert followed == [
        "transport_stop", "arm_track", "arm_track", "return_tracks_to_arrangement", "arm_track",
    ]  # fmt: skip
    assert plan.confirm().wait().range_covered
    assert [track.name for track in sim.set.tracks if track.overlapping(16, 18)] == ["Bass"]


def test_a_take_is_recorded_in_each_set_saved_by_live(real_sets):
    for path in sorted(real_sets.rglob("*.als")):
        with punchin.simulate(path) as live:
            user, tracks = live.simulator.user, live.simulator.set.tracks
            target = next(track for track in tracks if track.holds_clips and not track.is_frozen)
            user.back_to_arrangement()
            for track in tracks:
                user.set_track(track, armed=track is target)
            start = max([clip.end for clip in target.arrangement], default=0) + 4

            plan = live.plan_take(f"track-{tracks.index(target)}", start=start, end=start + 1)

            assert plan.confirm().wait().range_covered, path.name


def test_a_frozen_overridden_track_is_left_to_the_user_and_blocks_no_other_return(live, sim):
    sim.user.set_track("Keys", is_frozen=True)
    sim.user.launch("Keys", 0)
    overridden(sim.user)
    sim.user.set(is_playing=False)

    frozen, *rest = refusal(live).blockers
    for blocker in rest:
        if blocker.code == "track_overridden":
            live.plan_remedy(blocker).confirm()

    assert frozen.next_call is None and "Back to Arrangement" in frozen.remedy
    assert not sim.set.track("Drums").back_to_arranger


def test_an_occupied_range_does_not_ask_for_its_track_to_be_armed(live, sim):
    sim.user.set_track("Bass", armed=False)

    refused = refusal(live, start=0, end=4)

    assert refused.codes == ["range_occupied", "track_unarmed"]
    assert [blocker.next_call for blocker in refused.blockers] == [None, None]


def test_the_printed_plan_names_the_input_and_monitoring(live):
    assert "input 'All Ins" in (text := str(live.plan_take("Bass", start=16, end=20)))
    assert "monitoring auto" in text


def test_an_id_of_the_wrong_form_is_told_the_right_one(live, sim):
    def message(track, clip="track-4:clip-0"):
        with pytest.raises(punchin.Refused) as caught:
            live.call("get_clip_timing", {"trackId": track, "clipId": clip})
        return caught.value.blockers[0].message

    track, clip = live.track("Pad").ref, live.clip("Pad", "Swell").ref

    assert "names a clip" in message(clip)
    sim.open_set(builtin_set())
    assert "another Set" in message(track) and "another Set" in message("track-4", clip)


def test_a_take_on_a_group_asks_for_no_track_inside_it_to_be_disarmed(live, sim):
    sim.user.set_track("Keys", armed=True)

    with pytest.raises(punchin.Refused) as refused:
        live.plan_take("Synths", start=64, end=80)

    assert refused.value.codes == ["group_track"]
