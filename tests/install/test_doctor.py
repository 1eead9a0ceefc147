import json
import os
import shutil
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

import pytest
from click.testing import CliRunner

import punchin
from punchin.adapters.client import protocol
from punchin.adapters.host import host
from punchin.adapters.host.connection import Connection, publish
from punchin.cli import main
from punchin.journal.frames import scan_with_offsets
from punchin.remote_script.setup import doctor, installer
from punchin.remote_script.setup.live_log import read_launch
from punchin.testing.server import serve_simulator


@pytest.fixture
def ready(here, files):
    installer.install(here.script, files)
    return here


@contextmanager
def serving(computer):
    with serve_simulator(computer.punchin_home) as simulator:
        yield simulator


def codes(computer):
    return {check.name: check.code for check in doctor.diagnose(computer.punchin_home).checks}


def test_each_broken_link_is_told_apart_on_the_way_to_a_working_live(computer, installed_script):
    assert computer.cause() == "not_installed"

    shutil.copytree(installed_script, computer.preferences / "User Remote Scripts/Punchin")
    assert computer.cause() == "wrong_folder"

    installer.install(computer.script, {"__init__.py": b"# an earlier release"})
    assert computer.cause() == "stale_copy"

    shutil.copytree(installed_script, computer.script, dirs_exist_ok=True)
    assert computer.cause() == "not_selected"

    computer.run_live("12.0.25", computer.library)
    assert computer.cause() == "live_too_old"

    computer.run_live("12.3", computer.library)
    with computer.live() as inside:
        inside("load()")
        computer.log(*inside("sim.log"))
        healthy = CliRunner().invoke(main, ["doctor", "--json"], env=computer.variables)
        assert healthy.exit_code == 0 and json.loads(healthy.stdout)["pulse"]["ticksPerSecond"] > 0
        assert computer.cause(PUNCHIN_HOME=str(computer.home / "custom")) == "other_home"

        inside("vars(sim).update(_blocked=lambda: True)")
        assert computer.cause() == "stalled"


def test_the_doctor_prints_one_cause_and_one_fix(computer):
    lines = computer.punchin("doctor").stdout.splitlines()

    assert [line.split()[0] for line in lines[-2:]] == ["Cause:", "Fix:"]
    assert "punchin install" in lines[-1] and sum("failed" in line for line in lines) == 1


def test_a_home_set_only_in_the_shell_is_recognised_without_the_log(ready, monkeypatch):
    monkeypatch.setenv("PUNCHIN_HOME", str(ready.home / "custom"))
    with serving(ready):
        cause = doctor.diagnose(ready.home / "custom").cause

    assert cause.code == "other_home" and "Unset PUNCHIN_HOME" in cause.fix


def test_only_the_latest_launch_in_the_log_counts(ready):
    ready.log("Punchin: failed to start: OSError: old news")
    ready.log("Punchin: 0.1.0 is ready.", "Punchin: stopped.")

    assert codes(ready)["Connection"] == "not_running"


def test_a_logged_traceback_is_reported_by_its_last_line(here):
    here.log(
        "Punchin: 0.1.0 is ready.",
        "Punchin: error: Traceback (most recent call last):",
        'Punchin:   File "world.py", line 1, in tick',
        "Punchin: RuntimeError: no such track",
        "(Other) error: not ours",
    )
    with (here.preferences / "Log.txt").open("ab") as log:
        log.write(b"info: VST3: caf\xe9 \x00\n")

    assert read_launch(here.preferences / "Log.txt").errors == ("RuntimeError: no such track",)


def test_a_missing_file_and_a_copy_inside_the_application_are_found(ready):
    next(ready.script.rglob("fallback.py")).unlink()
    assert codes(ready)["Script"] == "damaged"

    inside = "ProgramData/Ableton/Live 12 Suite/Resources/MIDI Remote Scripts/Punchin"
    (ready.home.parent / inside).mkdir(parents=True)
    assert codes(ready)["Script"] == "shadowed"


@pytest.mark.parametrize(("ours", "code"), [(0, "client_too_old"), (2, "script_too_old")])
def test_different_protocols_say_which_side_to_update(here, monkeypatch, ours, code):
    for module in (protocol, doctor):
        monkeypatch.setattr(module, "PROTOCOL", ours)
    with serving(here):
        assert codes(here)["Connection"] == code


def test_a_live_that_still_runs_the_release_before_needs_a_restart(ready, monkeypatch):
    monkeypatch.setattr(host, "VERSION", "0.0.1")
    with serving(ready):
        assert doctor.diagnose(ready.punchin_home).cause.code == "restart_needed"


def test_two_lives_and_a_dead_timer_are_noticed(here):
    with serving(here) as simulator:
        with serving(here):
            assert codes(here)["Connection"] == "several_lives"
        simulator.live.Base.Timer.restart = lambda _: None
        simulator.submit(simulator.user.stop_timers)
        assert codes(here)["Ticks"] == "slow_ticks"


def test_a_torn_journal_is_sound_and_a_damaged_one_is_not(here):
    with serving(here), here.connect() as live:
        live.plan_arm("Keys").confirm()
    (path,) = here.punchin_home.rglob("*.journal")

    path.write_bytes(path.read_bytes()[:-3])
    assert codes(here)["Journal"] == "sound"

    path.write_bytes(path.read_bytes().replace(b"Keys", b"Kxys", 1))
    assert codes(here)["Journal"] == "journal_damaged"


def test_a_journal_that_live_cannot_write_is_the_cause(ready):
    ready.punchin_home.mkdir()
    (ready.punchin_home / "journal").write_text("a file")
    with serving(ready):
        assert doctor.diagnose(ready.punchin_home).cause.code == "journal_unwritable"


def test_advice_keeps_the_user_library_that_was_given(here):
    result = CliRunner().invoke(main, ["doctor", "--user-library", str(here.library)])

    assert "`punchin install --user-library " in result.stdout


def test_the_last_launch_is_read_however_much_was_logged_after_it(tmp_path):
    lines = [
        b"info: Started: Live 12.3",
        b"info: Punchin: error: in an earlier launch",
        b"info: Started: Live 12.3",
        b"info: Punchin: 0.1.0 is ready.",
        b"info: Punchin: error: no track 'Started: Live '",
        *[b"info: VST3: " + b"chatter " * 128] * 20_000,
    ]
    (log := tmp_path / "Log.txt").write_bytes(b"\r\n".join(lines))

    launch = read_launch(log)

    assert (launch.state, launch.errors) == ("ready", ("error: no track 'Started: Live '",))


@pytest.mark.parametrize("lose", ["a record", "a file's contents"])
def test_a_journal_with_records_missing_is_not_sound(here, lose):
    with punchin.simulate(journal=here.punchin_home / "journal") as live:
        live.plan_arm("Keys").confirm()
    (path,) = here.punchin_home.rglob("*.journal")
    data = path.read_bytes()
    starts = [offset for offset, _ in scan_with_offsets(path.parent.name, data)]

    path.write_bytes(data[: starts[3]] + data[starts[4] :] if lose == "a record" else b"")

    assert codes(here)["Journal"] == "journal_damaged"


def test_a_fixed_port_that_is_taken_is_named_with_its_setting(ready):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        port, settings = squatter.getsockname()[1], ready.punchin_home / "settings.json"
        ready.punchin_home.mkdir()
        settings.write_text(json.dumps({"port": port, "secret": "sixteen letters."}))
        with pytest.raises(OSError, match=f"Another program holds port {port}"), serving(ready):
            pass

        cause = doctor.diagnose(ready.punchin_home).cause

    assert cause.code == "port_taken"
    assert f"Another program holds port {port}" in cause.found and str(settings) in cause.found


@pytest.mark.parametrize(("says", "code"), [(b"220 Hello\r\n", "port_taken"), (b"", "stalled")])
def test_a_stranger_on_a_stale_port_is_named(ready, monkeypatch, says, code):
    class Stranger(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                self.request.sendall(says)
                while self.request.recv(1024):
                    pass

    monkeypatch.setattr(doctor, "_ANSWER_SECONDS", 0.2)
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Stranger) as server:
        port = server.server_address[1]
        publish(ready.punchin_home, Connection(port, "x", "run", "it", os.getpid(), False, "", 1))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        cause = doctor.diagnose(ready.punchin_home).cause
        server.shutdown()

    said = f"{cause.found} {cause.fix}".lower()
    assert cause.code == code and f"port {port}" in said and "another program holds" in said


def test_the_step_in_live_names_both_settings_pages(ready):
    fix = doctor.diagnose(ready.punchin_home).cause.fix

    assert "> Tempo & MIDI" in fix and "Link, Tempo & MIDI" in fix
