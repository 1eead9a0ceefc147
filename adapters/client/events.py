"""Following the changes to every command's receipt."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from attrs import evolve

from ...core.kernel.codec import from_wire
from .deferred import engine, history
from .errors import NoAnswer

if TYPE_CHECKING:
    from .client import Client


class Events:
    """An iterator of updates. Save `position` at any time, to resume after all that it has given.

    An error does not end it: ask again and it carries on from the same place. Once it reaches a
    later run, each command that it had left unfinished gets a last update, as `unknown`.
    """

    def __init__(self, client: Client, after: str | None, idle: float | None):
        self.position: str = client.call("get_events")["position"] if after is None else after
        self._client = client
        self._idle = math.inf if idle is None else float(idle)
        self._unread: tuple[history.Update, ...] = ()
        self._unfinished: tuple[history.Update, ...] = ()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> history.Update:
        updates = self._unread or self._fetch()
        if not updates:
            raise StopIteration
        update, self._unread = updates[0], updates[1:]
        others = tuple(each for each in self._unfinished if each.command_id != update.command_id)
        self.position, self._unfinished = update.position, others + (update,) * (not update.final)
        return update

    def _fetch(self) -> tuple[history.Update, ...]:
        now = self._client.transport.now
        give_up = now() + self._idle
        while True:
            wait = min(max(give_up - now(), 0.0), engine.MAX_WAIT_SECONDS)
            query = {"after": self.position, "waitSeconds": wait}
            try:
                page = from_wire(self._client.call("get_events", query), history.Updates)
            except NoAnswer:
                if now() >= give_up:
                    raise
                continue
            if updates := (*self._cut_short(page.position), *page.events):
                return updates
            self.position = page.position
            if now() >= give_up:
                return ()

    def _cut_short(self, reached: str) -> Iterator[history.Update]:
        run = reached.partition(":")[0]
        for update in self._unfinished:
            if not update.position.startswith(run):
                yield evolve(update, outcome="unknown", final=True, position=self.position)
