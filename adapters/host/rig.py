"""What a host needs from its process, and keeps from one run to the next."""

import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import SystemRandom
from typing import Any, Protocol

from attrs import define, field, frozen

from ...core.kernel.ports import Clock, Ids
from ...core.version import PROTOCOL
from ...journal import DiskStore, Store
from .connection import Connection, new_secret, publish, read_settings, withdraw
from .home import journal_folder
from .router import Router


class Endpoint(Protocol):
    """Where requests come from. `Router` is the real one."""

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


class SystemClock:
    # On Windows, time.monotonic moves in steps of 16 ms.
    now = staticmethod(time.perf_counter)
    epoch = staticmethod(time.time)


@define(kw_only=True)
class Rig:
    store: Store
    listen: Callable[[RunInfo], Endpoint]
    clock: Clock = field(factory=SystemClock)
    ids: Ids = field(factory=SystemRandom)
    instance: str = field(factory=lambda: os.urandom(6).hex())
    runs: list[str] = field(factory=list)

    @classmethod
    def at(cls, home: Path, serves: str = "Live") -> "Rig":
        """A journal on disk and a ZeroMQ endpoint, which clients find through `home`."""
        return cls(
            store=DiskStore(journal_folder(home)), listen=partial(_PublishedRouter, home, serves)
        )


class _PublishedRouter(Router):
    def __init__(self, home: Path, serves: str, info: RunInfo):
        settings = read_settings(home)
        secret = settings.secret or new_secret()
        super().__init__(secret, settings.port)
        where = (info.run, info.instance, os.getpid(), info.simulated, info.title)
        try:
            self._file = publish(home, Connection(self.port, secret, *where, PROTOCOL, serves))
        except OSError:
            super().close()
            raise

    def close(self) -> None:
        withdraw(self._file)
        super().close()
