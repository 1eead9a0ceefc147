"""Ending a process as a person or the system would, on any system."""

import os
import signal
import subprocess
import sys

import pytest

WINDOWS = os.name == "nt"

# Options for Popen. Windows sends Ctrl-C to a whole console, so the process needs one of its own.
INTERRUPTIBLE = {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {}

needs_sigterm = pytest.mark.skipif(WINDOWS, reason="Windows has no SIGTERM to catch.")

_PRESS_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def ctrl_c(process):
    if WINDOWS:
        subprocess.run([sys.executable, "-c", _PRESS_CTRL_C, str(process.pid)], check=True)
    else:
        process.send_signal(signal.SIGINT)


CTRL_C = pytest.param(ctrl_c, id="ctrl-c")
SIGTERM = pytest.param(subprocess.Popen.terminate, id="sigterm", marks=needs_sigterm)
KILL = pytest.param(subprocess.Popen.kill, id="kill")
