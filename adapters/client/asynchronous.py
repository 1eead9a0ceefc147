"""The asyncio driver, and the client for any Punchin engine on it."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, Self, TypeVar

from .client import Client
from .driver import Driver
from .events import AsyncEvents
from .operations import Operations

T = TypeVar("T")

# An event loop keeps only weak references to its tasks.
_being_seen_through: set[asyncio.Task[Any]] = set()


class AsyncioDriver(Driver):
    async def exchange(self, request: bytes, timeout: float) -> bytes | None:
        transport = self.settings.transport
        if exchange_async := getattr(transport, "exchange_async", None):
            return await exchange_async(request, timeout)
        return await asyncio.wrap_future(in_daemon(lambda: transport.exchange(request, timeout)))

    async def pause(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def read_files(self, read: Callable[[], T]) -> T:
        return await asyncio.to_thread(read)

    async def see_through(self, work: Coroutine[Any, Any, T]) -> T:
        task = asyncio.create_task(work)
        _being_seen_through.add(task)
        task.add_done_callback(_being_seen_through.discard)
        # Unlike shield(), this logs nothing if it fails after its caller has left.
        task.add_done_callback(lambda _: task.cancelled() or task.exception())
        await asyncio.wait([task])
        return task.result()


def in_daemon(work: Callable[[], T]) -> Future[T]:
    """Start a blocking call. In a pool it could queue behind long waits, and would delay exit."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="punchin", daemon=True).start()
    return future


def awaitable(client: Client) -> Operations:
    """Whichever operations a blocking client has, on asyncio."""
    return client._operations(AsyncioDriver)


class AsyncClient(Operations):
    """A `Client` whose methods are awaited. The two share one connection and all their settings.

    Cancelling a task cancels no command.
    """

    def __init__(self, blocking: Client):
        super().__init__(awaitable(blocking)._requester)
        self.blocking = blocking

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        self.blocking.close()

    def events(self, after: str | None = None, *, idle: float | None = None) -> AsyncEvents:
        return AsyncEvents(self._requester, after, idle)
