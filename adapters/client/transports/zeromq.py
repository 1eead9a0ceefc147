"""The transport to a server in another process, on pyzmq."""

import os
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from ...host.home import home as default_home
from ...host.zmtp import MAX_MESSAGE_BYTES
from ..errors import NotConnected
from .discovery import FixedServer, LocalServer, chosen_instance
from .multiplexer import ID_BYTES, Exchange, Multiplexer, Result, closed

MAX_BYTES = MAX_MESSAGE_BYTES - ID_BYTES

_SIGNAL_SECONDS = 0.05  # Windows delivers Ctrl-C only between waits.


class ZmqTransport:
    """A `Transport` that finds its server through the connection files in `home`, or at `endpoint`.

    It opens nothing before the first exchange, which waits up to `wait` seconds for the server to
    start. `instance`, or else PUNCHIN_LIVE, picks one of several by pid or instance. With `rejoin`,
    the exchange that finds its server gone fails, as `Rejoined` if another has been found.
    """

    def __init__(
        self,
        home: Path | None = None,
        *,
        endpoint: str | None = None,
        secret: str | None = None,
        instance: str | int | None = None,
        wait: float = 0.0,
        rejoin: bool = False,
    ) -> None:
        if endpoint is None and secret is None:
            self._server = LocalServer(home or default_home(), chosen_instance(instance))
        elif instance is None:
            self._server = FixedServer(endpoint, secret)
        else:
            raise NotConnected("Give either an instance, or an endpoint and its secret.")
        self._wait, self._rejoin = wait, rejoin
        self._closed = False
        # Each by process ID: a forked child has neither its parent's thread nor its connection.
        self._opening: dict[int, threading.RLock] = {}
        self._multiplexers: dict[int, Multiplexer] = {}
        weakref.finalize(self, _close_own, self._multiplexers)

    @property
    def why_silent(self) -> str:
        return self._server.why_silent

    def exchange(self, request: bytes, timeout: float) -> bytes | None:
        results: SimpleQueue[Result] = SimpleQueue()
        exchange = self._submit(request, timeout, results.put)
        try:
            while True:
                with suppress(Empty):
                    return _reply(results.get(timeout=_SIGNAL_SECONDS))
        finally:
            exchange.abandoned = True

    async def exchange_async(self, request: bytes, timeout: float) -> bytes | None:
        import asyncio  # A blocking program never loads it.

        loop, results = asyncio.get_running_loop(), asyncio.Queue[Result]()

        def deliver(result: Result) -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(results.put_nowait, result)

        exchange = self._submit(request, timeout, deliver)
        try:
            return _reply(await results.get())
        finally:
            exchange.abandoned = True

    def now(self) -> float:
        return time.monotonic()

    def close(self) -> None:
        self._closed = True
        _close_own(self._multiplexers)

    def _submit(
        self, request: bytes, timeout: float, deliver: Callable[[Result], object]
    ) -> Exchange:
        if len(request) > MAX_BYTES:
            raise NotConnected(
                f"The request has {len(request):,} bytes; at most {MAX_BYTES:,} can go."
            )
        exchange = Exchange(request, timeout, deliver, give_up=self.now() + self._wait)
        self._multiplexer().submit(exchange)
        return exchange

    def _multiplexer(self) -> Multiplexer:
        pid = os.getpid()
        if pid not in self._multiplexers:
            with self._opening.setdefault(pid, threading.RLock()):
                if pid not in self._multiplexers and not self._closed:
                    self._multiplexers[pid] = Multiplexer(self._server, rejoin=self._rejoin)
        if self._closed:
            self.close()  # It may have been closed while this was opening.
            raise closed()
        return self._multiplexers[pid]


def _close_own(multiplexers: dict[int, Multiplexer]) -> None:
    if multiplexer := multiplexers.get(os.getpid()):
        multiplexer.close()


def _reply(result: Result) -> bytes | None:
    if isinstance(result, Exception):
        raise result
    return result
