"""The installed folder, in an interpreter as bare as Live's."""

import ast
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from install.computer import PYTHON
from install.workflows import run_all_four
from signals import CTRL_C, INTERRUPTIBLE, KILL, SIGTERM

import punchin
from punchin.journal import DiskStore
from punchin.journal.frames import Flaw, scan
from punchin.remote_script.setup.bundle import with_private_imports
from punchin.testing.isolated_host import MISSING

# Windows lists no open files, but a socket that is left open is still an object that says so.
_OPEN_SOCKETS = (
    "sum(type(o).__name__ == 'socket' and o.fileno() >= 0 for o in __import__('gc').get_objects())"
)
_OPEN = _OPEN_SOCKETS if os.name == "nt" else "len(os.listdir('/dev/fd'))"
LEFT_OVER = f"sim.listener_count, sim.timer_count, {_OPEN}"


def faults(inside):
    quiet = ("is ready.", "home is", "stopped.")
    logged = [line for line in inside("sim.log") if not any(each in line for each in quiet)]
    return logged + inside("[repr(error) for error in sim.escaped]")


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_all_four_workflows_run_over_zeromq_and_leave_a_sound_journal(installed):
    with installed.live() as inside:
        inside("load()")
        with installed.connect() as live:
            run_all_four(live)
            live.plan_reverse(live.clip("Keys", "Verse"), start=0, end=8, to_beat=16).confirm()
            with pytest.raises(punchin.Refused, match="李"):
                live.call("list_tracks", {"李": "é"})
        assert faults(inside) == []

    store = DiskStore(installed.punchin_home / "journal")
    (name,) = store.files(*store.runs())
    records = list(scan(name.run, store.read(name)))
    assert records[-1].kind == "end" and not any(isinstance(each, Flaw) for each in records)


def test_the_interpreter_lacks_what_live_lacks(installed):
    with installed.live() as inside:
        for name in (*MISSING, "attrs", "msgpack", "punchin", "simulator"):
            assert inside(f"__import__({name!r}) and 1").startswith("raised ModuleNotFound"), name
        assert "starves threads" in inside("__import__('threading').Thread().start()")
        assert "starves threads" in inside("__import__('_thread').start_new(int, ())")
        if installed.windows:
            assert inside("sys.platform, hasattr(os, 'fdatasync')") == ("win32", False)
            assert inside("open(os.devnull).encoding") == "cp1252"
            text_mode = "os.write(os.open(os.environ['HOME'] + '/t', os.O_CREAT | 1), b'\\n')"
            assert inside(text_mode) and (installed.home / "t").read_bytes() == b"\r\n"


def test_what_older_releases_of_attrs_ask_of_missing_modules_is_answered(mac):
    source = b"import platform, unicodedata\n"
    source += b"said = platform.python_implementation(), unicodedata.normalize('NFKC', 'Name')"
    (build,) = mac.script.glob("build_*")
    (build / "vendor/older.py").write_bytes(with_private_imports(source, "vendor/older.py"))
    with mac.live() as inside:
        said = inside(f"__import__('Punchin.{build.name}.vendor.older', fromlist='_').said")
    assert said == ("CPython", "Name")


@pytest.mark.parametrize("order", [("other()", "load()"), ("load()", "other()")])
def test_another_script_with_its_own_attrs_is_undisturbed(mac, order):
    theirs = mac.script.with_name("Other")
    theirs.mkdir()
    (theirs / "attrs.py").write_text("version = 'theirs'")
    (theirs / "__init__.py").write_text(
        "import sys; sys.path.insert(0, __path__[0]); import attrs; version = attrs.version"
    )
    top_level = "{name.partition('.')[0] for name in sys.modules} - sys.stdlib_module_names"
    top_level += " - {'_missing_stdlib_info'}"  # Python 3.15's own
    functions = "v for v in vars(__import__('typing')).values() if type(v).__name__ == 'function'"
    shared = f"sys.path, list(map(id, ({functions})))"
    with mac.live() as inside:
        for step in order:
            if step == "other()":
                assert inside("__import__('Other').version") == "theirs"
                continue
            modules, before = inside(top_level), inside(shared)
            assert inside(step) is None
            assert inside(top_level) - modules == {"Punchin"} and inside(shared) == before
        with mac.connect() as live:
            assert live.plan_arm("Keys").confirm().verified


def test_twenty_reloads_leave_no_socket_timer_listener_or_engine(installed):
    engines = "sum(type(o).__name__ == 'Engine' for o in __import__('gc').get_objects())"
    with installed.live() as inside:
        bare = inside(LEFT_OVER)
        inside("load()")
        once = inside(LEFT_OVER)
        with installed.connect() as live:
            runs = {live.call("ping")["run"]}
            for _ in range(20):
                assert inside("sim.reload_scripts()") is None
                runs.add(live.call("ping")["run"])
        inside("sim.open_set(Set()), sim.unload_scripts(), __import__('gc').collect()")

        assert len(runs) == 21 and once > bare
        assert inside(LEFT_OVER) == bare and inside(engines) == 0
        assert faults(inside) == [] and tree_is_empty(installed.punchin_home / "connections")


def tree_is_empty(folder):
    return list(folder.iterdir()) == []


def test_two_slots_run_it_once_until_both_are_deselected(mac):
    with mac.live() as inside:
        inside("load()")
        once = inside("sim.listener_count, sim.timer_count")
        inside("load()")
        assert inside("sim.listener_count, sim.timer_count") == once
        with mac.connect() as live:
            run = live.call("ping")["run"]
            inside("sim.scripts.pop(0).disconnect()")
            assert live.call("ping")["run"] == run
        inside("sim.unload_scripts()")
        assert inside("sim.listener_count, sim.timer_count") == (0, 0)


def test_display_ticks_carry_on_if_the_timer_dies_for_good(mac):
    with mac.live() as inside:
        inside("load()")
        inside("setattr(sim.live.Base.Timer, 'restart', lambda _: 1 / 0), sim.user.stop_timers()")
        with mac.connect() as live:
            live.plan_play().confirm()
            hold = live.plan_hold(live.clip("Pad", "Swell"), seconds=0.25).confirm().wait(30)
        assert hold.release_call_returned
        assert inside("sim.timer_count") == 0 and faults(inside) == []


@pytest.mark.parametrize("fault", ["settings", "home", "module", "build"])
def test_a_failure_to_start_is_shown_logged_diagnosed_and_leaves_nothing(mac, fault):
    if fault == "settings":
        mac.punchin_home.mkdir()
        (mac.punchin_home / "settings.json").write_text('{"port": "nine"}')
    elif fault == "home":
        mac.punchin_home.write_text("a file")
    with mac.live() as inside:
        gone = {"module": "hashlib", "build": f"Punchin.{next(mac.script.glob('build*')).name}"}
        inside(f"sys.modules.update({{{gone.get(fault, 'nothing')!r}: None}})")
        bare = inside(LEFT_OVER)
        inside("load()")

        assert inside("sim.messages")[0].startswith("Punchin failed to start: ")
        assert inside(LEFT_OVER) == bare
        mac.log(*inside("sim.log"))
    assert mac.cause() == "failed_to_start"


def test_a_fixed_port_that_is_busy_at_first_is_taken_once_it_is_free(installed):
    with installed.live() as inside:
        with socket.create_server(("127.0.0.1", 0)) as squatter:
            settings = {"port": squatter.getsockname()[1], "secret": "sixteen letters."}
            installed.punchin_home.mkdir()
            (installed.punchin_home / "settings.json").write_text(json.dumps(settings))
            inside("load()")
        eventually(lambda: "is ready" in inside("sim.messages[-1]"))
        installed.connect().close()


def test_what_an_old_live_loads_is_python_3_7(installed_script):
    (package,) = installed_script.glob("build_*")
    loaded = ("__init__.py", "remote_script/__init__.py", "remote_script/surface.py")
    for path in (installed_script / "__init__.py", *(package / name for name in loaded)):
        assert ast.parse(path.read_bytes(), feature_version=(3, 7))


def test_an_old_live_is_told_which_it_needs(mac):
    python = os.environ.get("PUNCHIN_PYTHON37") or shutil.which("python3.7")
    if not python or subprocess.run([python, "-V"], capture_output=True).returncode:
        pytest.skip("neither PUNCHIN_PYTHON37 nor python3.7 is a working Python 3.7")
    program = (
        "import Punchin\n"
        "class Slot: log_message = show_message = staticmethod(print)\n"
        "script = Punchin.create_instance(Slot())\n"
        "script.update_display(); script.disconnect()"
    )

    said = subprocess.check_output([python, "-S", "-c", program], cwd=mac.script.parent, text=True)

    logged, shown = said.splitlines()
    assert "needs Live 12.1" in logged and "needs Live 12.1" in shown
    mac.log(logged)
    assert mac.cause() == "live_too_old"


@pytest.mark.parametrize("stop", [CTRL_C, SIGTERM, KILL])
def test_sim_hosts_a_script_folder_and_leaves_no_process_behind(mac, stop):
    command = [PYTHON, "-m", "punchin", "sim", "--script", mac.script]
    options = {"env": mac.environment(), "stdout": subprocess.PIPE, **INTERRUPTIBLE}
    with subprocess.Popen(command, **options) as sim:
        assert b"ready" in sim.stdout.readline()
        with mac.connect() as live:
            assert live.state().simulated
        stop(sim)

        # The pipe ends only when the host, which shares it, has gone too.
        assert b"Punchin: stopped." in sim.stdout.read()
        assert (sim.wait() == 0) == (stop is not subprocess.Popen.kill)
    assert tree_is_empty(mac.punchin_home / "connections")


def test_sim_says_why_a_script_did_not_start(mac):
    (broken := mac.home / "Broken").mkdir()
    (broken / "__init__.py").write_text("import Live, ctypes")

    result = mac.punchin("sim", "--script", broken)

    assert result.returncode == 1 and "ctypes" in result.stdout and "ready" not in result.stdout


def test_memory_and_work_stay_flat_over_many_workflows(mac):
    workflows = os.environ.get("PUNCHIN_WORKFLOWS", "400")
    program = Path(__file__).with_name("workflows.py")
    command = [sys.executable, program, workflows, mac.home / "journal"]

    samples = json.loads(subprocess.check_output(command, env=mac.environment()))

    # The recent receipts that the script keeps have reached their limit by then.
    full, last = samples[-3], samples[-1]
    assert last["objects"] <= full["objects"] + 20 and last["refs"] < 5000, samples
    for work in ("listeners", "busy", "idle"):
        assert last[work] <= samples[0][work], samples
