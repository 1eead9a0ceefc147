"""Where a host's requests come from, and the real endpoint, which clients find by its file."""

import errno
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from attrs import frozen

from ...core.version import PROTOCOL
from .connection import (
    Connection,
    connection_file,
    new_secret,
    port_is_taken,
    publish,
    read_settings,
    withdraw,
)
from .home import prepare_home
from .router import Route, Router

_LOOK_SECONDS = 0.25


class Endpoint(Protocol):
    """Where requests come from. `PublishedRouter` is the real one."""

    busy: bool

    def receive(self, wait: float = 0.0) -> tuple[Any, bytes] | None: ...

    def send(self, route: Any, reply: bytes) -> None: ...

    def is_open(self, route: Any) -> bool: ...

    def close(self) -> None: ...


@frozen(kw_only=True)
class RunInfo:
    """`instance` names the process, and `title` what it has open."""

    run: str
    instance: str
    title: str
    simulated: bool


class PublishedRouter(Router):
    """A router that keeps its connection file in place, for as long as it is open."""

    def __init__(self, home: Path, serves: str, info: RunInfo):
        self._home, self._home_id = home, prepare_home(home)
        settings = read_settings(home)
        secret = settings.secret or new_secret()
        try:
            super().__init__(secret, settings.port)
        except OSError as error:
            if settings.port and error.errno == errno.EADDRINUSE:
                raise OSError(port_is_taken(home, settings.port)) from error
            raise
        where = (info.run, info.instance, os.getpid(), info.simulated, info.title)
        self._connection = Connection(self.port, secret, *where, PROTOCOL, serves)
        self._file = connection_file(home, info.instance)
        self._published, self._look_at = False, 0.0
        try:
            self._publish()
        except OSError as error:
            # Windows cannot replace the last run's file while a client reads it. That passes.
            if not (isinstance(error, PermissionError) and error.filename2):
                super().close()
                raise

    def receive(self, wait: float = 0.0) -> tuple[Route, bytes] | None:
        if not self._closed and (now := time.perf_counter()) >= self._look_at:
            self._look_at = now + _LOOK_SECONDS
            with suppress(OSError):
                if not (self._published and self._file.exists()):
                    self._publish()
        return super().receive(wait)

    def close(self) -> None:
        withdraw(self._file)
        super().close()

    def _publish(self) -> None:
        self._home_id = prepare_home(self._home, known=self._home_id)
        publish(self._home, self._connection)
        self._published = True
