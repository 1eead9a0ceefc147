"""Telling the runs that share a home and are alive from those that are over."""

import errno
import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

from .connection import read_connections
from .router import LOOPBACK

# A process cannot test its own locks, and would lose one by closing a second descriptor.
_HELD: dict[str, int] = {}


class RunLocks:
    """A run holds a file for as long as it lives, and the system lets go when its process dies.

    Unlike a port or a process ID, that is never reused, and a stalled run keeps it.
    """

    def __init__(self, home: Path):
        self._home, self._folder = home, home / "running"

    def hold(self, run: str) -> None:
        """If that fails, the run's connection file speaks for it."""
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            _HELD[run] = os.open(self._folder / run, os.O_RDWR | os.O_CREAT, 0o600)
            if sys.platform != "win32":
                os.lockf(_HELD[run], os.F_TLOCK, 0)
        except OSError:
            self.release(run)

    def release(self, run: str) -> None:
        if run in _HELD:
            os.close(_HELD.pop(run))
            with suppress(OSError):
                (self._folder / run).unlink()

    def is_over(self, run: str) -> bool:
        try:
            return not (run in _HELD or _is_held(self._folder / run))
        except OSError:
            return not self._listens(run)

    def _listens(self, run: str) -> bool:
        """For a run with no lock. Of the files that name one port, the newest is the listener's."""
        listeners = {each.port: each.run for each in reversed(read_connections(self._home))}
        return any(listener == run and port_is_open(port) for port, listener in listeners.items())


def _is_held(path: Path) -> bool:
    try:
        if sys.platform == "win32":
            # Windows renames no file that is open.
            path.replace(path)
        else:
            with path.open("rb") as file:
                os.lockf(file.fileno(), os.F_TEST, 0)
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EAGAIN):
            return True
        raise
    return False


def port_is_open(port: int) -> bool:
    with socket.socket() as caller:
        caller.settimeout(0.02)  # Windows takes seconds to report a closed port.
        return caller.connect_ex((LOOPBACK, port)) == 0
