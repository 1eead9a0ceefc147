"""Handing tracks back from the Session to the Arrangement."""

import pytest
from probes import (
    EVERY_LIVE,
    after,
    contents,
    partly,
    play_from_session,
    refused,
    simulated,
    written,
)
from rows import rows_missed, rows_taken

from punchin import Refused
from punchin.core.workflows.return_tracks.machine import RETURN as TABLE
from punchin.simulator import LiveSet

RETURN = "Track.back_to_arranger"
CHECKS = (
    "targetsSafe", "topologyStable", "nativeSourcesPreserved", "tracksReturned",
    "unrelatedOverridesPreserved", "controlsPreserved", "recordingOff",
)  # fmt: skip


@pytest.fixture(autouse=True)
def performing(request):
    if "live" in request.fixturenames:
        play_from_session(request.getfixturevalue("sim"), "Drums", "Keys", "Vocal")


def plan(live, *ids):
    return live.plan("return_tracks_to_arrangement", track_ids=ids or ["track-0", "track-3"])


def overridden(sim):
    return [t.name for t in sim.set.tracks if t.back_to_arranger and t.kind != "group"]


def failed(receipt):
    return [name for name in CHECKS if not receipt["verification"][name]]


def test_only_the_named_tracks_return_and_playback_runs_on(live, sim):
    sim.user.set(loop=True)
    before, position = contents(sim.set), sim.set.current_song_time

    receipt = plan(live).confirm()

    assert overridden(sim) == ["Vocal"] and sim.set.track("Vocal").slots[0].is_playing
    assert written(sim) == [RETURN, RETURN]
    assert sim.set.is_playing and sim.set.loop and contents(sim.set) == before
    earlier, later = receipt.pop("positionBeforeBeats"), receipt.pop("positionAfterBeats")
    assert position < earlier < later == sim.set.current_song_time < position + 0.25
    assert receipt == {
        "returned": True,
        "partial": False,
        "requestedTrackIds": ["track-0", "track-3"],
        "playheadWriteRequested": False,
        "error": None,
        "verification": dict.fromkeys(CHECKS, True),
    }


@EVERY_LIVE
def test_a_return_works_however_live_behaves(switches):
    with simulated(switches=switches) as live:
        sim = live.simulator
        play_from_session(sim, "Drums", "Keys", "Vocal")
        live.plan_return("Keys").confirm()
        assert overridden(sim) == ["Drums", "Vocal"]

        sim.user.stop()
        live.plan_return("Keys", "Vocal").confirm()

        assert overridden(sim) == ["Drums"] and written(sim) == [RETURN, RETURN]


def test_the_plan_shows_each_tracks_session_clip_and_what_lies_ahead(live, sim):
    planned = plan(live, "track-0", "track-5")

    assert planned.details["tracks"] == [
        {"id": "track-0", "sessionClip": "Beat", "arrangementClips": 1, "nextSpans": [[0, 16]]},
        {"id": "track-5", "sessionClip": "Hook", "arrangementClips": 0, "nextSpans": []},
    ]
    assert planned.details["controls"]["loop"] is False
    assert planned.warnings == ("No Arrangement clip lies ahead on 'Vocal'.",)
    assert sim.calls == []


def test_a_track_that_has_returned_needs_no_write(live, sim):
    alone, mixed = plan(live, "track-4").confirm(), plan(live, "track-4", "track-0").confirm()

    assert (alone["returned"], alone["requestedTrackIds"]) == (True, [])
    assert mixed["requestedTrackIds"] == ["track-0"] and written(sim) == [RETURN]


def test_advancing_time_and_other_tracks_do_not_void_the_plan(live, sim):
    planned = plan(live)
    play_from_session(sim, "Bass")
    sim.advance(20)

    assert planned.confirm()["returned"]
    assert overridden(sim) == ["Bass", "Vocal"]


def swap_in_a_namesake(user):
    user.delete_track("Drums")
    user.add_track("Drums", index=0)


@pytest.mark.parametrize(
    "change",
    [
        lambda user: user.stop(),
        lambda user: user.set(loop=True),
        lambda user: user.back_to_arrangement("Drums"),
        lambda user: user.add_clip("Drums", 0, "Beat"),
        lambda user: user.add_arrangement_clip("Drums", 32, 36),
        swap_in_a_namesake,
    ],
)
def test_a_change_to_what_was_reviewed_voids_the_plan(live, sim, change):
    planned = plan(live)
    change(sim.user)

    with pytest.raises(Refused, match="state_changed"):
        planned.confirm()
    assert sim.calls == []


@pytest.mark.parametrize(
    ("code", "provoke"),
    [
        ("recording", lambda sim: sim.user.set(record_mode=True)),
        ("recording", lambda sim: sim.user.set(session_record=True)),
        ("recording", lambda sim: sim.user.set(is_counting_in=True)),
        ("track_armed", lambda sim: sim.user.set_track("Drums", armed=True)),
        ("track_armed", lambda sim: sim.user.set_track("Drums", implicit_arm=True)),
        ("track_frozen", lambda sim: sim.user.set_track("Drums", frozen=True)),
        ("launch_pending", lambda sim: sim.user.launch("Drums", 1)),
        ("launch_pending", lambda sim: sim.user.stop_clips("Drums")),
        ("flag_unreadable", lambda sim: sim.fail(RETURN, on="read", times=None)),
        ("flag_unreadable", lambda sim: sim.fail("Track.arm", on="read", times=None)),
    ],
)
def test_an_unsafe_target_is_refused_and_not_repaired(live, sim, code, provoke):
    provoke(sim)

    with refused(live, code):
        plan(live, "track-0")


def test_a_refusal_lists_every_blocker(live, sim):
    sim.user.set(session_record=True)
    sim.user.set_track("Drums", frozen=True)

    with refused(live, "recording", "track_frozen", "track_armed", "group_track"):
        plan(live, "track-0", "track-1", "track-2")


@pytest.mark.parametrize(
    ("ids", "code"),
    [
        ([], "out_of_range"),
        (["track-0", "track-0"], "invalid_arguments"),
        ("track-0", "invalid_arguments"),
        ([0], "invalid_arguments"),
        (["track-6"], "unknown_track"),
        (["return-0"], "not_an_ordinary_track"),
        (["master"], "not_an_ordinary_track"),
    ],
)
def test_only_exact_ordinary_tracks_are_taken(live, ids, code):
    with refused(live, code):
        live.plan("return_tracks_to_arrangement", track_ids=ids)


def test_64_tracks_return_and_65_are_refused():
    live_set = LiveSet()
    for n in range(65):
        live_set.add_track(f"Track {n}", back_to_arranger=True)
    ids = [f"track-{n}" for n in range(65)]
    with simulated(live_set) as live:
        with refused(live, "out_of_range"):
            plan(live, *ids)

        assert plan(live, *ids[:64]).confirm()["requestedTrackIds"] == ids[:64]
        assert overridden(live.simulator) == ["Track 64"]


def test_a_groups_refusal_lists_its_descendants_the_returnable_apart(live, sim):
    inner = sim.user.add_track("Inner", "group", "Synths")
    sim.user.add_track("Lead", group=inner, armed=True)
    live.plan_hold(live.clip("Pad", 0), seconds=8).confirm()

    with refused(live, "group_track") as caught:
        plan(live, "track-2")

    assert caught.value.blockers[0].message.endswith(
        "Returnable: 'Keys' (track-3). "
        "Blocked: 'Pad' (track-4, track_held), 'Lead' (track-6, track_armed)."
    )


def test_a_groups_next_call_returns_its_returnable_tracks_if_it_has_any(live, sim):
    def next_call():
        with refused(live, "group_track") as caught:
            plan(live, "track-2")
        return caught.value.blockers[0].next_call

    sim.user.set_track("Pad", frozen=True)
    call = next_call()
    live.plan(call.tool, **call.arguments).confirm()
    assert overridden(sim) == ["Drums", "Vocal"]

    sim.user.set_track("Keys", frozen=True)
    assert next_call() is None


def test_a_waiting_stop_is_not_called_a_launch(live):
    live.plan("stop_clip", track_id="track-0", clip_id="track-0:clip-0").confirm()

    with refused(live, "launch_pending") as caught:
        plan(live, "track-0")

    (blocker,) = caught.value.blockers
    assert "to stop its clip, which Live does at the launch quantization" in blocker.message
    assert "the launch" not in blocker.remedy


def test_a_held_track_returns_only_once_it_is_released(live, sim):
    hold = live.plan_hold(live.clip("Pad", 0), seconds=1).confirm()
    with refused(live, "track_held"):
        plan(live, "track-4")
    assert plan(live, "track-0").confirm()["returned"]

    sim.fail("Clip.set_fire_button_state")
    sim.advance(1.5)
    with refused(live, "track_held"):
        plan(live, "track-4")

    hold.cancel()
    sim.advance(0.1)
    assert plan(live, "track-4").confirm()["returned"]


@pytest.mark.parametrize(
    ("when", "skip", "requested", "still"),
    [
        ("before", 0, ["track-0"], ["Drums", "Keys", "Vocal"]),
        ("after", 0, ["track-0"], ["Keys", "Vocal"]),
        ("ignored", 0, ["track-0", "track-3"], ["Drums", "Vocal"]),
        ("before", 1, ["track-0", "track-3"], ["Keys", "Vocal"]),
        ("after", 1, ["track-0", "track-3"], ["Vocal"]),
    ],
)
def test_a_failed_write_is_partial_and_never_repeated(live, sim, when, skip, requested, still):
    planned = plan(live)
    sim.fail(RETURN, when=when, skip=skip)

    receipt = partly(planned)

    assert (receipt["returned"], receipt["partial"]) == (False, True)
    assert (receipt["requestedTrackIds"], overridden(sim)) == (requested, still)
    assert failed(receipt) == ([] if still == ["Vocal"] else ["tracksReturned"])
    assert (receipt["error"] is None) == (when == "ignored")
    assert partly(planned) == receipt and len(sim.calls) == len(requested)

    plan(live).confirm()
    assert overridden(sim) == ["Vocal"] and len(sim.calls) == len(requested) + len(still) - 1


@pytest.mark.parametrize(
    ("interfere", "expected"),
    [
        (lambda sim: sim.user.set_track("Drums", armed=True), ["targetsSafe"]),
        (lambda sim: sim.user.add_track("New"), ["topologyStable"]),
        (lambda sim: sim.user.add_arrangement_clip("Keys", 8, 9), ["nativeSourcesPreserved"]),
        (lambda sim: sim.user.delete_clip(sim.set.tracks[0].slots[0]), ["nativeSourcesPreserved"]),
        (lambda sim: sim.user.back_to_arrangement("Vocal"), ["unrelatedOverridesPreserved"]),
        (lambda sim: sim.user.set(loop_start=4.0), ["controlsPreserved"]),
        (lambda sim: sim.user.stop(), ["controlsPreserved"]),
        (lambda sim: sim.user.set(session_record=True), ["recordingOff"]),
        (lambda sim: sim.user.delete_track("Drums"), list(CHECKS[:4])),
    ],
)
def test_each_check_reports_its_own_difference(live, sim, interfere, expected):
    after(sim, RETURN, lambda: interfere(sim))

    assert failed(partly(plan(live))) == expected
    assert written(sim) == [RETURN, RETURN]


def test_a_failed_readback_claims_nothing(live, sim):
    after(sim, RETURN, lambda: sim.fail("Song.is_counting_in", times=None))

    receipt = partly(plan(live))

    assert (receipt["verification"], receipt["positionAfterBeats"]) == (None, None)
    assert not receipt["returned"] and "readback" in receipt["error"]


def test_a_stall_does_not_use_up_the_wait_for_readback():
    with simulated(deferred_ticks=3) as live:
        sim = live.simulator
        play_from_session(sim, "Drums")
        after(sim, RETURN, lambda: sim.stall(5))

        assert plan(live).confirm()["returned"]


def test_waiting_for_readback_holds_up_only_conflicting_requests(live, sim):
    other, answered = live.simulation.connect(), []
    first = plan(live)

    def meanwhile():
        answered.append(other.receipt(first.command_id).outcome)
        answered.append(other.plan_arm("Bass", False).confirm().verified)
        with refused(live, "command_in_flight"):
            other.plan_arm("Drums")
        with refused(live, "command_in_flight"):
            other.plan_reverse(other.clip("Keys", 0), start=2, end=6)

    sim.fail(RETURN, when="ignored")
    after(sim, RETURN, meanwhile)
    partly(first)

    assert answered == ["pending", True]


def test_every_row_of_the_table_is_taken(live, sim):
    plan(live, "track-0").confirm()
    sim.fail(RETURN)
    partly(plan(live, "track-3"))
    after(sim, RETURN, lambda: sim.fail("Song.is_counting_in", times=None))
    partly(plan(live, "track-3"))

    assert rows_missed(TABLE, rows_taken(TABLE, live.simulation.store)) == []


def test_a_groups_next_call_keeps_the_other_tracks_that_were_named(live, sim):
    for name in ("Drums", "Keys", "Pad"):
        sim.user.launch(name, 0)
    sim.advance(3)

    with pytest.raises(Refused) as refused:
        live.plan_return("Synths", "Drums", "Pad")
    receipt = live.plan_remedy(refused.value.blockers[0]).confirm()

    assert receipt.requested_track_ids == ("track-3", "track-4", "track-0")


@pytest.mark.parametrize(("groups", "calls"), [(8, 1), (20, 0)])
def test_several_groups_share_one_next_call_if_it_is_within_the_limit(groups, calls):
    song = LiveSet()
    for number in range(groups):
        group = song.add_track(f"Group {number}", "group")
        for inner in range(4):
            song.add_track(f"Track {number}.{inner}", group=group)

    with simulated(song) as live, pytest.raises(Refused) as refused:
        live.plan_return([track for track in live.tracks() if track.is_group])

    steps = [each.next_call for each in refused.value.blockers if each.next_call]
    assert [len(step.arguments["trackIds"]) for step in steps] == [4 * groups] * calls
