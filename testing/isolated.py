"""Hosting a Remote Script folder on the simulator, in an interpreter as bare as Live's."""

import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

_HOST = Path(__file__).with_name("isolated_host.py")
_STOP_SECONDS = 10


def serve_script(
    folder: Path,
    live_set: Path | None = None,
    *,
    windows: bool = False,
    switches: Mapping[str, Any] | None = None,
) -> int:
    """Serve until Ctrl-C or SIGTERM, and return an exit code. Call it from the main thread.

    Prints a line with "ready" once the script has started, or else why it has not. `windows` adds
    the differences of Windows that can be imitated elsewhere. `switches` are arguments for the
    simulator's `Switches`.
    """
    command = [sys.executable, "-I", "-S", _HOST, folder, live_set or "", "windows" * windows]
    command.append(repr(dict(switches or {})))
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        # The host stops when its input closes, so it ends with us even if we are killed.
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as host:
            try:
                with suppress(KeyboardInterrupt):
                    host.wait()
                host.communicate(timeout=_STOP_SECONDS)
            except (KeyboardInterrupt, subprocess.TimeoutExpired):
                host.kill()
    finally:
        signal.signal(signal.SIGTERM, previous)
    return 1 if host.returncode else 0
