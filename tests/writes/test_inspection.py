"""Settling an outcome by looking."""

import pytest
from probes import after, play_from_session, refused, restart, saved_set, simulated

from punchin import OutcomeUnknown


@pytest.fixture
def live():
    with simulated(saved_set()) as client:
        yield client


@pytest.fixture(params=["same run", "after a restart"])
def finding(request, live):
    def look(plan):
        if request.param == "after a restart":
            restart(live)
        before = len(live.simulator.calls)
        found = live.inspect(plan.command_id).finding
        assert len(live.simulator.calls) == before
        return found

    return look


def reverse(live, clip="Phrase", **options):
    return live.plan_reverse(live.clip("Keys", clip), start=2, end=6, **options)


def return_drums(live):
    play_from_session(live.simulator, "Drums")
    return live.plan_return("Drums")


def copy_before_its_source(live):
    sim = live.simulator
    sim.user.move_clip(sim.set.track("Keys").arrangement[0], 32)
    return reverse(live, "Verse", to_beat=0)


COMMANDS = {
    "in place": lambda live: reverse(live, mode="in-place"),
    "into a slot": reverse,
    "onto the timeline": copy_before_its_source,
    "return": return_drums,
    "arm": lambda live: live.plan_arm("Keys"),
    "create": lambda live: live.plan("create_track", type="audio", name="New"),
    "route": lambda live: live.plan(
        "set_track_routing", track_id="track-5", input_type_id="Resampling"
    ),
}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_that_never_ran_is_as_before(live, finding, command):
    assert finding(COMMANDS[command](live)) == "as_before"


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_that_ran_is_as_intended(live, finding, command):
    plan = COMMANDS[command](live)
    plan.confirm()

    assert finding(plan) == "as_intended"


@pytest.mark.parametrize("edit", [{"start": 20}, {"velocity": 1}, {"mute": True}], ids=str)
def test_a_clip_edited_since_is_neither(live, sim, finding, edit):
    plan = reverse(live, mode="in-place")
    plan.confirm()
    sim.user.edit_note(sim.set.track("Keys").slots[0], 4, **edit)

    assert finding(plan) == "neither"


@pytest.mark.parametrize("whole_track", [False, True])
def test_a_deleted_target_cannot_be_identified(live, sim, finding, whole_track):
    plan, keys = reverse(live, mode="in-place"), sim.set.track("Keys")
    plan.confirm()
    sim.user.delete_track(keys) if whole_track else sim.user.delete_clip(keys.slots[0])

    assert finding(plan) == "cannot_identify"


def test_a_moved_track_is_followed_in_its_run_but_never_guessed_at_later(live, sim):
    plan = live.plan_arm("Vocal")
    plan.confirm()
    sim.user.move_track("Vocal", 0)
    assert live.inspect(plan.command_id).finding == "as_intended"

    restart(live)

    assert live.inspect(plan.command_id).finding == "cannot_identify"


@pytest.mark.parametrize(
    ("paths", "why"),
    [(("", ""), "never been saved"), (("/a.als", "/b.als"), "'/a.als', and Live now has '/b.als'")],
)
def test_an_unsaved_or_another_set_cannot_be_identified(live, sim, paths, why):
    sim.user.set(file_path=paths[0])
    plan = live.plan_arm("Bass", False)
    sim.user.set(file_path=paths[1])
    restart(live)

    found = live.inspect(plan.command_id)

    assert found.finding == "cannot_identify"
    assert why in found.explanation


def test_an_applied_command_is_never_said_not_to_have_run(live, sim):
    plan = live.plan_arm("Keys")
    plan.confirm()
    sim.user.set_track("Keys", armed=False)

    found = live.inspect(plan.command_id)

    assert found.finding == "as_before"
    assert "did not run" not in found.explanation


def test_a_take_that_outlives_its_script_is_said_to_be_recording_until_it_is_stopped(live, sim):
    take = live.plan_take("Bass", start=32, end=36).confirm()
    sim.advance(0.5)
    assert "still running" in live.inspect(take.id).explanation
    restart(live)
    sim.advance(5)

    found = live.inspect(take.id)

    assert found.still_recording
    assert found.next_calls[0].tool == "transport_stop"
    live.plan_stop().confirm()
    assert not live.inspect(take.id).still_recording


def test_an_input_from_another_track_is_not_misjudged_after_a_restart(live):
    plan = live.plan("set_track_routing", track_id="track-5", input_type_id="Drums")
    plan.confirm()
    assert live.inspect(plan.command_id).finding == "as_intended"

    restart(live)

    assert live.inspect(plan.command_id).finding == "cannot_identify"


def test_a_command_that_changes_nothing_leaves_nothing_to_find(live):
    assert live.inspect(live.plan_arm("Bass").command_id).finding == "cannot_identify"


@pytest.mark.parametrize(
    ("call", "expected"),
    [("ClipSlot.duplicate_clip_to", "neither"), ("Clip.apply_note_modifications", "as_intended")],
)
def test_a_crash_is_settled_by_looking_and_the_outcome_stays_unknown(live, sim, call, expected):
    plan = reverse(live)
    after(sim, call, lambda: restart(live))
    with pytest.raises(OutcomeUnknown):
        plan.confirm()

    inspection = live.inspect(plan.command_id)

    assert (inspection.finding, inspection.outcome) == (expected, "unknown")
    assert live.receipt(plan.command_id).outcome == "unknown"


def test_a_command_that_is_not_on_record_is_refused(live):
    with refused(live, "unknown_command"):
        live.inspect("nonsense")


def crash_before_a_take_records(live):
    plan = live.plan_take("Bass", start=64, end=80)
    plan.confirm()
    live.simulator.step()
    live.simulation.kill_script()
    live.simulation.start_script()
    return plan.command_id


def test_a_take_that_left_only_its_setup_is_not_as_before_until_that_is_restored(live):
    take = crash_before_a_take_records(live)

    found = live.inspect(take)
    live.plan_restore(take).confirm()

    assert found.finding == "neither" and {"punchIn", "punchOut"} <= set(found.setup_left)
    assert (found := live.inspect(take)).finding == "as_before"
    assert "did not run" not in found.explanation


def test_idle_restarts_do_not_hide_a_take_from_a_restore(live):
    take = crash_before_a_take_records(live)
    for _ in range(30):
        restart(live)

    for given in (None, take[:8]):
        assert "punch in" in live.plan_restore(given).summary


def test_a_crashed_hold_on_an_overridden_track_is_judged_by_its_clip(live):
    live.plan_play().confirm()
    live.plan_hold(live.clip("Pad", "Swell"), 0.5).confirm().wait()
    live.sleep(2)
    hold = live.plan_hold(live.clip("Pad", "Swell"), 8).confirm()
    live.sleep(1)
    live.simulation.kill_script()
    live.simulation.start_script()

    assert (found := live.inspect(hold.id)).finding == "neither" and found.still_playing
    live.plan_stop_clip(live.clip("Pad", "Swell")).confirm()
    assert (found := live.inspect(hold.id)).finding == "as_intended" and not found.still_playing
