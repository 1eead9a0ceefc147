"""All that the client's coroutines can do outside themselves, and the blocking way to do it."""

import time
from collections.abc import Callable, Coroutine
from typing import Any, Protocol, TypeVar

from ...core.kernel.ports import Archive
from .errors import Partial
from .transports import Transport

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Settings(Protocol):
    """A client's public attributes. They are read at each use, since users may replace them."""

    transport: Transport
    archive: Archive | None
    timeout: float
    deadline: float


class Driver:
    """The blocking driver. None of its coroutines ever suspends, so they need no event loop."""

    def __init__(self, settings: Settings):
        self.settings = settings

    def now(self) -> float:
        return self.settings.transport.now()

    async def exchange(self, request: bytes, timeout: float) -> bytes | None:
        return self.settings.transport.exchange(request, timeout)

    async def pause(self, seconds: float) -> None:
        time.sleep(seconds)

    async def read_files(self, read: Callable[[], T]) -> T:
        return read()

    async def see_through(self, work: Coroutine[Any, Any, T]) -> T:
        """Await it, and carry it on even if the caller's task is cancelled."""
        return await work


class HasBlockingForm(Protocol[T_co]):
    """A result whose methods are awaited, and so needs another form in a blocking program."""

    def _blocking_form(self) -> T_co: ...


def run_blocking(work: Coroutine[Any, Any, object]) -> Any:
    """Run a coroutine of the blocking driver to its end, and give its result's blocking form."""
    try:
        work.send(None)
    except StopIteration as done:
        return _blocking_form(done.value)
    except Partial as partial:
        partial.receipt = _blocking_form(partial.receipt)
        raise
    raise RuntimeError("A client's method awaited something other than its driver.")


def _blocking_form(value: Any) -> object:
    if type(value) is tuple:
        return tuple(map(_blocking_form, value))
    return value._blocking_form() if hasattr(type(value), "_blocking_form") else value
