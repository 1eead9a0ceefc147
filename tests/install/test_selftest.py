import json
from itertools import islice

import pytest

import punchin
from punchin.adapters.host.connection import read_connections
from punchin.cli.arguments import sets
from punchin.remote_script.setup.doctor import Pulse
from punchin.remote_script.setup.errors import SetupError
from punchin.remote_script.setup.selftest.habits import Habits
from punchin.remote_script.setup.selftest.report import report
from punchin.remote_script.setup.selftest.scratch import survey
from punchin.remote_script.setup.selftest.steps import Selftest, Step
from punchin.simulator import LiveSet, Switches, builtin_set
from punchin.testing.selftest_reports import read_switches
from punchin.testing.server import serve_simulator

NOTES = [(60, 0, 1), (64, 1, 0.5), (67, 3, 1)]
PULSE = Pulse("0.1.0", True, 1.0, 100.0, None)
NO_HABITS = Habits({}, {}, {})


def scratch_set(notes=NOTES, **properties):
    live_set = LiveSet(**properties)
    live_set.add_track("Private name", armed=True).add_clip(0, "Private clip", notes=notes)
    live_set.add_track("3-Audio", "audio")
    return live_set


def steps_of(live):
    return Selftest(live, survey(live), live.simulator.advance).steps()


def report_on(live, home):
    scratch, seen = survey(live), list(steps_of(live))
    with punchin.simulate(scratch_set()) as twin:
        return report(live.state(), PULSE, scratch, seen, list(steps_of(twin)), NO_HABITS, home)


def test_the_installed_script_passes_and_the_report_holds_nothing_private(mac):
    with mac.live() as inside:
        inside("sim.open_set(Set(tempo=240))")
        inside(f"sim.user.add_clip(sim.user.add_track('Private'), 2, notes={NOTES}) and 1")
        inside("load()")
        (connection,) = read_connections(mac.punchin_home)
        result = mac.punchin("selftest", answer="y\n")

    (path,) = mac.home.glob("punchin-selftest-*.json")
    text = path.read_text()
    content = json.loads(text)
    assert (result.returncode, content["passed"], content["differences"]) == (0, True, [])
    assert {"reversal", "hold", "return", "take"} < {step["name"] for step in content["steps"]}
    assert read_switches(path)["live_version"] == Switches().live_version
    assert content["timings"]["nativeReadMicroseconds"] > 0
    assert "live_version=(12, 3, 6)" in result.stdout and "Count-In was off" in result.stdout
    assert not any(private in text for private in (connection.secret, "Neill", "Private"))


def test_saying_no_writes_nothing_to_live_or_to_disk(mac):
    with serve_simulator(mac.punchin_home, scratch_set()) as simulator:
        result = mac.punchin("selftest", answer="n\n")
        assert simulator.calls == []

    assert result.returncode != 0 and "record beats" in result.stdout
    assert list(mac.home.glob("*.json")) == []


@pytest.mark.parametrize(
    "live_set",
    [
        builtin_set,
        lambda: scratch_set(file_path="/Songs/Hit.als"),
        lambda: scratch_set([(60, beat / 8, 0.1) for beat in range(32)]),
        LiveSet,
    ],
)
def test_anything_but_a_scratch_set_is_refused_with_how_to_make_one(live_set):
    with punchin.simulate(live_set()) as live, pytest.raises(SetupError, match="sim --scratch"):
        survey(live)


def test_ctrl_c_during_the_take_stops_the_recording():
    with punchin.simulate(scratch_set()) as live:
        sim, step, interrupts = live.simulator, live.simulator.step, [KeyboardInterrupt()]

        def interrupted_once_recording():
            if sim.set.record_mode and sim.set.current_song_time > 257 and interrupts:
                raise interrupts.pop()
            step()

        sim.step = interrupted_once_recording
        with pytest.raises(KeyboardInterrupt):
            list(steps_of(live))

        assert not sim.set.record_mode and sim.set.current_song_time < 259


@pytest.mark.parametrize("steps_done", [1, 6, 7, 9])
def test_a_song_opened_half_way_is_left_alone(steps_done):
    with punchin.simulate(scratch_set()) as live:
        steps = steps_of(live)
        assert len(list(islice(steps, steps_done))) == steps_done
        live.simulator.open_set(builtin_set())
        live.simulator.calls.clear()

        assert [step.outcome for step in steps] == ["abandoned"]
        assert live.simulator.calls == []


def test_a_song_opened_during_a_hold_is_not_even_stopped():
    with punchin.simulate(scratch_set()) as live:
        sim, rest = live.simulator, live.simulator.advance

        def open_a_song_once_the_clip_plays(seconds):
            if "cut take" in test.evidence.traces and sim.set.tracks[0].playing_clip:
                sim.open_set(builtin_set())
                sim.user.play()
                sim.calls.clear()
            rest(seconds)

        test = Selftest(live, survey(live), open_a_song_once_the_clip_plays)

        assert [step.outcome for step in test.steps()][-1] == "abandoned"
        assert sim.calls == [] and sim.set.is_playing


def test_the_microphone_is_never_monitored():
    with punchin.simulate(scratch_set()) as live:
        monitoring = set()

        def watch(call, when):
            armed = (t for t in live.simulator.set.tracks if t.kind == "audio" and t.arm)
            monitoring.update(track.current_monitoring_state for track in armed)

        live.simulator.on_call = watch
        list(steps_of(live))

    assert monitoring == {2}


def test_a_live_that_differs_is_reported_fact_by_fact_and_the_rest_still_runs(home):
    with punchin.simulate(scratch_set()) as live:
        live.simulator.fail("Clip.apply_note_modifications", when="ignored")
        content = report_on(live, home)

    differing = {(each["step"], each["fact"]): each["live"] for each in content["differences"]}
    assert not content["passed"] and {step for step, _ in differing} == {"reversal"}
    assert differing["reversal", "reversalVerified"] is False
    assert content["steps"][-1]["outcome"] == "applied"


def test_a_path_in_an_error_loses_the_home_folder_however_it_is_spelled(here):
    problem = f"{here.home}/a {str(here.home)!r} {str(here.home / 'b')!a}"
    seen = [Step("take", "refused", {"error": problem}, {}, problem)]
    with punchin.simulate(scratch_set()) as live:
        content = report(
            live.state(), PULSE, survey(live), seen, seen, NO_HABITS, here.punchin_home
        )

    assert "Neill" not in json.dumps(content) and "~/a" in content["steps"][0]["problem"]


def test_the_simulators_scratch_set_passes():
    with punchin.simulate(sets.scratch_set()) as live:
        assert {step.outcome for step in steps_of(live)} == {"applied"}


def test_a_step_fails_if_the_original_clip_loses_its_notes(home):
    with punchin.simulate(scratch_set()) as live:
        original = live.simulator.set.tracks[0].clips()[0]

        def share_the_edit(call, when):
            if (call.name, when) == ("Clip.apply_note_modifications", "after"):
                original.notes.pop()

        live.simulator.on_call = share_the_edit
        content = report_on(live, home)

    assert not content["passed"]
    assert "original clip" in content["steps"][1]["problem"]
