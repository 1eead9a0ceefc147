"""Running confirmed commands: observe, decide, journal, perform, and feed the result back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Generic, TypeVar

from attrs import define, frozen

from .codec import facts_to_wire, to_wire
from .inputs import INPUT_NAMES, Call, Cancel, Confirmed, Observed, Performed, Unload, Unreadable
from .ledger import Ledger
from .machine import Decision, Effect, State
from .ports import Clock, World
from .proposals import Claims, Proposal
from .refusals import (
    COMMAND_IN_FLIGHT,
    DEADLINE_PASSED,
    JOURNAL_UNAVAILABLE,
    Blocker,
    Outcome,
    Refusal,
    describe,
)
from .tools import Snapshot, Workflow

W = TypeVar("W", bound=World)

_CANCEL = "cancel_handle"


def cancel_handle(handle: str) -> Effect:
    """The effect by which one command cancels another. It never reaches the world."""
    return Effect(_CANCEL, {"handle": handle}, always=True)


@frozen
class Context(Generic[W]):
    """What a tool may read: the world, the record so far, and the commands under way."""

    world: W
    ledger: Ledger
    runner: "Runner"


@define(eq=False)
class Command:
    id: str
    workflow: Workflow[Any, Any, Any]
    state: State[Any]
    claims: Claims
    is_cancel: bool = False
    seen: Any = None
    last_event: tuple[float, int] = (0.0, 0)
    unreadable_since: tuple[float, int] | None = None
    last_receipt: Any = None

    @property
    def ended(self) -> bool:
        return self.state.phase in self.workflow.machine.ended

    @property
    def outcome(self) -> Outcome:
        return self.workflow.outcome(self.state)

    @property
    def ended_cleanly(self) -> bool:
        return self.ended and self.state.phase not in self.workflow.attention


class Runner:
    def __init__(self, world: World, ledger: Ledger, clock: Clock, log: Callable[[str], None]):
        self.context = Context(world, ledger, self)
        self.running: dict[str, Command] = {}
        self.handles: dict[str, Command] = {}
        self.writes = 0
        self._ledger = ledger
        self._clock = clock
        self._log = log
        self._ticks = 0

    def conflicts(self, workflow: Workflow[Any, Any, Any], claims: Claims) -> Iterator[Blocker]:
        """What keeps a new command from starting beside those under way."""
        rivals = [other for other in self.running.values() if claims.waits_for(other.claims)]
        for rival in rivals:
            if rival.workflow.handle:
                yield rival.workflow.handle.busy(self.snapshot(rival))
            else:
                found = f"An earlier {rival.workflow.name} has not been read back yet."
                yield COMMAND_IN_FLIGHT(found, commandId=rival.id)
        if rules := workflow.handle:
            kept = self.handles_of(workflow.name)
            running = [each for each in kept if not each.ended and each not in rivals]
            if len(running) >= rules.most_running:
                yield rules.full(f"{len(running)} {rules.noun}s are under way, which is the limit.")
            elif len(kept) >= rules.most_retained and not any(c.ended_cleanly for c in kept):
                yield rules.full(f"All {len(kept)} {rules.noun} handles still need attention.")

    def sync_journal(self) -> Iterator[Blocker]:
        if not self._ledger.journal.sync():
            yield JOURNAL_UNAVAILABLE(f"The journal failed: {self._ledger.journal.fault}")

    def lateness(self, deadline: float) -> Iterator[Blocker]:
        if self._clock.now() > deadline:
            yield DEADLINE_PASSED("It could not start before its deadline.")

    def handles_of(self, tool: str) -> list[Command]:
        return [command for command in self.handles.values() if command.workflow.name == tool]

    def start(
        self,
        command_id: str,
        workflow: Workflow[Any, Any, Any],
        proposal: Proposal[Any],
        claims: Claims,
        *,
        is_cancel: bool,
        deadline: float,
    ) -> None:
        """Record the intent, then act on it. Refuses unless the intent is durable in time."""
        state = workflow.machine.start(proposal.data)
        command = Command(command_id, workflow, state, claims, is_cancel)
        confirmed = Confirmed(self._clock.now())
        decision = workflow.machine.decide(command.state, confirmed)
        assert decision, "a workflow has an unguarded row for Confirmed"
        # A cancel acts first: it starts nothing, and a slow or broken disk must not delay it.
        calls = self._perform(command, decision, journaled=False) if is_cancel else None
        intent = {"tool": workflow.name, "targets": proposal.targets, "data": proposal.data}
        self._ledger.record("intent", command_id, to_wire(intent))
        self._apply(command, confirmed, decision, calls)
        # The world cannot roll back. Had we acted first and crashed, nothing would show it.
        if not is_cancel and (blockers := [*self.sync_journal(), *self.lateness(deadline)]):
            raise Refusal(*blockers)
        self._admit(command)
        with self._contained(command):
            for key, value in proposal.marks.items():
                self._ledger.record("mark", command_id, {"key": key, "value": to_wire(value)})
            self._feed(command, self._result(command, decision, calls))
            if workflow.replies_at_once:
                self._advance(command)

    def tick(self) -> None:
        self._ticks += 1
        # Handles go first: their stops and releases are due at a set time.
        for command in sorted(self.running.values(), key=lambda each: not each.workflow.handle):
            with self._contained(command):
                self._advance(command)

    def cancel(self, command_id: str) -> None:
        if command := self.running.get(command_id):
            with self._contained(command):
                self._feed(command, Cancel(self._clock.now()))
                self._advance(command)

    def unload(self) -> None:
        for command in list(self.running.values()):
            with self._contained(command):
                self._unload(command)

    def snapshot(self, command: Command) -> Snapshot[Any, Any]:
        workflow, state = command.workflow, command.state
        seen = command.seen
        if not workflow.reply_waits:
            seen = self._try_to_see(command, workflow.glance or workflow.observe)
        return Snapshot(
            command.id, state.phase, state.data, command.outcome, seen, self._clock.now()
        )

    def receipt(self, command: Command) -> Any:
        receipt = to_wire(command.workflow.report(self.snapshot(command)))
        if not (rules := command.workflow.handle):
            return receipt
        standing = {"status": command.state.phase, "outcome": command.outcome}
        return {f"{rules.noun}Id": command.id, **standing, **receipt}

    @contextmanager
    def _contained(self, command: Command) -> Iterator[None]:
        """If a command's own code raises, let it end what it began, and spare the others."""
        try:
            yield
        except Exception as error:
            with suppress(Exception):
                self._unload(command)
            with suppress(Exception):
                self._log(f"{command.workflow.name} {command.id} failed: {describe(error)}")
            if command.id in self.running:
                self.handles.pop(command.id, None)
                self._publish(command, "unknown", final=True)

    def _admit(self, command: Command) -> None:
        self.running[command.id] = command
        if rules := command.workflow.handle:
            kept = self.handles_of(command.workflow.name)
            if len(kept) >= rules.most_retained:
                del self.handles[next(each.id for each in kept if each.ended_cleanly)]
            self.handles[command.id] = command

    def _advance(self, command: Command) -> None:
        workflow = command.workflow
        if command.id not in self.running:
            return
        if workflow.glance and workflow.machine.accepts(command.state.phase, Observed):
            glimpse = self._look(command, workflow.glance)
            if isinstance(glimpse, Observed) and not workflow.machine.decide(
                command.state, glimpse
            ):
                command.unreadable_since = None
                return
        input = self._look(command, workflow.observe)
        if isinstance(input, Observed):
            command.seen, command.unreadable_since = input.seen, None
        listens = workflow.machine.accepts(command.state.phase, type(input))
        if listens and (decision := workflow.machine.decide(command.state, input)):
            self._feed(command, self._step(command, input, decision))

    def _look(self, command: Command, how: Callable[..., object]) -> Observed[Any] | Unreadable:
        now = self._clock.now()
        try:
            seen = how(self.context, command.state)
        except Exception as error:
            since, tick = command.unreadable_since = command.unreadable_since or (now, self._ticks)
            return Unreadable(describe(error), now, now - since, self._ticks - tick)
        since, tick = command.last_event
        return Observed(seen, now, now - since, self._ticks - tick)

    def _try_to_see(self, command: Command, how: Callable[..., object]) -> Any:
        with suppress(Exception):
            return how(self.context, command.state)

    def _unload(self, command: Command) -> None:
        if command.workflow.machine.accepts(command.state.phase, Unload):
            seen = self._try_to_see(command, command.workflow.observe)
            self._feed(command, Unload(seen, self._clock.now()))

    def _feed(self, command: Command, input: object | None) -> None:
        """Step until the machine waits, then publish the receipt if it has changed."""
        while input and (decision := command.workflow.machine.decide(command.state, input)):
            input = self._step(command, input, decision)
        observed = self.receipt(command)
        if command.ended or observed != command.last_receipt:
            command.last_receipt = observed
            self._publish(command, command.outcome, final=command.ended)

    def _publish(self, command: Command, outcome: Outcome, *, final: bool) -> None:
        receipt = {"outcome": outcome, "final": final, "observed": command.last_receipt}
        self._ledger.record("receipt", command.id, {"tool": command.workflow.name, **receipt})
        if final:
            del self.running[command.id]

    def _step(self, command: Command, input: object, decision: Decision) -> Performed | None:
        acts_first = decision.cleanup or (command.is_cancel and decision.effects)
        calls = self._perform(command, decision, journaled=False) if acts_first else None
        self._apply(command, input, decision, calls)
        if decision.effects and calls is None and (fault := self._ledger.journal.fault):
            unsent = (
                Call(each.name, f"journal failed: {fault}", False) for each in decision.effects
            )
            calls = Performed(tuple(unsent), self._clock.now())
        return self._result(command, decision, calls)

    def _apply(
        self, command: Command, input: object, decision: Decision, calls: Performed | None
    ) -> None:
        machine, event, record = command.workflow.machine, decision.event, self._ledger.record
        command.state = machine.evolve(command.state, event)
        command.last_event = (self._clock.now(), self._ticks)
        record("input", command.id, {"input": INPUT_NAMES[type(input)], **to_wire(input)})
        record("event", command.id, [event.name, facts_to_wire(machine.data, event.facts)])
        for effect, call in zip(decision.effects, calls.calls if calls else (), strict=False):
            self._record_call(command, effect, call)

    def _result(
        self, command: Command, decision: Decision, calls: Performed | None
    ) -> Performed | None:
        if not command.workflow.machine.accepts(command.state.phase, Performed):
            return None
        return calls or self._perform(command, decision, journaled=True)

    def _perform(self, command: Command, decision: Decision, *, journaled: bool) -> Performed:
        calls: list[Call] = []
        failed = False
        for effect in decision.effects:
            skipped = failed and not effect.always
            call = Call(effect.name, attempted=False) if skipped else self._call(command, effect)
            failed = failed or not call.returned
            calls.append(call)
            if journaled:
                self._record_call(command, effect, call)
        return Performed(tuple(calls), self._clock.now())

    def _call(self, command: Command, effect: Effect) -> Call:
        try:
            if effect.name == _CANCEL:
                self.cancel(effect.arguments["handle"])
            elif command.workflow.perform:
                command.workflow.perform(self.context, effect)
            else:
                self.writes += 1
                self.context.world.perform(effect)
        except Exception as error:
            return Call(effect.name, describe(error))
        return Call(effect.name)

    def _record_call(self, command: Command, effect: Effect, call: Call) -> None:
        body = {**to_wire(call), "arguments": to_wire(effect.arguments)}
        self._ledger.record("call", command.id, body)
