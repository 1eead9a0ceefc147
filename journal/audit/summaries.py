"""One command as its records tell it: how it stands, and whether it still needs someone."""

import time
from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve, frozen

from ...core import Catalogue, Projection, Record, Target
from ...core.kernel.records import StartBody
from .results import Command
from .runs import Run
from .times import moment

_INSPECTED = ("applied", "partial", "unknown")
_SETTLING = ("as_before", "as_intended")


@frozen
class CommandRecords:
    """One command's records, in order. It is `whole` if none of its run's can be missing."""

    id: str
    records: Sequence[Record]
    whole: bool
    children: "tuple[CommandRecords, ...]" = ()

    @property
    def parent(self) -> str | None:
        first = self.records[0] if self.records else None
        return first.body.get("parent") if first and first.kind == "plan" else None

    def of_kind(self, kind: str) -> list[Record]:
        return [record for record in self.records if record.kind == kind]

    def inspections(self) -> list[Record]:
        return [record for record in self.of_kind("finding") if "finding" in record.body]

    def recovered_by(self) -> str | None:
        links = (record.body.get("recoveredBy") for record in reversed(self.of_kind("finding")))
        return next(filter(None, links), None)

    def last_note(self) -> Record | None:
        return next((r for r in reversed(self.of_kind("finding")) if "note" in r.body), None)

    def project(self) -> Projection:
        """As its own run last knew it."""
        recorded = Projection(self.id)
        for record in self.records:
            if not recorded.final:
                recorded.add(record)
        return recorded


def summarize(history: CommandRecords, start: StartBody, run: Run, catalogue: Catalogue) -> Command:
    """Only a final receipt proves an outcome. Short of one, a run that is `alive` can vouch."""
    recorded = history.project()
    outcome, alive = recorded.outcome, run.state == "alive"
    if not recorded.final and not (alive and history.whole and _may_yet_go_on(history, recorded)):
        outcome = "unknown"
    findings = [r for r in history.inspections() if r.body.get("outcome") == outcome]
    latest = findings[-1] if findings and outcome in _INSPECTED else None
    finding = latest and latest.body["finding"]
    left_on = latest and tuple(left_on_in(latest.body, recorded.tool, catalogue))
    receipt, note = recorded.receipt, history.last_note()
    status = receipt.get("status")
    # A handle that was cut short is expected to look like neither.
    explained = finding in _SETTLING or (finding == "neither" and status is not None)
    # An intent is on disk before any write, so a plan with none and no hole after it is no worry.
    idle_plan = recorded.outcome == "planned" and history.whole
    # What an inspection has since seen left on outweighs a note.
    vouched = note is not None and not (latest and left_on and latest.at > note.at)
    looked_into = vouched or (outcome == "unknown" and explained and not left_on)
    settled = looked_into or idle_plan or (recorded.final and outcome != "unknown")
    children = tuple(summarize(child, start, run, catalogue) for child in history.children)
    own = [record for record in history.records if record.kind not in ("finding", "repeat")]
    return Command(
        command_id=history.id,
        tool=recorded.tool,
        at=moment(own[0].at) if own else None,
        last_at=moment(own[-1].at) if own else None,
        targets=tuple(Target(each["id"], each["ref"], each["name"]) for each in recorded.targets),
        summary=recorded.plan.get("summary", "The journal holds no plan for it."),
        outcome=outcome,
        final=recorded.final,
        status=status if isinstance(status, str) else None,
        empty=receipt.get("empty") is True,
        confirmed=recorded.confirmed,
        finding=finding,
        left_on=left_on,
        unresolved=not (looked_into or (settled and not any(c.unresolved for c in children))),
        title=str(start.get("title", "")),
        world=recorded.world,
        simulated=start.get("simulated"),
        run=run,
        recovers=recorded.recovers,
        recovered_by=history.recovered_by(),
        looked_at=note and note.body["note"],
        parent=recorded.parent,
        subcommands=tuple(map(_resolved, children)) if looked_into else children,
    )


def _resolved(command: Command) -> Command:
    return evolve(command, unresolved=False, subcommands=tuple(map(_resolved, command.subcommands)))


def left_on_in(finding: Mapping[str, object], tool: str, catalogue: Catalogue) -> Iterator[str]:
    """The first release told of each leftover only in a field of its own."""
    if isinstance(names := finding.get("leftOn"), list):
        yield from map(str, names)
    elif workflow := catalogue.workflows.get(tool):
        for each in workflow.explanation.leftovers:
            told = finding.get(each.reply_field or "")
            yield from map(str, told) if isinstance(told, list) else [each.name] * (told is True)


def _may_yet_go_on(history: CommandRecords, recorded: Projection) -> bool:
    """A stalled run records no expiry, yet a plan past its time can no longer be confirmed."""
    if recorded.outcome != "planned":
        return True
    expiries = [plan.body.get("expiresAt") for plan in history.of_kind("plan")]
    return any(at and at >= time.time() * 1000 for at in expiries)
