"""The invariants of any engine, judged from outside it: by its wire, its disk and its writes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import msgpack
from attrs import define, field, fields

from ....core import Catalogue, State, Workflow
from ....core.kernel.codec import to_wire
from ....core.kernel.hints import HINTS, typed_digest
from ....core.kernel.inputs import input_name
from ....core.kernel.ports import Clock, Record
from ....core.kernel.replay import apply_record, disagreements
from ....journal import FileName, frames
from ...faults import FaultyStore, Io
from ..errors import Invariant, Violation

Message = dict[str, Any]

_PLAN_SECONDS = 60.0
_NEVER_RAN = {"refused", "not_executed"}
_RAN = {"pending", "applied", "partial"}


@define(eq=False)
class Command:
    """One command. `arguments` are those of its plan, and `told` the outcomes given for it."""

    id: str
    tool: str = ""
    arguments: Message = field(factory=dict)
    typed: str | None = None
    plan_hash: str = ""
    planned_at: float = 0.0
    confirms: int = 0
    deadline: float | None = None
    writes: list[Any] = field(factory=list)
    told: set[str] = field(factory=set)
    answered: bool = False
    records: list[Record] = field(factory=list)
    state: State[Any] | None = None
    last_input: str = ""


def row_names(catalogue: Catalogue) -> Iterator[str]:
    """The name under which each row of each table is counted."""
    for machine in dict.fromkeys(each.machine for each in catalogue.workflows.values()):
        yield from (f"{machine.name}: {r.event} on {input_name(r.input)}" for r in machine.rows)


class EngineOracle:
    """It is called from inside the engine, which would contain an exception, so it only notes.

    `open` holds the commands whose intent is synced and which have not ended: no other may write.
    """

    def __init__(self, catalogue: Catalogue, clock: Clock, store: FaultyStore):
        self.catalogue, self.clock = catalogue, clock
        self.commands: dict[str, Command] = {}
        self.open: dict[str, Command] = {}
        self.cut_short: list[Command] = []
        self.serving: Command | None = None
        self.violation: Violation | None = None
        self.rows, self.codes = Counter[str](), Counter[str]()
        self.last_sequence = defaultdict[str, int](int)
        self._store = store
        self._unsynced = defaultdict[FileName, list[Record]](list)
        self._synced: set[tuple[str, int]] = set()
        self._clean_ups = defaultdict[str, list[Record]](list)
        # Which run is being served, if any.
        self.run: Callable[[], str | None] = lambda: None
        store.after.append(self._on_disk)

    def require(self, holds: object, invariant: Invariant, otherwise: str) -> None:
        if not holds and self.violation is None:
            self.violation = Violation(invariant, otherwise)

    def require_users(self, invariant: Callable[..., object], *seen: object) -> None:
        """None passes, since a function that only asserts returns it. Any other falsehood fails."""
        name = getattr(invariant, "__name__", "An invariant")
        try:
            result = invariant(*seen)
        except AssertionError as error:
            self.require(False, "your_invariant", f"{name} failed. {error}")
        else:
            if result is not None and not result:
                self.require(False, "your_invariant", f"{name} returned {result!r}.")

    def received(self, request: Message) -> None:
        arguments = request["arguments"]
        command = self.serving = self.commands.get(arguments.get("confirmationToken", ""))
        if command and arguments.get("dryRun") is False:
            sent = (request["tool"], arguments.get("planHash"))
            as_typed = command.typed == typed_digest(request["tool"], arguments)
            same = as_typed or _own(arguments) == command.arguments
            if same and sent == (command.tool, command.plan_hash):
                command.confirms += 1
                if command.confirms == 1:
                    command.deadline = request.get("deadline")

    def replied(self, request: Message, reply: Message) -> None:
        body = reply.get("error") or reply["result"]
        for blocker in body.get("blockers") or ():
            self.codes[blocker["code"]] += 1
            self.require(blocker["code"] != "internal_error", "no_internal_error", str(blocker))
        if confirmation := body.get("confirmation"):
            command = self._command(confirmation["token"])
            command.tool, command.arguments = request["tool"], _own(request["arguments"])
            command.typed = request["arguments"].get(HINTS, {}).get("typed")
            command.plan_hash, command.planned_at = confirmation["planHash"], self.clock.now()
            self.planned(command, body)
        elif (command := self.commands.get(body.get("commandId") or "")) and "outcome" in body:
            self.told(command, body["outcome"])
            if body.get("dryRun") is False and not body["replayed"]:
                self.require(
                    not command.answered, "at_most_once", f"{command.tool} ran a second time."
                )
                command.answered = True

    def told(self, command: Command, outcome: str) -> None:
        """Someone was given this outcome, by the engine, the journal or their client."""
        command.told.add(outcome)
        said = f"{command.tool} was reported as {' and '.join(sorted(command.told))}"
        if command.told & _NEVER_RAN:
            self.require(not command.writes, "honest_receipts", f"{said}, yet it wrote.")
            # One that starts others is refused after all if a later one is, and none has written.
            composes = any(r.kind == "input" and r.body.get("started") for r in command.records)
            # A broken disk can hold that record back until after the reply.
            composes |= "pending" in command.told and _may_be_refused_later(self._workflow(command))
            # So is one whose wait for a line ends before it has written.
            composes |= command.arguments.get("at") is not None
            ran = _RAN - {"pending"} if composes else _RAN
            self.require(not command.told & ran, "honest_receipts", f"{said}.")

    def wrote(self, command: Command, write: object) -> None:
        said = f"{command.tool} wrote {write}"
        self.require(not command.told & _NEVER_RAN, "honest_receipts", f"{said} after its refusal.")
        if not command.writes:
            self.require(
                command.confirms or not command.plan_hash, "confirmed_first", f"{said} unasked."
            )
        command.writes.append(write)

    def run_ended(self) -> None:
        self.cut_short += self.open.values()
        self.open.clear()
        self.serving = None

    def is_urgent(self, command: Command) -> bool:
        """Whether no deadline may refuse it."""
        return bool(command.arguments.get("cancel") or command.arguments.get("release"))

    def planned(self, command: Command, reply: Message) -> None:
        """For subclasses: the plan was made just now."""

    def began(self, command: Command) -> None:
        """For subclasses: the intent was synced just now."""

    def recorded(self, command: Command, record: Record) -> None:
        """For subclasses: a record has reached the disk, maybe long after it was made."""

    def compare_with_replay(self, command_id: str, running: State[Any]) -> None:
        replayed = self._command(command_id).state
        if replayed != running:
            found = [each and (each.phase, _stored(each.data)) for each in (replayed, running)]
            self.require(found[0] == found[1], "replay", "Replay gives {}, not {}.".format(*found))

    def reread_journal(self) -> None:
        """Whatever was synced is still there, and deciding again gives the same events."""
        store = self._store
        names = (name for run in store.runs() for name in store.files(run))
        found = {
            (record.run, record.sequence)
            for name in names
            for record in frames.scan(name.run, store.read(name))
            if isinstance(record, Record)
        }
        self.require(self._synced <= found, "replay", "Synced records are gone from the journal.")
        for command in self.commands.values():
            for record in (
                disagreements(self._workflow(command), command.records) if command.state else ()
            ):
                self.require(False, "replay", f"Its input does not lead to {record.body}.")

    def _command(self, command_id: str) -> Command:
        return self.commands.get(command_id) or self.commands.setdefault(
            command_id, Command(command_id)
        )

    def _workflow(self, command: Command) -> Any:
        return self.catalogue.workflows[command.tool]

    def _on_disk(self, io: Io) -> None:
        for record in frames.scan(io.name.run, io.data):
            if isinstance(record, Record) and record.kind != "file":
                self._unsynced[io.name].append(record)
                if record.sequence > self.last_sequence[record.run]:
                    self._follow(record)
        for record in self._unsynced.pop(io.name, ()) if io.operation == "sync" else ():
            place = (record.run, record.sequence)
            if record.kind == "intent" and place not in self._synced:
                self._begin(self._command(record.command))
            self._synced.add(place)

    def _begin(self, command: Command) -> None:
        if not any(each.kind == "receipt" and each.body["final"] for each in command.records):
            self.open[command.id] = command
            self.began(command)

    def _follow(self, record: Record) -> None:
        expected = self.last_sequence[record.run] + 1
        self.require(record.sequence == expected, "replay", f"Record {expected} was never written.")
        self.last_sequence[record.run] = record.sequence
        if not record.command:
            return
        command, body = self._command(record.command), record.body
        command.records.append(record)
        if record.kind == "intent":
            self._admit(command, record)
            if "recovers" in body:
                self._require_owed(record)
        elif record.kind == "input":
            command.last_input = body["input"]
        elif record.kind == "receipt":
            self.told(command, body["outcome"])
            if body["final"]:
                self.open.pop(command.id, None)
        if record.kind in ("intent", "event"):
            self._replay(command, record)
        self.recorded(command, record)

    def _a_clean_up_is_owed(self) -> bool:
        """It acts first, on the intent of a dead run that no synced record has closed."""
        return any(
            each.state and self._workflow(each).recovers and not self._is_closed(each)
            for each in self.commands.values()
            if each.records and each.records[0].run != self.run()
        )

    def _is_closed(self, command: Command) -> bool:
        ends = [each for each in command.records if each.kind == "receipt" and each.body["final"]]
        closing = [*ends, *self._clean_ups[command.id]]
        return any((each.run, each.sequence) in self._synced for each in closing)

    def _require_owed(self, clean_up: Record) -> None:
        old = self._command(clean_up.body["recovers"])
        again = f"{old.tool} was cleaned up though it had ended, or had been cleaned up."
        self.require(old.state and not self._is_closed(old), "at_most_once", again)
        self._clean_ups[old.id].append(clean_up)

    def _admit(self, command: Command, intent: Record) -> None:
        command.tool = intent.body["tool"]
        self.require(command.state is None, "at_most_once", f"{command.tool} has a second intent.")
        if command is self.serving and intent.at == self.clock.epoch():
            now, cancels = self.clock.now(), self.is_urgent(command)
            late = command.deadline is not None and now > command.deadline and not cancels
            expired = now > command.planned_at + _PLAN_SECONDS
            self.require(
                command.confirms, "confirmed_first", f"{command.tool} began on a wrong confirm."
            )
            self.require(not late, "confirmed_first", f"{command.tool} began after its deadline.")
            self.require(
                not expired, "confirmed_first", f"{command.tool} began on an expired plan."
            )

    def _replay(self, command: Command, record: Record) -> None:
        machine = self._workflow(command).machine
        try:
            command.state = apply_record(machine, command.state, record)
        except Exception as error:
            self.require(False, "replay", f"Replaying {command.tool} raised {error!r}.")
        if record.kind == "event":
            self.rows[f"{machine.name}: {record.body[0]} on {command.last_input}"] += 1


def _may_be_refused_later(workflow: Workflow[Any, Any, Any]) -> bool:
    return workflow.refused is not fields(Workflow).refused.default


def _own(arguments: Message) -> Message:
    envelope = ("dryRun", "confirmationToken", "planHash", HINTS)
    return {name: value for name, value in arguments.items() if name not in envelope}


def _stored(data: object) -> object:
    """Stored data does not tell tuples from lists."""
    return msgpack.unpackb(msgpack.packb(to_wire(data)), strict_map_key=False)
