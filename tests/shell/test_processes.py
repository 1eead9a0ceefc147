"""What only a real process shows: signals, and a killed client."""

import json
import subprocess

import pytest
from signals import CTRL_C, SIGTERM, ctrl_c

import punchin


@pytest.mark.parametrize("stop", [CTRL_C, SIGTERM])
def test_sim_serves_until_stopped_and_then_unloads(spawn, run, stop):
    sim = spawn("sim")
    assert "ready" in sim.stdout.readline()
    plan = json.loads(spawn("call", "transport_play").communicate()[0])

    stop(sim)

    assert sim.wait(30) == 0
    which = json.dumps({"commandId": plan["confirmation"]["token"]})
    assert json.loads(run("call", "get_command_receipt", which).stdout)["outcome"] == "not_executed"


@pytest.mark.parametrize("command", ["sim", "demo"])
@pytest.mark.parametrize("content", [None, b"", b"not a Set"])
def test_a_file_that_is_no_set_gets_a_clear_error(run, tmp_path, command, content):
    path = tmp_path / "My Song.als"
    if content is not None:
        path.write_bytes(content)

    result = run(command, path)

    assert result.exit_code == 1
    assert "My Song.als' as a Live Set" in result.stderr


def test_a_take_outlives_ctrl_c_until_the_printed_cancel(served, spawn, run, until):
    served.submit(lambda: served.user.set(tempo=120.0))
    take = spawn("take", "Bass", 16, 400, "--yes")
    until(lambda: served.set.record_mode)

    ctrl_c(take)
    said = take.communicate()[0]

    assert (take.returncode, served.set.record_mode) == (130, True)
    (line,) = [line for line in said.splitlines() if "punchin cancel" in line]
    assert run(*line.split()[1:]).exit_code == 0
    assert not (served.set.record_mode or served.set.is_playing)


@pytest.mark.parametrize(
    "words", [("reverse", "Keys", "Phrase", "--yes"), ("call", "transport_play", "--confirm")]
)
def test_ctrl_c_during_the_confirm_prints_the_command_id(served, spawn, words):
    def interrupt(*_):
        served.on_call = None
        ctrl_c(process)
        process.wait(30)

    with punchin.connect() as live:
        served.on_call = interrupt
        process = spawn(*words)
        said = process.communicate()[0]
        (command,) = live.call("get_command_receipt")["commands"]

    assert process.returncode == 130
    assert command["commandId"] in said


def test_a_take_ends_on_time_after_its_client_is_killed(served, spawn, until):
    take = spawn("take", "Bass", 16, 40, "--yes")
    until(lambda: served.set.record_mode)

    take.kill()

    with punchin.connect() as live:
        assert live.takes()[0].wait(30).range_covered
    assert not (served.set.record_mode or served.set.is_playing)


def test_a_take_that_loses_ownership_reports_the_clips_that_it_ends_with(served, spawn, until):
    take = spawn("take", "Bass", 16, 400, "--yes")
    until(lambda: served.set.record_mode and served.set.current_song_time > 17)

    served.submit(served.user.add_scene)
    later = served.set.current_song_time + 16
    until(lambda: served.set.current_song_time > later)
    served.submit(served.user.stop)

    said = take.communicate()[0]
    assert (take.returncode, served.set.record_mode) == (4, False), said
    assert "1 new clip on 'Bass'" in said


def test_a_hold_is_released_after_its_client_is_killed(playing, spawn, until):
    swell = playing.set.track("Pad").slots[0]
    hold = spawn("hold", "Pad", "Swell", 1, "--yes")
    until(lambda: swell.is_pressed)

    hold.kill()

    with punchin.connect() as live:
        assert live.holds()[0].wait(30).status == "complete"
    until(lambda: not swell.is_pressed)


@pytest.mark.parametrize(("end", "code"), [(ctrl_c, 4), (subprocess.Popen.kill, 5)])
def test_losing_live_during_a_take_is_partial_or_unknown(spawn, until, end, code):
    sim = spawn("sim")
    assert "ready" in sim.stdout.readline()
    take = spawn("take", "Bass", 16, 400, "--yes")
    with punchin.connect() as live:
        until(lambda: any(each.status == "recording" for each in live.takes()))

    end(sim)
    sim.wait()

    said = take.communicate()[0]
    assert take.returncode == code, said


def test_a_check_too_short_for_every_workflow_does_not_say_passed(run):
    pytest.importorskip("hypothesis")

    said = run("check", "--steps", 1, "--seed", 1).stdout

    assert ("Passed" in said, "not fully checked" in said) == (False, True)
