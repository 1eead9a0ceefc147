"""The example extension: a mute and a fade, which have all that Punchin's own commands have."""

import pytest

import punchin
from punchin.core import Catalogue
from punchin.testing.extensions import load_extensions

MUTE, FADE = "mute_track_for", "fade_track_volume"


@pytest.fixture
def bass(sim):
    return sim.set.track("Bass")


def mute(live, beats=4):
    return live.handle(live.plan(MUTE, track_id="Bass", duration_beats=beats).confirm())


def fade(live, beats=4):
    return live.handle(live.plan(FADE, track_id="Bass", duration_beats=beats, to=0.45).confirm())


def refusal(start, live):
    with pytest.raises(punchin.Refused) as refused:
        start(live)
    return refused.value


def test_a_mute_lasts_its_beats_and_runs_once(live, sim, bass):
    plan = live.plan(MUTE, track_id="bass", duration_beats="1 bar")
    muted = live.handle(plan.confirm())
    plan.confirm()
    assert bass.mute

    assert muted.wait().status == "complete" and not bass.mute
    on, off = sim.calls
    assert off.time - on.time == pytest.approx(4 * 60 / sim.set.tempo, abs=0.02)


def test_a_fade_is_even_and_leaves_other_plans_valid(live, sim, bass):
    fading = fade(live)
    version = live.call("ping")["stateVersion"]
    sim.advance(2 * 60 / sim.set.tempo)

    assert bass.mixer.volume.value == pytest.approx(0.65, abs=0.03)
    assert live.call("ping")["stateVersion"] == version
    assert fading.wait().receipt["leftAt"] == bass.mixer.volume.value == 0.45


@pytest.mark.parametrize("start", [mute, fade])
@pytest.mark.parametrize("end", [lambda _, it: it.cancel(), lambda sim, _: sim.reload_scripts()])
def test_an_early_end_puts_it_back(live, sim, bass, start, end):
    running = start(live)
    sim.advance(1)

    end(sim, running)

    assert (bass.mute, bass.mixer.volume.value) == (False, 0.85)


def test_the_emergency_stop_unmutes_but_makes_no_fader_jump(live, sim, bass):
    mute(live), fade(live)
    sim.advance(1)

    assert [each.status for each in live.cancel_all()] == ["cancelled"] * 2
    assert not bass.mute and 0.45 < bass.mixer.volume.value < 0.85


def test_a_control_that_the_user_moves_is_theirs(live, sim, bass):
    muted, fading = mute(live), fade(live)
    sim.user.move_control("Bass", "volume", 0.2)
    sim.user.move_control("Bass", "track_activator", 1)
    sim.advance(0.1)
    sim.user.move_control("Bass", "track_activator", 0)
    sim.advance(4)

    assert [each.refresh().receipt["reason"] for each in (muted, fading)] == ["value_changed"] * 2
    assert (bass.mute, bass.mixer.volume.value) == (True, 0.2)


@pytest.mark.parametrize(("start", "control"), [(mute, "track_activator"), (fade, "volume")])
def test_an_automated_control_refuses_even_where_live_hides_it(live, sim, start, control):
    sim.user.draw_automation("Bass", control, [(0, 1), (8, 1)])
    sim.advance(0.1)
    assert refusal(start, live).codes == ["control_automated"]

    sim.user.add_clip("Bass", 3)
    sim.user.launch("Bass", 3)
    sim.advance(0.1)
    hidden = refusal(start, live)
    assert hidden.codes == ["automation_hidden"] and hidden.fix_all.arguments["allowInSession"]
    assert sim.calls == []


def test_one_control_takes_one_move_at_a_time(live):
    fade(live)

    assert refusal(fade, live).codes == ["control_moving"]


def test_an_unmute_that_live_ignores_is_reported_and_can_be_retried(live, sim, bass):
    muted = mute(live)
    sim.fail("DeviceParameter.value", when="ignored")

    with pytest.raises(punchin.Partial):
        muted.wait()

    assert muted.refresh().status == "cleanup_failed" and bass.mute
    muted.cancel()
    assert not bass.mute


def test_they_are_steps_of_a_job(live, bass):
    where = {"trackId": "Bass", "durationBeats": 1}
    steps = [(FADE, {**where, "to": 0.2}), (MUTE, where), (FADE, {**where, "to": 0.5})]

    live.plan_job(*steps).confirm().wait()

    assert (bass.mute, bass.mixer.volume.value) == (False, 0.5)


def test_a_fade_is_reverted_only_while_it_holds_our_value(live, sim, bass):
    live.plan_revert(fade(live).wait().id).confirm()
    assert bass.mixer.volume.value == 0.85

    again = fade(live).wait()
    sim.user.move_control("Bass", "volume", 0.2)
    assert "moved since" in str(refusal(lambda live: live.plan_revert(again.id), live))


def test_after_a_crash_nothing_moves_unasked_and_a_revert_puts_a_fader_back(live, sim, bass):
    muted, fading = mute(live), fade(live)
    sim.advance(1)
    live.simulation.kill_script()
    left = bass.mixer.volume.value
    live.simulation.start_script()
    sim.advance(1)
    assert (bass.mute, bass.mixer.volume.value) == (True, left) and left < 0.85

    live.plan_revert(fading.id).confirm()
    switch = refusal(lambda live: live.plan_revert(muted.id), live)

    assert (bass.mute, bass.mixer.volume.value) == (True, 0.85)
    assert "It was 1." in str(switch)
    assert switch.blockers[0].next_call.arguments == {"commandId": muted.id}


def test_its_journal_is_readable_with_it_and_without(mixer, tmp_path):
    with punchin.simulate(extensions=mixer, journal=tmp_path / "journal") as live:
        faded = fade(live).wait().id
    with punchin.simulate(journal=tmp_path / "journal") as live:
        assert live.receipt(faded).outcome == "applied"
        assert live.inspect(faded).finding == "cannot_identify"

    for known in (Catalogue(), load_extensions(mixer).catalogue):
        audit = punchin.audit(tmp_path / "journal", known)
        assert [(each.tool, each.outcome) for each in audit.commands()] == [(FADE, "applied")]
        assert audit.verify().ok
