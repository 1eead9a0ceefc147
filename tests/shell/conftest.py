import io
import os
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner
from signals import INTERRUPTIBLE

from punchin.cli import main
from punchin.simulator import builtin_set
from punchin.testing.server import serve_simulator


@pytest.fixture
def live_set():
    """The built-in Set, fast enough that a four-beat take lasts a quarter of a second."""
    song = builtin_set()
    song.tempo = 960.0
    return song


@pytest.fixture
def served(home, live_set):
    with serve_simulator(home, live_set) as simulator:
        yield simulator
        assert simulator.escaped == []


@pytest.fixture
def playing(served):
    served.submit(served.user.play)
    return served


class _Keyboard(io.BytesIO):
    """A terminal whose user does something else before answering."""

    def __init__(self, answer, meanwhile):
        super().__init__(f"{answer}\n".encode())
        self._meanwhile = meanwhile

    def isatty(self):
        return True

    def read1(self, size=-1):
        if self._meanwhile and not self.tell():
            self._meanwhile()
        return super().read1(size)


@pytest.fixture
def run():
    """Run a command in this process. `answer` is typed at a terminal; `stdin` is piped."""

    def run(*words, answer=None, meanwhile=None, stdin=None):
        source = stdin if answer is None else _Keyboard(answer, meanwhile)
        options = {"input": source, "env": {"COLUMNS": "200"}, "catch_exceptions": False}
        return CliRunner().invoke(main, [str(word) for word in words], **options)

    return run


@pytest.fixture
def spawn():
    """Start a command as a process of its own."""
    started = []

    def spawn(*words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **environment):
        process = subprocess.Popen(
            [sys.executable, "-m", "punchin", *map(str, words)],
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"COLUMNS": "200"} | environment,
            **INTERRUPTIBLE,
        )
        started.append(process)
        return process

    yield spawn
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def until():
    def until(condition):
        give_up = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < give_up, "It never happened."
            time.sleep(0.005)

    return until
