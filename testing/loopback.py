"""A wire inside one process, on virtual time. It carries bytes, as the real one does."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing

from attrs import define

from ..adapters.client.errors import NotConnected
from ..adapters.client.transports.discovery import WHY_LIVE_IS_SILENT
from ..adapters.host.endpoint import RunInfo


@define(eq=False)
class Call:
    """One request on its way, and the place for its reply."""

    request: bytes
    reply: bytes | None = None
    abandoned: bool = False


class Inbox:
    """One run's endpoint."""

    busy = False

    def __init__(self) -> None:
        self.calls: deque[Call] = deque()
        self.closed = False

    def receive(self, wait: float = 0.0) -> tuple[Call, bytes] | None:
        call = self.calls.popleft() if self.calls else None
        return call and (call, call.request)

    def send(self, route: Call, reply: bytes) -> None:
        route.reply = reply

    def is_open(self, route: Call) -> bool:
        return not route.abandoned

    def close(self) -> None:
        self.closed = True


class Loopback:
    """Joins clients to whichever run is listening. Time moves, by `step`, while a client waits."""

    def __init__(self, now: Callable[[], float], step: Callable[[], None]):
        self.now, self.step = now, step
        self.inbox: Inbox | None = None
        self.why_silent = ""
        self.lock = threading.RLock()

    def listen(self, run: RunInfo | None) -> Inbox:
        self.why_silent = WHY_LIVE_IS_SILENT if run and run.simulated else ""
        self.inbox = Inbox()
        return self.inbox


class LoopbackTransport:
    def __init__(self, loopback: Loopback):
        self._loopback = loopback
        self._closed = False

    @property
    def why_silent(self) -> str:
        return self._loopback.why_silent

    def exchange(self, request: bytes, timeout: float) -> bytes | None:
        with closing(self._ticks_until_answered(call := Call(request), timeout)) as ticks:
            for _ in ticks:
                pass
        return call.reply

    async def exchange_async(self, request: bytes, timeout: float) -> bytes | None:
        with closing(self._ticks_until_answered(call := Call(request), timeout)) as ticks:
            for _ in ticks:
                await asyncio.sleep(0)
        return call.reply

    def now(self) -> float:
        return self._loopback.now()

    def close(self) -> None:
        self._closed = True

    def _ticks_until_answered(self, call: Call, timeout: float) -> Generator[None, None, None]:
        loopback = self._loopback
        with loopback.lock:
            inbox, give_up = loopback.inbox, loopback.now() + timeout
            if self._closed:
                raise NotConnected("This client is closed.")
            if inbox is None or inbox.closed:
                raise NotConnected("Nothing is serving in this simulation.")
            inbox.calls.append(call)
        try:
            while call.reply is None and not (inbox.closed or self._closed):
                with loopback.lock:
                    if loopback.now() >= give_up:
                        break
                    loopback.step()
                yield
        finally:
            call.abandoned = True
