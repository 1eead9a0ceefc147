"""The blocking client for any Punchin engine."""

from typing import ClassVar, Self

from ...core.kernel.ports import Archive
from ..host.messages import DEADLINE_SECONDS
from .driver import Driver
from .events import AsyncEvents, Events
from .methods import Blocking
from .operations import Operations
from .protocol import ClientProtocol
from .requester import Requester
from .transports import Transport

TIMEOUT_SECONDS = 15.0


class Client(Operations, Blocking):
    """Safe to share between threads. Closing it cancels nothing.

    `archive` is the engine's journal, if this computer can read it, for when the engine cannot
    answer. `timeout` bounds the wait for a reply; `deadline` is how late a confirm may still run.
    """

    _operations_class: ClassVar[type[Operations]] = Operations

    def __init__(
        self,
        transport: Transport,
        *,
        archive: Archive | None = None,
        timeout: float = TIMEOUT_SECONDS,
        deadline: float = DEADLINE_SECONDS,
    ):
        self.transport = transport
        self.archive = archive
        self.timeout = timeout
        self.deadline = deadline
        self._protocol = ClientProtocol()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def simulated(self) -> bool:
        """Whether the latest reply came from a simulator."""
        return self._protocol.simulated

    @property
    def run(self) -> str:
        """The run that last answered, if any has. Each start of the script is a new one."""
        return self._protocol.run

    def close(self) -> None:
        self.transport.close()

    def events(self, after: str | None = None, *, idle: float | None = None) -> Events:
        """Every change to any command's receipt after a position, or from this call on.

        It carries on across the engine's restarts, and ends after `idle` seconds without news.
        If the engine's process quits, it raises `NotConnected`.
        """
        return Events(AsyncEvents(self._operations()._requester, after, idle))

    def _operations(self, driver: type[Driver] = Driver) -> Operations:
        return self._operations_class(Requester(self._protocol, driver(self)))
