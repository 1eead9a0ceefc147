"""Any engine between two clients and a disk, on virtual time, with the steps that all share."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from random import Random
from typing import Any, Concatenate, Generic, Literal, ParamSpec, Self, TypeVar, cast

import msgpack
from attrs import define

from ...adapters.client.client import Client
from ...adapters.client.errors import CommandError, NotConnected, Partial, PunchinError
from ...adapters.client.plan import Plan
from ...adapters.host.host import Host
from ...adapters.host.rig import Rig
from ...core.version import PROTOCOL
from ...journal import JournalReader
from ..faults import Crash, DiskFault, FaultyStore, LossyTransport, PowerCut, WireFault
from ..loopback import Call, Inbox, Loopback, LoopbackTransport
from .auditor import Auditor
from .errors import Inapplicable

A = TypeVar("A", bound=Auditor)
B = TypeVar("B", bound="Bench[Any, Any]")
C = TypeVar("C", bound=Client)
P = ParamSpec("P")
R = TypeVar("R")

_CRAWL_SECONDS = 0.1
_TICKS_AT_FULL_PACE = 12
_MOST_REMEDIES = 12


def step(method: Callable[Concatenate[B, P], R]) -> Callable[Concatenate[B, P], R]:
    """Check the invariants after it."""

    @wraps(method)
    def checked(bench: B, /, *args: P.args, **kwargs: P.kwargs) -> R:
        result = method(bench, *args, **kwargs)
        bench.verify()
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
    def __init__(self, bench: "Bench[Any, Any]"):
        super().__init__()
        self._bench = bench

    def receive(self, wait: float = 0.0) -> tuple[Call, bytes] | None:
        received = None if self._bench.dying else super().receive(wait)
        if received:
            self._bench.ticks_since_request = 0
            self._bench.auditor.received(msgpack.unpackb(received[1]))
        return received

    def send(self, route: Call, reply: bytes) -> None:
        if not self._bench.dying:
            self._bench.auditor.replied(msgpack.unpackb(route.request), msgpack.unpackb(reply))
            self._bench.auditor.serving = None
            super().send(route, reply)


class Bench(ABC, Generic[A, C]):
    """A step raises `Violation` if an invariant breaks; a refusal is returned, not raised.

    Plans go by a label of your choice. As an argument, a label stands for the command's ID.
    Client 1 can read the journal's files, and client 0 cannot.
    """

    def __init__(self, auditor: A, store: FaultyStore, client: type[C]):
        self.auditor, self.store, self.clock = auditor, store, auditor.clock
        self.plans: dict[str, Plan[Any]] = {}
        self.writes = self.ticks_since_request = 0
        self.dying = False
        self.struck = Counter[str]()
        self._aimed: list[_Aimed] = []
        self._followed: dict[str, Any] = {}
        self._crash: tuple[str, int, str] | None = None
        self._aftermath: tuple[float, PowerCut | None] = (0.0, None)
        self._back_at: float | None = None
        self._loopback = Loopback(self.clock.now, self._tick_for_a_client)
        self._rig = Rig(store=store, listen=self._listen, clock=self.clock, ids=Random(0))
        self._rig.instance = "bench"
        self.wires = [LossyTransport(LoopbackTransport(self._loopback), self.crawl) for _ in "01"]
        self.clients = [client(self.wires[0]), client(self.wires[1], archive=JournalReader(store))]
        store.before.append(lambda io: self._crash_if_due("disk", io.number, "before"))
        store.after.append(lambda io: self._crash_if_due("disk", io.number, "after"))
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        try:
            if kind is None:
                self.settle()
        finally:
            self.close()

    @property
    @abstractmethod
    def host(self) -> Host | None: ...

    @property
    def faults(self) -> Counter[str]:
        """The faults that really struck."""
        return sum((wire.struck for wire in self.wires), self.struck + self.store.struck)

    def close(self) -> None:
        """Leave without settling."""

    @step
    def plan(self, label: str, tool: str, /, client: int = 0, **arguments: Any) -> Any:
        """The `Plan`, or the error that the client raised."""
        planning = partial(self.clients[client].plan, tool, **self._with_ids(arguments))
        if isinstance(plan := _outcome_of(planning), Plan):
            self.plans[label] = plan
        return plan

    @step
    def confirm(self, label: str, /, client: int = 0, **altered: Any) -> Any:
        """The reply, or the error that the client raised. Any client may confirm, and again."""
        plan = self._plan(label)
        case = self.auditor.cases[plan.command_id]
        confirms, confirmation = case.confirms, plan.confirmation | altered
        result = _outcome_of(lambda: self.clients[client].call(plan.tool, confirmation))
        if isinstance(result, NotConnected):
            sent = "The client said that nothing was sent, yet the confirm arrived."
            self.auditor.require(case.confirms == confirms, "honest_receipts", sent)
        elif isinstance(result, CommandError):
            if result.command_id == case.id:
                self.auditor.told(case, result.outcome)
        else:
            outcome = "partial" if isinstance(result, Partial) else result["outcome"]
            self.auditor.told(case, outcome)
        return result

    @step
    def send(self, label: str) -> None:
        """Queue a confirm with no deadline of its own, and do not wait for the reply."""
        plan, inbox = self._plan(label), self._loopback.inbox
        request = {"protocol": PROTOCOL, "tool": plan.tool, "arguments": plan.confirmation}
        if inbox:
            inbox.calls.append(Call(msgpack.packb(request) or b""))

    def run(self, label: str, tool: str, /, client: int = 0, **arguments: Any) -> Any:
        """Plan, and confirm unless that was refused."""
        plan = self.plan(label, tool, client=client, **arguments)
        return self.confirm(label, client=client) if isinstance(plan, Plan) else plan

    def prepare(self, label: str, tool: str, /, client: int = 0, **arguments: Any) -> Any:
        """Plan, following the refusals' remedies for as long as they lead somewhere."""
        plan = self.plan(label, tool, client=client, **arguments)
        writers = [each.name for each in self.auditor.catalogue if each.writes]
        for _ in range(_MOST_REMEDIES):
            remedy = plan.blockers[0].next_call if isinstance(plan, CommandError) else None
            if not (remedy and remedy.tool in writers):
                break
            if not isinstance(self.run("remedy", remedy.tool, client, **remedy.arguments), dict):
                break
            plan = self.plan(label, tool, client=client, **arguments)
        return plan

    @step
    def call(self, tool: str, /, client: int = 0, **arguments: Any) -> Any:
        """Call a tool that needs no plan."""
        return _outcome_of(partial(self.clients[client].call, tool, self._with_ids(arguments)))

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
            self._pass(min(left, _CRAWL_SECONDS))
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

    def lose(self, *faults: WireFault | None, client: int = 0) -> None:
        """Give a client's coming messages these faults, one each."""
        self.wires[client].fail(*faults)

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
        self._aftermath = (down, power)

    @step
    def kill(self, *, down: float = 0.0, power: PowerCut | None = None) -> None:
        """End the engine with no last word, and start it again `down` seconds later."""
        self._aftermath, self.dying = (down, power), True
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

    def heal(self) -> None:
        """End every fault, and drop the steps that were put off."""
        self._crash = None
        self._aimed.clear()
        for part in (self.store, *self.wires):
            part.heal()

    @step
    def settle(self) -> None:
        """Heal, and require that everything ends. Leaving a `with` block does this."""
        self.heal()
        while self.host is None:
            self.crawl(1)
        for wire in self.wires:
            wire.flush()
        self._wind_down()
        running = self.host.engine.runner.running.values()
        stuck = [f"{each.workflow.name} is still {each.state.phase}" for each in running]
        self.auditor.require(not stuck, "settles", f"With every fault gone, {', '.join(stuck)}.")
        self.auditor.require(self.host.journal.sync(), "settles", "The journal does not recover.")
        self.auditor.reread_journal()

    def verify(self) -> None:
        auditor, host = self.auditor, self.host
        if host and not host.journal.fault:
            self._followed |= host.engine.runner.running
            for command in self._followed.values():
                auditor.compare_with_replay(command.id, command.state)
            self._followed.clear()
        if auditor.violation:
            raise auditor.violation

    def _wait_until_idle(self, seconds: float) -> None:
        end = self.clock.now() + seconds
        self._tick()
        while self.host and self.host.engine.runner.running and self.clock.now() < end:
            self.crawl(_CRAWL_SECONDS)

    def _around_write(self, when: Literal["before", "after"]) -> None:
        self._crash_if_due("write", self.writes + (when == "before"), when)
        if when == "before" and self.host:
            self.writes += 1
            self._followed |= self.host.engine.runner.running

    def _crash_if_due(self, *moment: object) -> None:
        if self.dying or moment == self._crash:
            self.dying, self._crash = True, None
            raise Crash

    def _tick_for_a_client(self) -> None:
        """A long wait for a reply goes by at a crawl, since quiet ticks cost most of the time."""
        self.ticks_since_request += 1
        if self.ticks_since_request > _TICKS_AT_FULL_PACE:
            self._pass(_CRAWL_SECONDS)
        self._tick()

    def _tick(self) -> None:
        self._guarded(self._run_tick)
        self.auditor.serving = None
        self._recover()
        if self.auditor.violation:
            raise self.auditor.violation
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
            (down, power), self.dying = self._aftermath, False
            self.struck["crash"] += 1
            self._drop()
            self._run_ended()
            if self._loopback.inbox:
                self._loopback.inbox.close()
            if power:
                self.store.cut_power(power)
            self._back_at = self.clock.now() + down
        if self._back_at is not None and self.clock.now() >= self._back_at:
            self._back_at = None
            self._guarded(self._start)
            self._recover()

    def _run_ended(self) -> None:
        self.auditor.run_ended()
        self._followed.clear()

    def _listen(self, _: object) -> Inbox:
        self._loopback.inbox = _TappedInbox(self)
        return self._loopback.inbox

    def _plan(self, label: str) -> Plan[Any]:
        if label not in self.plans:
            raise Inapplicable(f"No plan was made under the label {label!r}.")
        return self.plans[label]

    def _with_ids(self, arguments: dict[str, Any]) -> dict[str, Any]:
        ids = {label: plan.command_id for label, plan in self.plans.items()}
        return {k: ids.get(v, v) if isinstance(v, str) else v for k, v in arguments.items()}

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

    @abstractmethod
    def _wind_down(self) -> None:
        """End whatever is under way, by waiting and through the catalogue's own tools."""


def _outcome_of(request: Callable[[], Any]) -> Any:
    try:
        return request()
    except PunchinError as error:
        return error
