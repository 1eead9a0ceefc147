"""Running confirmed commands. `Runner._commit` is the one order in which anything happens."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from attrs import define, field

from ..kernel.codec import facts_to_wire, to_wire
from ..kernel.composition import START, EngineEffect, Subcommand
from ..kernel.inputs import (
    Call,
    Cancel,
    Confirmed,
    Elapsed,
    Observed,
    Performed,
    Restarted,
    Started,
    Unload,
    Unreadable,
    input_name,
)
from ..kernel.machine import Adjustment, Decision, Effect
from ..kernel.ports import Clock
from ..kernel.records import CallBody, MarkBody, ReceiptBody
from ..kernel.refusals import DEADLINE_PASSED, ILLEGAL_INPUT, Outcome, Refusal, describe_error
from .commands import Command, CommandTable
from .index import CommandIndex
from .lull import Lull
from .planner import Planner, SubcommandRefused

TOO_LATE_TO_START = DEADLINE_PASSED("It could not start before its deadline.")
# A longer gap between two ticks is a stall, during which requests have queued up.
_STALL_SECONDS = 0.25


@define
class _Turn:
    """One input to one command: what its machine decided, and how the effects went."""

    command: Command
    input: object
    decision: Decision
    calls: list[Call] = field(factory=list)
    started: tuple[Started, ...] = ()

    @property
    def acts_first(self) -> bool:
        """A stop only ends what an earlier intent covers, so no disk may delay or prevent it."""
        return self.command.is_stop or self.decision.cleanup

    @property
    def starts_commands(self) -> bool:
        return any(effect.name == START for effect in self.decision.effects)

    def restarts_the_timer(self, phase: str) -> bool:
        """A row with a target enters it anew, even from itself. A time that is up starts again."""
        rows = self.command.workflow.machine.rows_for(phase, type(self.input))
        enters = any(row.target for row in rows if row.event == self.decision.event.name)
        return enters or isinstance(self.input, Elapsed)


class Runner:
    def __init__(
        self,
        table: CommandTable,
        planner: Planner,
        index: CommandIndex,
        clock: Clock,
        log: Callable[[str], None],
    ):
        self.writes = 0
        self._table, self._planner, self._index = table, planner, index
        self._clock, self._log = clock, log
        self._ticks = 0
        self.lull = Lull(table, clock)

    def start(self, *commands: Command, deadline: float = math.inf) -> None:
        """Raises `Refusal`, with nothing done, unless their intents are durable in time."""
        confirmed = Confirmed(self._clock.now())
        self._commit([self._decide(command, confirmed) for command in commands], deadline)
        for command in commands:
            if not command.workflow.reply_waits and not command.workflow.handle:
                self._advance(command)

    def recover(self, command: Command) -> None:
        seen = self._table.try_to_see(command, command.workflow.observe)
        self._commit([self._decide(command, Restarted(seen, self._clock.now()))])

    def tick(self) -> None:
        self._ticks += 1
        now = self._clock.now()
        commands = self._in_order()
        for command in commands:
            # A cancel that waited out the stall is served after this tick, and must come first.
            command.held_back = now - command.last_served > _STALL_SECONDS and not command.held_back
        for command in commands:
            if command.can_wait and self.lull.is_on():
                continue
            command.stall = max(command.stall, now - command.last_served)
            command.last_served = now
            self._advance(command)

    def unload(self) -> None:
        for command in self._in_order():
            with self._contained(command):
                self._unload(command)

    def _commit(self, decided: Sequence[_Turn | None], deadline: float = math.inf) -> None:
        """Take decisions through the journal and the world: journal, sync, perform, feed back."""
        turns = [turn for turn in decided if turn]
        # Those that start together start or not as one, so there a stop waits for the sync too.
        stops, others = (turns, []) if all(turn.acts_first for turn in turns) else ([], turns)
        starting = [turn for turn in turns if turn.command.proposal]

        for turn in stops:
            self._perform(turn, record_calls=False)
        for turn in turns:
            self._journal(turn)
        # The world cannot roll back. Had we acted first and crashed, nothing would show it.
        if starting and others:
            self._require_durable(deadline)
        for turn in starting:
            with self._contained(turn.command):
                self._admit(turn.command)
        for turn in others:
            if turn.command.id in self._table.active:
                with self._contained(turn.command):
                    self._perform(turn, record_calls=True)
        for turn in turns:
            with self._contained(turn.command):
                self._feed_back(turn)

    # The stages of a commit

    def _decide(self, command: Command, input: object) -> _Turn | None:
        if not command.takes(type(input)):
            return None
        decision = command.workflow.machine.decide(command.state, input)
        return decision and _Turn(command, input, decision)

    def _journal(self, turn: _Turn) -> None:
        command, event, record = turn.command, turn.decision.event, self._index.record
        machine, before = command.workflow.machine, command.state
        if proposal := command.proposal:
            record("intent", command.id, command.intent(proposal))
        command.state = machine.evolve(before, event)
        command.last_event = (self._clock.now(), self._ticks)
        if proposal or turn.restarts_the_timer(before.phase):
            command.phase_began = command.last_event[0]
        record("input", command.id, {"input": input_name(type(turn.input)), **to_wire(turn.input)})
        record("event", command.id, [event.name, facts_to_wire(machine.data, event.facts)])
        for effect, call in zip(turn.decision.effects, turn.calls, strict=False):
            self._record_call(command, effect, call)

    def _require_durable(self, deadline: float) -> None:
        blockers = [*self._index.sync()]
        if self._clock.now() > deadline:
            blockers.append(TOO_LATE_TO_START)
        if blockers:
            raise Refusal(*blockers)

    def _admit(self, command: Command) -> None:
        proposal, command.proposal = command.proposal, None
        command.last_served = self._clock.now()
        self._table.admit(command)
        for key, value in proposal.marks.items() if proposal else ():
            self._index.record("mark", command.id, MarkBody(key=key, value=to_wire(value)))

    def _perform(self, turn: _Turn, *, record_calls: bool) -> None:
        effects, fault = turn.decision.effects, self._index.journal.fault
        if fault and not turn.acts_first and not isinstance(turn.input, Confirmed):
            turn.calls = [Call(each.name, f"journal failed: {fault}", False) for each in effects]
            return
        for effect in effects:
            skipped = not (effect.always or all(call.returned for call in turn.calls))
            call = Call(effect.name, attempted=False) if skipped else self._call(turn, effect)
            turn.calls.append(call)
            if record_calls:
                self._record_call(turn.command, effect, call)

    def _feed_back(self, turn: _Turn) -> None:
        command = turn.command
        if command.id not in self._table.active:
            return
        performed = Performed(tuple(turn.calls), self._clock.now(), turn.started)
        if next_turn := self._decide(command, performed):
            self._commit([next_turn])
        else:
            self._report(command)

    def _report(self, command: Command) -> None:
        receipt = self._table.receipt(command)
        if command.ended or receipt != command.last_receipt:
            command.last_receipt = receipt
            self._publish(command, command.outcome, final=command.ended)

    def _publish(self, command: Command, outcome: Outcome, *, final: bool) -> None:
        receipt = ReceiptBody(
            tool=command.workflow.name, outcome=outcome, final=final, observed=command.last_receipt
        )
        if outcome == "refused":
            receipt["blockers"] = to_wire(tuple(command.workflow.refused(command.state)))
        self._index.record("receipt", command.id, receipt)
        if final:
            del self._table.active[command.id]

    # Effects

    def _call(self, turn: _Turn, effect: Effect) -> Call:
        for command in turn.command.lineage:
            command.stall, command.last_served = 0.0, self._clock.now()
        try:
            if isinstance(effect, EngineEffect):
                if turn.command.recovers and effect.name in ("start_commands", "send_input"):
                    raise ValueError("After a restart a command may only clean up.")
                getattr(self, f"_{effect.name}")(turn, **effect.arguments)
            else:
                self.writes += not isinstance(effect, Adjustment)
                self._table.context.world.perform(effect)
        except Exception as error:
            # The world may have acted before it raised. The engine refuses before it acts.
            declined = isinstance(effect, EngineEffect) and isinstance(error, Refusal)
            return Call(effect.name, describe_error(error), attempted=not declined)
        return Call(effect.name)

    def _record_call(self, command: Command, effect: Effect, call: Call) -> None:
        arguments = to_wire(effect.arguments)
        body = CallBody(
            name=call.name, error=call.error, attempted=call.attempted, arguments=arguments
        )
        self._index.record("call", command.id, body)

    def _start_commands(self, turn: _Turn, subcommands: Sequence[Subcommand]) -> None:
        # After a crash, its last receipt must not say that these never started.
        self._report(turn.command)
        try:
            children = self._planner.plan_subcommands(turn.command, subcommands)
        except SubcommandRefused as refused:
            blamed = {refused.index: refused.blockers}
            turn.started = tuple(Started(None, blamed.get(i, ())) for i in range(len(subcommands)))
            raise
        turn.command.has_children = True
        turn.started = tuple(Started(child.id) for child in children)
        try:
            with self._planner.closing_on_failure(*(child.id for child in children)):
                self.start(*children)
        except Refusal as refusal:
            turn.started = (Started(None, refusal.blockers),) * len(children)
            raise

    def _send_input(self, _: _Turn, command_id: str, input: object) -> None:
        command = self._table.active.get(command_id)
        taken = command and self._tell(command, input)
        if command and command.failed:
            raise RuntimeError(f"The code of {command.workflow.name} raised; see the log.")
        if not taken:
            raise Refusal(ILLEGAL_INPUT(f"{command_id} takes no {type(input).__name__} now."))

    def _cancel_command(self, _: _Turn, command_id: str, emergency: bool) -> None:
        if command := self._table.active.get(command_id):
            self._tell(command, Cancel(self._clock.now(), emergency))

    def _release_handle(self, _: _Turn, command_id: str) -> None:
        self._table.release(command_id)

    def _tell(self, command: Command, input: object) -> bool:
        turn = None
        with self._contained(command):
            self._commit([turn := self._decide(command, input)])
        if turn:
            self._advance(command)
        return turn is not None

    # Inputs

    def _in_order(self) -> list[Command]:
        """Handles first, since their stops are due at a set time; parents after their children."""
        return sorted(
            self._table.active.values(),
            key=lambda c: (1, -len(c.lineage)) if c.has_children else (0, not c.workflow.handle),
        )

    def _advance(self, command: Command) -> None:
        if command.id in self._table.active:
            with self._contained(command):
                turn = self._on_time(command) or self._on_sight(command)
                if turn and not (command.held_back and turn.starts_commands):
                    self._commit([turn])
                self.lull.expect(command)

    def _on_time(self, command: Command) -> _Turn | None:
        if not command.takes(Elapsed):
            return None
        now = self._clock.now()
        return self._decide(command, Elapsed(now - command.phase_began, now))

    def _on_sight(self, command: Command) -> _Turn | None:
        workflow = command.workflow
        if not (command.takes(Observed) or command.takes(Unreadable)):
            return None
        if workflow.glance and command.takes(Observed):
            glimpse = self._look(command, workflow.glance)
            if isinstance(glimpse, Observed) and not self._decide(command, glimpse):
                command.glimpsed, command.unreadable_since = glimpse.seen, None
                return None
        input = self._look(command, workflow.observe)
        if isinstance(input, Observed):
            command.seen = command.glimpsed = input.seen
            command.unreadable_since = None
        return self._decide(command, input)

    def _look(self, command: Command, how: Callable[..., object]) -> Observed[Any] | Unreadable:
        now = self._clock.now()
        try:
            seen = how(self._table.context, command.state)
        except Exception as error:
            since, tick = command.unreadable_since = command.unreadable_since or (now, self._ticks)
            return Unreadable(describe_error(error), now, now - since, self._ticks - tick)
        since, tick = command.last_event
        return Observed(seen, now, now - since, self._ticks - tick, command.stall)

    def _unload(self, command: Command) -> None:
        if command.id in self._table.active and command.takes(Unload):
            seen = self._table.try_to_see(command, command.workflow.observe)
            self._commit([self._decide(command, Unload(seen, self._clock.now()))])

    @contextmanager
    def _contained(self, command: Command) -> Iterator[None]:
        """If a command's own code raises, let it end what it began, and spare the others."""
        try:
            yield
        except Exception as error:
            with suppress(Exception):
                self._log(f"{command.workflow.name} {command.id} failed: {describe_error(error)}")
            if not command.failed:
                command.failed = True
                with suppress(Exception):
                    self._unload(command)
            if command.id in self._table.active:
                self._table.release(command.id)
                self._publish(command, "unknown", final=True)
