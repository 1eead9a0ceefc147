"""Any engine between two clients and a disk, on virtual time, with the steps that all share."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, Self, TypeVar

import msgpack

from ....adapters.client.client import Client
from ....adapters.client.errors import CommandError, NotConnected, Partial, PunchinError
from ....adapters.client.plan import Plan
from ....core import GET_COMMAND_RECEIPT
from ....core.version import PROTOCOL
from ....journal import JournalReader
from ...faults import FaultyStore, LossyTransport, WireFault
from ...loopback import Call, LoopbackTransport
from ..errors import Inapplicable, Violation
from ..oracle.engine import EngineOracle
from .virtual_host import CRAWL_SECONDS, VirtualHost, step

A = TypeVar("A", bound=EngineOracle)
C = TypeVar("C", bound=Client)

_MOST_REMEDIES = 12


class Harness(VirtualHost[A], Generic[A, C]):
    """A step raises `Violation` if an invariant breaks; a refusal is returned, not raised.

    Plans go by a label of your choice. In an argument such as `takeId`, a label stands for the
    command's ID. Client 1 can read the journal's files, and client 0 cannot.
    """

    def __init__(self, oracle: A, store: FaultyStore, client: type[C]):
        oracle.run = lambda: self.host and self.host.info.run
        super().__init__(oracle, store)
        self.plans: dict[str, Plan[Any]] = {}
        self.wires = [LossyTransport(LoopbackTransport(self._loopback), self.crawl) for _ in "01"]
        self.clients = [client(self.wires[0]), client(self.wires[1], archive=JournalReader(store))]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        try:
            if kind is None:
                self.settle()
        finally:
            self.close()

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
        command = self.oracle.commands[plan.command_id]
        confirms, confirmation = command.confirms, plan.confirmation | altered
        result = _outcome_of(lambda: self.clients[client].call(plan.tool, confirmation))
        if isinstance(result, NotConnected):
            sent = "The client said that nothing was sent, yet the confirm arrived."
            self.oracle.require(command.confirms == confirms, "honest_receipts", sent)
        elif isinstance(result, CommandError):
            if result.command_id == command.id:
                self.oracle.told(command, result.outcome)
        else:
            outcome = "partial" if isinstance(result, Partial) else result["outcome"]
            self.oracle.told(command, outcome)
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
        writers = [each.name for each in self.oracle.catalogue if each.writes]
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

    def lose(self, *faults: WireFault | None, client: int = 0) -> None:
        """Give a client's coming messages these faults, one each."""
        self.wires[client].fail(*faults)

    def heal(self) -> None:
        super().heal()
        for wire in self.wires:
            wire.heal()

    @step
    def settle(self) -> None:
        """Heal, and require that everything ends. Leaving a `with` block does this."""
        self.heal()
        while self.host is None:
            if self._back_at is None:
                raise Violation("settles", "The engine has not started again.")
            self.crawl(1)
        for wire in self.wires:
            wire.flush()
        self._wind_down()
        if GET_COMMAND_RECEIPT.name in self.oracle.catalogue:
            for command in self.oracle.cut_short:
                self.call(GET_COMMAND_RECEIPT.name, commandId=command.id)
        running = self.host.engine.commands.active.values()
        stuck = [f"{each.workflow.name} is still {each.state.phase}" for each in running]
        self.oracle.require(not stuck, "settles", f"With every fault gone, {', '.join(stuck)}.")
        self.oracle.require(self.host.journal.sync(), "settles", "The journal does not recover.")
        self.oracle.reread_journal()

    def _wait_until_idle(self, seconds: float) -> None:
        end = self.clock.now() + seconds
        self._tick()
        while self.host and self.host.engine.commands.active and self.clock.now() < end:
            self.crawl(CRAWL_SECONDS)

    def _plan(self, label: str) -> Plan[Any]:
        if label not in self.plans:
            raise Inapplicable(f"No plan was made under the label {label!r}.")
        return self.plans[label]

    def _with_ids(self, arguments: dict[str, Any]) -> dict[str, Any]:
        ids = {label: plan.command_id for label, plan in self.plans.items()}
        return {
            name: ids.get(value, value) if name.endswith("Id") and isinstance(value, str) else value
            for name, value in arguments.items()
        }

    @abstractmethod
    def _wind_down(self) -> None:
        """End whatever is under way, by waiting and through the catalogue's own tools."""


def _outcome_of(request: Callable[[], Any]) -> Any:
    try:
        return request()
    except PunchinError as error:
        return error
