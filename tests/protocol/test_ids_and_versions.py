import pytest
from protocol.talk import error_of, plan_reversal

from punchin.simulator import builtin_set


def version(live):
    return live.call("list_tracks")["stateVersion"]


def test_a_positional_id_and_a_ref_name_the_same_thing(live):
    clip = live.clip("Keys", "Phrase")

    by_id = live.call("get_clip_timing", {"trackId": clip.track.id, "clipId": clip.id})

    assert by_id == live.call("get_clip_timing", {"trackId": clip.track.ref, "clipId": clip.ref})


def test_a_ref_follows_its_track_and_an_id_does_not(live, sim):
    vocal = live.track("Vocal")
    sim.user.move_track("Vocal", 0)

    assert (live.track(vocal).id, live.track(vocal.id).name) == ("track-0", "Pad")


def test_a_ref_is_never_reused_in_any_run(live, sim):
    refs = [each.ref for each in live.tracks()]
    sim.user.delete_track("Vocal")
    sim.user.add_track("Vocal", "audio")
    refs.append(live.track("Vocal").ref)
    sim.reload_scripts()
    refs += [each.ref for each in live.tracks()]

    assert len(set(refs)) == len(refs)
    assert error_of(live.call, "list_clips", {"trackId": refs[0]}).code == "unknown_track"


def test_a_namesake_swapped_in_after_the_plan_is_refused(live, sim):
    plan = live.plan("arm_track", track_id=live.track("Vocal").id, armed=True)
    sim.user.delete_track("Vocal")
    sim.user.add_track("Vocal", "audio")

    assert error_of(plan.confirm).outcome == "refused"
    assert sim.calls == []


@pytest.mark.parametrize(
    "change",
    [
        lambda sim: sim.user.add_track("New"),
        lambda sim: sim.user.move_track("Vocal", 0),
        lambda sim: sim.user.delete_track("Drums"),
        lambda sim: sim.user.add_scene(0),
        lambda sim: sim.user.delete_scene(0),
        lambda sim: sim.user.delete_clip(sim.set.track("Keys").arrangement[0]),
    ],
    ids=["add_track", "move_track", "delete_track", "add_scene", "delete_scene", "delete_span"],
)
def test_the_version_moves_when_a_positional_id_changes_meaning(live, sim, change):
    live.spans("Keys")
    before = version(live)

    change(sim)

    assert version(live) > before


def test_the_version_moves_on_a_write_and_not_on_reads_plans_replays_or_playback(live, sim):
    before = version(live)
    plan = plan_reversal(live)
    sim.user.play()
    sim.advance(1)
    assert version(live) == before

    plan.confirm()
    after = version(live)
    plan.confirm()

    assert version(live) == after > before


def test_a_version_never_repeats_across_runs_and_is_exact_in_json(live, sim):
    versions = set()
    for _ in range(10):
        versions.add(version(live))
        sim.open_set(builtin_set())

    assert len(versions) == 10
    assert all(0 <= each < 2**53 for each in versions)
