"""Faults to put between Punchin and its disk or its wire."""

import errno
import os
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple, TypeVar, get_args

from ..adapters.client.errors import NotConnected
from ..adapters.client.transports import Transport
from ..journal import FileName, MemoryStore, OpenFile, Store

T = TypeVar("T")

Operation = Literal["create", "write", "sync"]
DiskFault = Literal["full_disk", "short_write", "failed_sync", "unwritable"]
PowerCut = Literal["drop", "tear", "zero"]
WireFault = Literal["drop_request", "drop_reply", "repeat", "delay"]

DISK_FAULTS: tuple[DiskFault, ...] = get_args(DiskFault)
POWER_CUTS: tuple[PowerCut, ...] = get_args(PowerCut)
WIRE_FAULTS: tuple[WireFault, ...] = get_args(WireFault)

_STRIKES: dict[DiskFault, tuple[int, tuple[Operation, ...]]] = {
    "full_disk": (errno.ENOSPC, ("write",)),
    "short_write": (errno.ENOSPC, ("write",)),
    "failed_sync": (errno.EIO, ("sync",)),
    "unwritable": (errno.EACCES, ("create", "write", "sync")),
}


class Crash(BaseException):
    """The process dies here. No `except Exception` can catch it."""


class Io(NamedTuple):
    """The `number`th create, write or sync that a `FaultyStore` was asked for, counted from 1."""

    number: int
    operation: Operation
    name: FileName
    data: bytes


class FaultyStore:
    """A journal store that fails when told to. Reading always works.

    `before` and `after` hold hooks, each called with an `Io`; a failed I/O has no `after`.
    `struck` counts the faults that really happened.
    """

    def __init__(self, store: Store | None = None):
        self.store = MemoryStore() if store is None else store
        self.count = 0
        self.struck = Counter[str]()
        self.before: list[Callable[[Io], object]] = []
        self.after: list[Callable[[Io], object]] = []
        self.heal()

    def fail(self, fault: DiskFault, *, at: int = 1, once: bool = False) -> None:
        """From the `at`th I/O after now, fail those that `fault` applies to, or only the first."""
        _require_one_of(fault, DISK_FAULTS)
        self._fault: tuple[DiskFault, int, bool] | None = (fault, self.count + at, once)

    def crash(self, *, at: int = 1, when: Literal["before", "after"] = "before") -> None:
        """Raise `Crash` at the `at`th I/O from now until `heal`, so `finally` writes nothing."""
        _require_one_of(when, ("before", "after"))
        self._crash: tuple[int, str] | None = (self.count + at, when)

    def heal(self) -> None:
        self._fault = self._crash = None

    def cut_power(self, how: PowerCut = "drop") -> None:
        """Drop, tear in half or zero whatever was not synced. Kill the writer first."""
        _require_one_of(how, POWER_CUTS)
        if not isinstance(self.store, MemoryStore):
            raise TypeError("Only a MemoryStore knows what a power cut would spare.")
        for file in self.store.contents.values():
            tail = file.data[file.synced :]
            left = {"drop": b"", "tear": tail[: len(tail) // 2], "zero": bytes(len(tail))}[how]
            file.data[file.synced :] = left
            file.sync()
        self.struck["power_cut"] += 1

    def create(self, name: FileName) -> OpenFile:
        file = self._do("create", name, b"", lambda _: self.store.create(name))
        return _FaultyFile(self._do, name, file)

    def runs(self) -> list[str]:
        return self.store.runs()

    def files(self, run: str) -> list[FileName]:
        return self.store.files(run)

    def read(self, name: FileName) -> bytes:
        return self.store.read(name)

    def delete(self, name: FileName) -> None:
        self.store.delete(name)

    def _do(
        self, operation: Operation, name: FileName, data: bytes, work: Callable[[bytes], T]
    ) -> T:
        self.count += 1
        io = Io(self.count, operation, name, data)
        if self._crash and (io.number > self._crash[0] or self._crash == (io.number, "before")):
            raise Crash(f"before {operation} {io.number}")
        for hook in self.before:
            hook(io)
        if fault := self._due(io):
            if fault == "short_write":
                work(data[: len(data) // 2])
            code = _STRIKES[fault][0]
            raise OSError(code, os.strerror(code), str(name))
        result = work(data)
        for hook in self.after:
            hook(io)
        if self._crash == (io.number, "after"):
            raise Crash(f"after {operation} {io.number}")
        return result

    def _due(self, io: Io) -> DiskFault | None:
        if self._fault is None:
            return None
        fault, start, once = self._fault
        if io.number < start or io.operation not in _STRIKES[fault][1]:
            return None
        if once:
            self._fault = None
        self.struck[fault] += 1
        return fault


class _FaultyFile:
    def __init__(self, do: Callable[..., object], name: FileName, file: OpenFile):
        self._do, self._name, self._file = do, name, file

    def write(self, data: bytes) -> None:
        self._do("write", self._name, bytes(data), self._file.write)

    def sync(self) -> None:
        self._do("sync", self._name, b"", lambda _: self._file.sync())

    def close(self) -> None:
        self._file.close()


class LossyTransport:
    """A transport that loses, repeats and delays messages when told to. Use it from one thread.

    A lost message costs its sender the whole time-out, which `wait(seconds)` must let pass: give
    `time.sleep` on the wall clock, or the simulator's `advance`. A delayed request arrives after
    the next one that gets through, or at `flush`. `count` is the number of exchanges, and `struck`
    counts the faults that really happened.
    """

    def __init__(self, transport: Transport, wait: Callable[[float], object]):
        self.transport = transport
        self.count = 0
        self.struck = Counter[str]()
        self._wait = wait
        self._faults = deque[WireFault | None]()
        self._delayed = deque[tuple[bytes, float]]()

    def fail(self, *faults: WireFault | None) -> None:
        """Give the coming exchanges these faults, one each. None lets one through."""
        for fault in faults:
            _require_one_of(fault, (*WIRE_FAULTS, None))
        self._faults.extend(faults)

    def heal(self) -> None:
        self._faults.clear()

    def flush(self) -> None:
        """Deliver the delayed requests now. Nobody waits for their replies any more."""
        while self._delayed:
            self.transport.exchange(*self._delayed.popleft())

    def exchange(self, request: bytes, timeout: float) -> bytes | None:
        self.count += 1
        fault = self._faults.popleft() if self._faults else None
        give_up = self.now() + timeout
        if fault:
            self.struck[fault] += 1
        if fault == "delay":
            self._delayed.append((request, timeout))
        elif fault != "drop_request":
            reply = self.transport.exchange(request, timeout)
            if fault == "repeat":
                self._delayed.append((request, timeout))
            # The request went, so a failure to deliver its followers must not say otherwise.
            with suppress(NotConnected):
                self.flush()
            if fault != "drop_reply":
                return reply
        self._wait(max(give_up - self.now(), 0.0))
        return None

    def now(self) -> float:
        return self.transport.now()

    def close(self) -> None:
        self.transport.close()


def _require_one_of(value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{value!r} is not one of {', '.join(map(repr, choices))}.")
