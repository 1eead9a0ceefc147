"""Launch settings, launching, stopping and copying clips."""

import pytest
from probes import after, contents, partly, play_from_session, refused, simulated, written

from punchin.simulator import builtin_set


def on_drums(live, tool, slot=0, **arguments):
    return live.plan(tool, track_id="track-0", clip_id=f"track-0:clip-{slot}", **arguments)


def drums(sim):
    return sim.set.track("Drums")


def state(receipt):
    return receipt["writeRequested"], receipt["clipIsPlaying"], receipt["launchPending"]


def variations(live, *slots, track="track-3"):
    variants = [{"clipId": f"{track}:clip-{slot}", "name": f"Take {slot}"} for slot in slots]
    source = {"track_id": track, "source_clip_id": f"{track}:clip-0"}
    return live.plan("duplicate_midi_clip_variations", **source, variants=variants)


def duplicate(live, clip, beat, **arguments):
    track = clip.partition(":")[0]
    return live.plan(
        "duplicate_arrangement_clip", track_id=track, clip_id=clip, start_beats=beat, **arguments
    )


def test_launch_settings_are_set_by_name_or_value_and_only_where_they_differ(live, sim):
    settings = {"launch_mode": "Gate", "launch_quantization": 13, "launch_legato": False}

    on_drums(live, "set_clip_timing", **settings).confirm()

    clip = drums(sim).slots[0]
    assert (clip.launch_mode, clip.launch_quantization, clip.legato) == (1, 13, False)
    assert written(sim)[1:-2] == ["Clip.launch_mode", "Clip.launch_quantization"]


@pytest.mark.parametrize(
    "settings", [{}, {"launch_mode": "hold"}, {"launch_quantization": 15}, {"launch_legato": 1}]
)
def test_a_bad_launch_setting_is_named_before_playback_is_asked_to_stop(live, sim, settings):
    sim.user.play()

    with refused(live, "invalid_arguments"):
        on_drums(live, "set_clip_timing", **settings)


def test_launch_settings_need_a_stopped_transport(live, sim):
    sim.user.play()

    with refused(live, "transport_running"):
        on_drums(live, "set_clip_timing", launch_mode="gate")


def test_a_launch_from_a_stop_says_that_it_starts_playback(live, sim):
    plan = on_drums(live, "launch_clip")

    assert state(plan.confirm()) == (True, True, False)
    assert plan.warnings == ("This starts playback.",) and drums(sim).slots[0].is_playing


def test_a_quantized_launch_or_stop_is_reported_as_waiting(live, sim):
    sim.user.play()
    clip = drums(sim).slots[0]

    assert state(on_drums(live, "launch_clip").confirm()) == (True, False, True)
    assert not clip.is_playing
    sim.advance(2)
    assert state(on_drums(live, "stop_clip").confirm()) == (True, True, True)
    assert clip.is_playing
    assert state(on_drums(live, "stop_clip").confirm()) == (False, True, True)
    sim.advance(2)

    assert not clip.is_playing and sim.set.is_playing and len(sim.calls) == 2


@pytest.mark.parametrize("mode", ["trigger", "toggle"])
def test_a_clip_that_plays_is_not_fired_again(live, sim, mode):
    sim.user.set_clip(drums(sim).slots[0], launch_mode=mode)
    play_from_session(sim, "Drums")

    assert state(on_drums(live, "launch_clip").confirm()) == (False, True, False)
    assert sim.calls == []


def test_stopping_a_clip_that_is_not_launched_leaves_the_one_that_is(live, sim):
    play_from_session(sim, "Drums")

    assert state(on_drums(live, "stop_clip", 1).confirm()) == (False, False, False)
    assert sim.calls == []


def test_a_clip_left_launched_by_a_stop_is_cleared_at_once(live, sim):
    play_from_session(sim, "Drums")
    sim.user.stop()

    on_drums(live, "stop_clip").confirm()

    assert drums(sim).playing_clip is None and not sim.set.is_playing


@pytest.mark.parametrize("tool", ["launch_clip", "stop_clip"])
@pytest.mark.parametrize("slot", [0, 1])
def test_a_launch_that_the_user_has_queued_is_never_dropped(live, sim, tool, slot):
    play_from_session(sim, "Drums")
    sim.user.launch("Drums", 1)

    with refused(live, "launch_pending"):
        on_drums(live, tool, slot)


@pytest.mark.parametrize("tool", ["launch_clip", "stop_clip", "set_clip_timing"])
def test_only_a_session_clip_can_be_named(live, tool):
    more = {"launch_legato": True} if tool == "set_clip_timing" else {}
    with refused(live, "empty_slot"):
        live.plan(tool, track_id="track-1", clip_id="track-1:clip-1", **more)
    with refused(live, "wrong_kind_of_clip"):
        live.plan(tool, track_id="track-1", clip_id="track-1:arrangement-clip-0", **more)


def test_a_launch_that_has_not_read_back_counts_as_pending(live, sim):
    sim.user.play()
    other = live.simulation.connect()

    def edit_the_clip():
        with refused(live, "command_in_flight"):
            other.plan_reverse(other.clip("Drums", 0), start=0, end=4)

    sim.fail("Clip.fire", when="ignored")
    after(sim, "Clip.fire", edit_the_clip)

    assert state(partly(on_drums(live, "launch_clip"))) == (True, None, None)


def test_four_variations_are_named_copies_and_the_rest_is_untouched(live, sim):
    before = contents(sim.set)

    variations(live, 1, 3, 4, 7).confirm()

    new = [clip for clip in contents(sim.set) if clip not in before]
    assert [(c.scene.index, c.name, len(c.notes)) for c in new] == [
        (slot, f"Take {slot}", 10) for slot in (1, 3, 4, 7)
    ]
    assert before.items() <= contents(sim.set).items()


@pytest.mark.parametrize(
    ("slots", "track", "code"),
    [
        ((), "track-3", "out_of_range"),
        ((1, 2, 3, 4, 5), "track-3", "out_of_range"),
        ((1, 1), "track-3", "bad_destination"),
        ((2, 1), "track-0", "slot_occupied"),
        ((0,), "track-3", "slot_occupied"),
        ((8,), "track-3", "unknown_clip"),
        ((1,), "track-5", "wrong_kind_of_clip"),
    ],
)
def test_one_bad_variation_refuses_them_all(live, slots, track, code):
    with refused(live, code):
        variations(live, *slots, track=track)


def test_a_copy_with_other_notes_is_not_verified(live, sim):
    keys = sim.set.track("Keys")
    after(sim, "Clip.name", lambda: sim.user.edit_note(keys.slots[1], 11, velocity=1))

    assert partly(variations(live, 1))["error"] == "Not read back: slot.phrase."


def test_a_clip_of_4096_notes_is_copied_and_a_larger_one_is_refused(live, sim):
    clip = sim.user.add_clip("Keys", 0, notes=[(n % 128, n // 128, 1) for n in range(4096)])
    variations(live, 1).confirm()
    sim.user.add_notes(clip, [(0, 99, 1)])

    with refused(live, "set_too_large"):
        variations(live, 2)


def test_an_arrangement_copy_is_given_by_its_new_id(live, sim):
    plan = duplicate(live, "track-3:arrangement-clip-0", 8, name="Again")

    assert plan.confirm()["copiedClipId"] == "track-3:arrangement-clip-1"
    spans = [(c.name, c.start, c.end) for c in sim.set.track("Keys").arrangement]
    assert spans == [("Verse", 0, 8), ("Again", 8, 16)] and "playhead" in plan.warnings[0]


def test_warped_audio_is_copied_but_a_span_that_cannot_be_known_refuses(live, sim):
    duplicate(live, "track-5:clip-0", 0).confirm()
    sim.user.set_clip(sim.set.track("Vocal").slots[0], warping=False)

    with refused(live, "wrong_kind_of_clip"):
        duplicate(live, "track-5:clip-0", 64)


@pytest.mark.parametrize("beat", [0, 7.5, 8 - 1e-6, 8 - 1e-9, 12 + 1e-6, 21])
def test_the_least_overlap_refuses_an_arrangement_copy(beat):
    live_set = builtin_set()
    live_set.track("Keys").add_arrangement_clip(20, 22)

    with simulated(live_set) as live, refused(live, "range_occupied"):
        duplicate(live, "track-3:arrangement-clip-0", beat)


def test_a_destination_that_fills_after_the_plan_refuses_before_any_call(live, sim):
    in_slots, on_timeline = variations(live, 1, 2), duplicate(live, "track-3:clip-0", 16)
    sim.user.add_clip("Keys", 2)
    sim.user.add_arrangement_clip("Keys", 20, 21)

    with refused(live, "state_changed", "slot_occupied"):
        in_slots.confirm()
    with refused(live, "state_changed", "range_occupied"):
        on_timeline.confirm()
