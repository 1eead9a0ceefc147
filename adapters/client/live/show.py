"""Following the show: play, stop, tempo changes and launches, as they happen."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Self

from ....core.kernel.codec import from_wire
from ....core.workflows.show.receipt import ShowChange, ShowChanges
from ..driver import run_blocking
from ..errors import NoAnswer
from ..methods import operation
from ..requester import WAIT_SECONDS, Requester
from .planning import Planning

_TOOL = "get_show_changes"


class AsyncShow:
    """A `Show` for `async for`. Cancelling a wait loses no change."""

    def __init__(self, requester: Requester, cursor: str, idle: float | None):
        self.cursor = cursor
        self._requester = requester
        self._idle = math.inf if idle is None else float(idle)
        self._unread: tuple[ShowChange, ...] = ()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> ShowChange:
        if change := await self._next():
            return change
        raise StopAsyncIteration

    async def _next(self) -> ShowChange | None:
        now = self._requester.now
        give_up = now() + self._idle
        while not self._unread:
            try:
                await self._fetch(min(max(give_up - now(), 0.0), WAIT_SECONDS))
            except NoAnswer:  # An open menu silences Live, which goes on noting changes.
                if now() >= give_up:
                    raise
            if not self._unread and now() >= give_up:
                return None
        change, self._unread = self._unread[0], self._unread[1:]
        self.cursor = change.cursor
        return change

    async def _fetch(self, wait: float) -> None:
        after = self.cursor
        reply = await self._requester.call(_TOOL, {"after": after, "waitSeconds": wait})
        page = await self._requester.parse(reply, partial(from_wire, kind=ShowChanges))
        # Another task may have read the same stream meanwhile.
        if self.cursor == after and not self._unread:
            self._unread = page.changes

    def _blocking_form(self) -> "Show":
        return Show(self)


class Show(Iterator[ShowChange]):
    """An iterator of changes. Save `cursor` at any time, to resume after all that it has given."""

    def __init__(self, awaitable: AsyncShow):
        self._awaitable = awaitable

    @property
    def cursor(self) -> str:
        return self._awaitable.cursor

    def __next__(self) -> ShowChange:
        if change := run_blocking(self._awaitable._next()):
            return change
        raise StopIteration


class Shows(Planning):
    @operation
    async def follow_show(
        self, after: str | None = None, *, idle: float | None = None
    ) -> AsyncShow:
        """Changes from now on, or after a cursor. It ends after `idle` seconds without one."""
        cursor = (await self._read(_TOOL, ShowChanges)).cursor if after is None else after
        return AsyncShow(self._requester, cursor, idle)
