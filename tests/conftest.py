import os
import signal
from pathlib import Path

import pytest

import punchin

# A shell makes a background job ignore Ctrl-C, and the processes that tests interrupt inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--fuzz", type=int, metavar="N", help="full sweeps, and N inputs to a fuzzer")


def pytest_configure(config):
    if inputs := config.getoption("fuzz"):
        os.environ["PUNCHIN_FUZZ"] = str(inputs)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may reach the user's own journal, or a Live that they have running."""
    folder = tmp_path / "punchin home"
    monkeypatch.setenv("PUNCHIN_HOME", str(folder))
    monkeypatch.delenv("PUNCHIN_LIVE", raising=False)
    return folder


@pytest.fixture
def live():
    """A client of the built-in Set, on virtual time. The script must log no fault."""
    with punchin.simulate(seed=1) as client:
        yield client
        assert client.simulator.escaped == []
        assert [line for line in client.simulator.log if "error" in line or "fail" in line] == []


@pytest.fixture
def sim(live):
    return live.simulator


@pytest.fixture
def real_sets():
    folder = os.environ.get("PUNCHIN_SETS")
    if not folder:
        pytest.skip("PUNCHIN_SETS does not name a folder of Sets saved by Live")
    return Path(folder)
