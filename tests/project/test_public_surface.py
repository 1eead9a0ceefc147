import asyncio
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import punchin


def loaded_by(code):
    listing = f"{code}\nimport sys\nprint(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", listing], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return set(run.stdout.split())


def test_the_public_names_are_these():
    assert set(punchin.__all__) == {
        *("connect", "connect_async", "simulate", "audit", "VERSION"),
        *("Client", "Live", "AsyncLive", "Transport", "Plan", "Track", "Clip", "Take", "Hold"),
        *(
            "AsyncPlan",
            "AsyncShow",
            "Show",
            "ShowChange",
            "AsyncTake",
            "AsyncHold",
            "Handle",
            "AsyncHandle",
            "TakeInspection",
        ),
        *("Events", "AsyncEvents", "Update", "JsonObject", "NoAnswer", "Job", "AsyncJob"),
        *("ReturnReceipt", "RevertReceipt", "ReversalReceipt", "WriteReceipt", "Blocker"),
        *(
            "PunchinError",
            "Refused",
            "Partial",
            "OutcomeUnknown",
            "NotConnected",
            "NoteEditReceipt",
            "StillRunning",
        ),
    }


@pytest.mark.parametrize("package", ["", ".core", ".journal", ".journal.audit", ".testing"])
def test_every_declared_name_exists(package):
    module = pytest.importorskip(f"punchin{package}")

    assert [name for name in module.__all__ if not hasattr(module, name)] == []


def test_the_typed_example_runs(live):
    example = runpy.run_path(Path(__file__).with_name("typed_use.py"))

    example["use"](live)
    live.plan_stop().confirm()
    live.plan_return("Keys", "Pad").confirm()
    asyncio.run(example["use_in_asyncio"](punchin.AsyncLive(live)))

    assert [take.status for take in live.takes()] == ["stopped"] * 2


def test_the_core_loads_no_sockets():
    assert not {"zmq", "socket", "msgpack"} & loaded_by("import punchin.core.workflows.catalogue")


def test_the_client_loads_nothing_optional():
    loaded = loaded_by("import punchin; punchin.connect(lazy=True).close()")

    assert not {"punchin.simulator", "asyncio", "mcp", "hypothesis", "rich", "click"} & loaded


def test_importing_opens_and_starts_nothing(home):
    loaded_by("from punchin import *; import threading; assert threading.active_count() == 1")

    assert not home.exists()
