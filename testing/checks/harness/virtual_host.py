"""An engine's process on virtual time: its ticks, its disk, its deaths and its restarts."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from random import Random
from typing import Any, Concatenate, Generic, Literal, ParamSpec, Self, TypeVar, cast

import msgpack
from attrs import define

from ....adapters.host.host import Host
from ....adapters.host.resources import HostResources
from ...faults import DISK_FAULTS, WIRE_FAULTS, Crash, DiskFault, FaultyStore, PowerCut
from ...loopback import Call, Inbox, Loopback
from ..errors import Inapplicable
from ..oracle.engine import EngineOracle

A = TypeVar("A", bound=EngineOracle)
B = TypeVar("B", bound="VirtualHost[Any]")
P = ParamSpec("P")
R = TypeVar("R")

CALL_FAULTS = {"before": "raise_before", "after": "raise_after", "ignored": "ignored_write"}
FAULTS = (
    *(*WIRE_FAULTS, *DISK_FAULTS, *CALL_FAULTS.values()),
    *("crash", "power_cut", "reload", "stall", "wall_clock"),
)

EPOCH = 1_700_000_000.0
CRAWL_SECONDS = 0.1
_TICKS_AT_FULL_PACE = 12


def step(method: Callable[Concatenate[B, P], R]) -> Callable[Concatenate[B, P], R]:
    """Check the invariants after it."""

    @wraps(method)
    def checked(virtual_host: B, /, *args: P.args, **kwargs: P.kwargs) -> R:
        # A client's call in another thread ticks the host too, and may outlive its task.
        with virtual_host._loopback.lock:
            result = method(virtual_host, *args, **kwargs)
            virtual_host.verify()
        return result

    return checked


class Relay:
    """Hands each method call to `receive(name, args, kwargs)`."""

    def __init__(self, receive: Callable[[str, tuple[Any, ...], dict[str, Any]], Any]):
        self._receive = receive

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return lambda *args, **kwargs: self._receive(name, args, kwargs)


@define(eq=False)
class _Aimed:
    after_write: int
    ticks: int
    act: Callable[[], object]


class _TappedInbox(Inbox):
    def __init__(self, virtual_host: "VirtualHost[Any]"):
        super().__init__()
        self._virtual_host = virtual_host

    def receive(self, wait: float = 0.0) -> tuple[Call, bytes] | None:
        received = None if self._virtual_host.dying else super().receive(wait)
        if received:
            self._virtual_host.ticks_since_request = 0
            self._virtual_host.oracle.received(msgpack.unpackb(received[1]))
        return received

    def send(self, route: Call, reply: bytes) -> None:
        if not self._virtual_host.dying:
            self._virtual_host.oracle.replied(
                msgpack.unpackb(route.request), msgpack.unpackb(reply)
            )
            self._virtual_host.oracle.serving = None
            super().send(route, reply)


class VirtualHost(ABC, Generic[A]):
    """`writes` counts the calls made on the world, and `struck` the faults that really happened."""

    def __init__(self, oracle: A, store: FaultyStore):
        self.oracle, self.store, self.clock = oracle, store, oracle.clock
        self.writes = self.ticks_since_request = 0
        self.dying = False
        self.struck = Counter[str]()
        self._aimed: list[_Aimed] = []
        self._followed: dict[str, Any] = {}
        self._crash: tuple[str, int, str] | None = None
        self._down = 0.0
        self._power: PowerCut | None = None
        self._back_at: float | None = None
        self._loopback = Loopback(self.clock.now, self._tick_for_a_client)
        self._rig = HostResources(store=store, listen=self._listen, clock=self.clock, ids=Random(0))
        self._rig.instance = "check"
        store.before.append(lambda io: self._crash_if_due("disk", io.number, "before"))
        store.after.append(lambda io: self._crash_if_due("disk", io.number, "after"))
        self._start()

    def heal(self) -> None:
        """End every fault, and drop the steps that were put off."""
        self._crash = None
        self._aimed.clear()
        self.store.heal()

    @property
    @abstractmethod
    def host(self) -> Host | None: ...

    @step
    def wait(self, seconds: float) -> None:
        end = self.clock.now() + seconds
        while self.clock.now() < end:
            self._tick()

    @step
    def crawl(self, seconds: float) -> None:
        """Let time pass with ten ticks a second, as on an overloaded computer."""
        end = self.clock.now() + seconds
        while (left := end - self.clock.now()) > 0:
            self._pass(min(left, CRAWL_SECONDS))
            self._tick()

    @step
    def stall(self, seconds: float) -> None:
        """Let time pass with no ticks, as under an open menu."""
        self.struck["stall"] += 1
        self._pass(seconds)

    def when(self, *, writes: int = 0, ticks: int = 0) -> Self:
        """Put off one step until `writes` more writes have been made, and `ticks` more ticks."""

        def aim(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
            act = partial(getattr(self, name), *args, **kwargs)
            self._aimed.append(_Aimed(self.writes + writes, ticks, act))

        return cast(Self, Relay(aim))

    def break_disk(self, fault: DiskFault, *, at: int = 1, once: bool = False) -> None:
        self.store.fail(fault, at=at, once=once)

    def crash(
        self,
        when: Literal["before", "after"],
        what: Literal["disk", "write"],
        *,
        at: int = 1,
        down: float = 0.0,
        power: PowerCut | None = None,
    ) -> None:
        """Die, as in `kill`, around the `at`th coming disk I/O or write to the world."""
        self._crash = (what, at + (self.store.count if what == "disk" else self.writes), when)
        self._down, self._power = down, power

    @step
    def kill(self, *, down: float = 0.0, power: PowerCut | None = None) -> None:
        """End the engine with no last word, and start it again `down` seconds later."""
        self._down, self._power, self.dying = down, power, True
        self._recover()

    @step
    def reload(self) -> None:
        """End the engine in good order, and start it again."""
        if self.host:
            self.struck["reload"] += 1
            self._guarded(self._unload)
            self._run_ended()
            self._back_at = self.clock.now()
            self._recover()

    def shift_wall_clock(self, seconds: float) -> None:
        self.struck["wall_clock"] += 1
        cast(Any, self.clock).epoch_at_zero += seconds

    def verify(self) -> None:
        oracle, host = self.oracle, self.host
        if host and not host.journal.fault:
            self._followed |= host.engine.commands.active
            for command in self._followed.values():
                oracle.compare_with_replay(command.id, command.state)
            self._followed.clear()
        if oracle.violation:
            raise oracle.violation

    def _around_write(self, when: Literal["before", "after"]) -> None:
        self._crash_if_due("write", self.writes + (when == "before"), when)
        if when == "before" and self.host:
            self.writes += 1
            self._followed |= self.host.engine.commands.active

    def _crash_if_due(self, *moment: object) -> None:
        if self.dying or moment == self._crash:
            self.dying, self._crash = True, None
            raise Crash

    def _tick_for_a_client(self) -> None:
        """A long wait for a reply goes by at a crawl, since quiet ticks cost most of the time."""
        self.ticks_since_request += 1
        if self.ticks_since_request > _TICKS_AT_FULL_PACE:
            self._pass(CRAWL_SECONDS)
        self._tick()

    def _tick(self) -> None:
        self._guarded(self._run_tick)
        self.oracle.serving = None
        self._recover()
        if self.oracle.violation:
            raise self.oracle.violation
        for aimed in [each for each in self._aimed if self.writes >= each.after_write]:
            aimed.ticks -= 1
            if aimed.ticks <= 0 and aimed in self._aimed:
                self._aimed.remove(aimed)
                with suppress(Inapplicable):
                    aimed.act()

    def _guarded(self, work: Callable[[], None]) -> None:
        with suppress(Crash):
            work()

    def _recover(self) -> None:
        if self.dying:
            self.dying = False
            self.struck["crash"] += 1
            self._drop()
            self._run_ended()
            if self._loopback.inbox:
                self._loopback.inbox.close()
            if self._power:
                self.store.cut_power(self._power)
            self._back_at = self.clock.now() + self._down
        if self._back_at is not None and self.clock.now() >= self._back_at:
            self._back_at = None
            self._guarded(self._start)
            self._recover()

    def _run_ended(self) -> None:
        self.oracle.run_ended()
        self._followed.clear()

    def _listen(self, _: object) -> Inbox:
        self._loopback.inbox = _TappedInbox(self)
        return self._loopback.inbox

    @abstractmethod
    def _start(self) -> None: ...

    @abstractmethod
    def _unload(self) -> None: ...

    @abstractmethod
    def _drop(self) -> None: ...

    @abstractmethod
    def _run_tick(self) -> None: ...

    @abstractmethod
    def _pass(self, seconds: float) -> None: ...
