"""The asyncio client for Ableton Live."""

from collections.abc import Awaitable, Callable, Generator
from typing import Any, ParamSpec, TypeVar

from ..asynchronous import AsyncClient
from .client import Live, connect
from .operations import LiveOperations

P = ParamSpec("P")
R = TypeVar("R")


class AsyncLive(LiveOperations, AsyncClient):
    """A `Live` whose methods are awaited. Cancelling a task cancels nothing in Live."""

    blocking: Live  # pyright: ignore[reportIncompatibleVariableOverride]


class Connecting(Awaitable[AsyncLive]):
    """Await it for the client, or use `async with` to have that closed too."""

    def __init__(self, live: Live, *, lazy: bool):
        self._live, self._lazy = AsyncLive(live), lazy

    def __await__(self) -> Generator[Any, None, AsyncLive]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> AsyncLive:
        try:
            if not self._lazy:
                await self._live.call("ping")
        except BaseException:
            await self._live.close()
            raise
        return self._live

    async def __aexit__(self, *_: object) -> None:
        await self._live.close()


def _with_options_of(_: Callable[P, object]) -> Callable[[Callable[..., R]], Callable[P, R]]:
    return lambda function: function


@_with_options_of(connect)
def connect_async(*, lazy: bool = False, **options: Any) -> Connecting:
    """`connect` for asyncio, with the same options."""
    return Connecting(connect(lazy=True, **options), lazy=lazy)
