"""What a host needs from its process, and keeps from one run to the next."""

import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import SystemRandom

from attrs import define, field

from ...core.kernel.ports import Clock, Ids
from ...journal import DiskStore, Store
from .endpoint import Endpoint, PublishedRouter, RunInfo
from .home import journal_folder
from .liveness import RunLocks


class SystemClock:
    # On Windows, time.monotonic moves in steps of 16 ms.
    now = staticmethod(time.perf_counter)
    epoch = staticmethod(time.time)


@define(kw_only=True)
class HostResources:
    """With no `locks`, only its own earlier `runs` are known to be over."""

    store: Store
    listen: Callable[[RunInfo], Endpoint]
    locks: RunLocks | None = None
    clock: Clock = field(factory=SystemClock)
    ids: Ids = field(factory=SystemRandom)
    instance: str = field(factory=lambda: os.urandom(6).hex())
    runs: list[str] = field(factory=list)

    @classmethod
    def at(cls, home: Path, serves: str = "Live") -> "HostResources":
        """A journal on disk and a ZeroMQ endpoint, which clients find through `home`."""
        return cls(
            store=DiskStore(journal_folder(home)),
            listen=partial(PublishedRouter, home, serves),
            locks=RunLocks(home),
        )
