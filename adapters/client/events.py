"""Following the changes to every command's receipt."""

import math
from collections.abc import Generator, Iterator
from typing import Any, Self

from attrs import asdict, evolve, frozen

from ...core.builtin import history
from ...core.kernel.codec import from_wire
from .arguments import JsonObject
from .driver import run_blocking
from .errors import NoAnswer
from .requester import WAIT_SECONDS, Requester


@frozen(kw_only=True)
class Update(history.Update):
    """A command's receipt changed. Resume a stream after its `position`."""

    observed: JsonObject | None


class AsyncEvents:
    """`Events` for `async for`. Cancelling a wait for the next update loses none.

    With no position it starts at the first wait, or earlier if the stream itself is awaited.
    `position` is None until then.
    """

    def __init__(self, requester: Requester, after: str | None, idle: float | None):
        self.position = after
        self._requester = requester
        self._idle = math.inf if idle is None else float(idle)
        self._unread: tuple[Update, ...] = ()
        self._unfinished: tuple[Update, ...] = ()

    def __await__(self) -> Generator[Any, None, Self]:
        yield from self._start().__await__()
        return self

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Update:
        if update := await self._next():
            return update
        raise StopAsyncIteration

    async def _start(self) -> None:
        if self.position is None:
            present = (await self._requester.call("get_events"))["position"]
            self.position = self.position or present

    async def _next(self) -> Update | None:
        await self._start()
        now = self._requester.now
        give_up = now() + self._idle
        while not self._unread:
            try:
                await self._fetch(min(max(give_up - now(), 0.0), WAIT_SECONDS))
            except NoAnswer:
                if now() >= give_up:
                    raise
            if not self._unread and now() >= give_up:
                return None
        update, self._unread = self._unread[0], self._unread[1:]
        others = tuple(each for each in self._unfinished if each.command_id != update.command_id)
        self.position, self._unfinished = update.position, others + (update,) * (not update.final)
        return update

    async def _fetch(self, wait: float) -> None:
        after = self.position
        reply = await self._requester.call("get_events", {"after": after, "waitSeconds": wait})
        page = await self._requester.parse(reply, lambda raw: from_wire(raw, history.Updates))
        # Another task may have read the same stream meanwhile.
        if self.position == after and not self._unread:
            news = (Update(**asdict(each, recurse=False)) for each in page.events)
            self._unread = (*self._cut_short(page.position), *news)
            self.position = after if self._unread else page.position

    def _cut_short(self, reached: str) -> Iterator[Update]:
        run = reached.partition(":")[0]
        for update in self._unfinished:
            if not update.position.startswith(run):
                yield evolve(update, outcome="unknown", final=True, position=self.position)


class Events:
    """An iterator of updates. Save `position` at any time, to resume after all that it has given.

    An error does not end it: ask again and it carries on from the same place. Once it reaches a
    later run, each command that it had left unfinished gets a last update, as `unknown`.
    """

    def __init__(self, awaitable: AsyncEvents):
        self._awaitable = awaitable
        run_blocking(awaitable._start())

    @property
    def position(self) -> str:
        return self._awaitable.position or ""

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Update:
        if update := run_blocking(self._awaitable._next()):
            return update
        raise StopIteration
