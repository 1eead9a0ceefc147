"""What the records say about one command. The engine and the audit fold them alike."""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import define, field

from .codec import from_wire, stable_digest
from .hints import typed_digest
from .ports import Archive, Record
from .records import IntentBody, PlanBody, ReceiptBody, StoredBlocker, StoredTarget
from .refusals import OUTCOME_UNKNOWN, STARTED, UNKNOWN_COMMAND, Blocker, Outcome, Refusal

_MISCOPIED = "This call did nothing. If that is miscopied or pruned, its command may have run."


@define
class Projection:
    """One command, as plain data. Only a `final` receipt proves an outcome once its run is over."""

    id: str
    tool: str = ""
    at: float = 0.0
    world: str = ""
    arguments: dict[str, Any] = field(factory=dict)
    arguments_digest: str = ""
    sent_digest: str = ""
    typed_digest: str = ""
    plan_hash: str = ""
    plan: dict[str, Any] = field(factory=dict)
    targets: list[StoredTarget] = field(factory=list)
    parent: str | None = None
    recovers: str | None = None
    outcome: Outcome = "planned"
    confirmed: bool = False
    final: bool = False
    observed: Any = None
    blockers: list[StoredBlocker] = field(factory=list)

    @property
    def may_have_written(self) -> bool:
        return self.confirmed and self.outcome != "refused"

    @property
    def receipt(self) -> Mapping[str, object]:
        """The fields of its last receipt; none if it has none."""
        return self.observed if isinstance(self.observed, dict) else {}

    def add(self, record: Record) -> None:
        if record.kind == "plan":
            plan: PlanBody = record.body
            self.tool, self.at, self.world = plan["tool"], record.at, plan["world"]
            self.arguments_digest, self.plan_hash = plan["argumentsDigest"], plan["planHash"]
            self.arguments, self.sent_digest = plan.get("arguments", {}), plan.get("sentDigest", "")
            self.typed_digest = plan.get("typedDigest", "")
            self.plan, self.targets = {**plan["plan"]}, plan["plan"]["targets"]
            self.parent, self.recovers = plan.get("parent"), plan.get("recovers")
        elif record.kind == "intent":
            intent: IntentBody = record.body
            self.tool, self.targets, self.outcome = intent["tool"], intent["targets"], "pending"
            self.confirmed = True
        elif record.kind == "receipt":
            body: ReceiptBody = record.body
            self.tool, self.outcome, self.final = body["tool"], body["outcome"], body["final"]
            self.observed, self.blockers = body.get("observed"), body.get("blockers", [])
            self.at = self.at or record.at
            self.confirmed |= self.outcome in STARTED

    def is_confirmed_by(self, tool: str, arguments: Mapping[str, Any]) -> bool:
        """Whether these are the plan's arguments to the letter. It needs no catalogue."""
        same_plan = arguments.get("planHash") == self.plan_hash
        as_sent = sent_digest(tool, arguments) == self.sent_digest
        return same_plan and (as_sent or self.was_typed_as(tool, arguments))

    def was_typed_as(self, tool: str, arguments: Mapping[str, Any]) -> bool:
        """Whether a client resolved these very arguments into the plan's."""
        return bool(self.typed_digest) and typed_digest(tool, arguments) == self.typed_digest

    def result(self, *, replayed: bool) -> dict[str, Any]:
        """The reply to its confirm. Raises `Refusal` if it did not run, or may not have."""
        if self.outcome not in STARTED:
            raise self.refusal(replayed=replayed)
        return {
            "dryRun": False,
            "requested": self.plan,
            "observed": self.observed,
            "commandId": self.id,
            "outcome": self.outcome,
            "replayed": replayed,
        }

    def refusal(self, *, replayed: bool) -> Refusal:
        blockers, outcome = [from_wire(blocker, Blocker) for blocker in self.blockers], self.outcome
        if not blockers:
            outcome = "unknown"
            found = f"This call did nothing. The record cannot say how the {self.tool} ended."
            blockers = [
                OUTCOME_UNKNOWN(found, commandId=self.id)
                if self.tool
                else UNKNOWN_COMMAND(f"{self.id!r} is not on record. {_MISCOPIED}")
            ]
        return Refusal(*blockers, outcome=outcome, command_id=self.id, replayed=replayed)


def sent_digest(tool: str, arguments: Mapping[str, Any]) -> str:
    added_to_confirm = ("dryRun", "confirmationToken", "planHash")
    return stable_digest([tool, {k: v for k, v in arguments.items() if k not in added_to_confirm}])


def project(command_id: str, records: Iterable[Record]) -> Projection:
    """Fold the records of a command whose run cannot be asked."""
    recorded = Projection(command_id)
    for record in records:
        recorded.add(record)
    if not recorded.final:
        recorded.outcome = "unknown"
    return recorded


def asked_for(archive: Archive) -> list[Record]:
    """The newest plans, oldest first, leaving out those of subcommands."""
    return [plan for plan in archive.latest("plan") if not plan.body.get("parent")]


def look_up(archive: Archive, command_id: str) -> Projection:
    return project(command_id, archive.of_command(command_id))
