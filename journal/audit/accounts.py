"""Everything on record about one command."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from attrs import evolve, frozen

from ...core import Blocker, Catalogue, Workflow
from ...core.codec import from_wire
from ...core.ports import Record
from .commands import Command, History
from .explaining import Evidence, explain
from .files import Problem
from .plain import plain
from .reversals import NoteChanges, has_reversals, note_changes, unpacked
from .times import moment


@frozen
class NativeCall:
    """A call that raised may still have taken effect. One not `attempted` was never made."""

    name: str
    arguments: Any
    attempted: bool
    error: str | None

    @property
    def result(self) -> str:
        if not self.attempted:
            return f"not attempted ({self.error})" if self.error else "not attempted"
        return f"raised {self.error}" if self.error else "returned"


@frozen(kw_only=True)
class Step:
    """What the machine was told, the event that it decided on, and the calls made for that."""

    at: datetime
    cause: str | None = None
    seen: Any = None
    event: str | None = None
    calls: tuple[NativeCall, ...] = ()


@frozen(kw_only=True)
class Account(Command):
    """`observed` is the last receipt. `repeats` counts confirms that came again and did nothing.

    `damage` is the first that was met in looking it up.
    """

    arguments: Any
    plan: dict[str, Any]
    warnings: Any
    steps: tuple[Step, ...]
    observed: Any
    blockers: tuple[Blocker, ...]
    repeats: int
    inspections: tuple[dict[str, Any], ...]
    notes: NoteChanges | None
    known: tuple[str, ...] = ()
    not_known: tuple[str, ...] = ()
    next_step: str = ""
    damage: Problem | None = None

    @property
    def calls(self) -> list[NativeCall]:
        return [call for step in self.steps for call in step.calls]


def workflow_of(catalogue: Catalogue, tool: str) -> Workflow[Any, Any, Any] | None:
    return next((t for t in catalogue if t.name == tool and isinstance(t, Workflow)), None)


def account(command: Command, history: History, catalogue: Catalogue) -> Account:
    story, workflow = history.story(), workflow_of(catalogue, command.tool)
    plan = next((record.body for record in history.of_kind("plan")), {})
    facts = Account(
        **{name: getattr(command, name) for name in Command.__annotations__},
        arguments=plain(plan.get("arguments")),
        plan=plain(story.plan),
        warnings=plain(plan.get("warnings", [])),
        steps=tuple(_steps(history, unpack=has_reversals(catalogue))),
        observed=plain(story.observed),
        blockers=from_wire(story.blockers, tuple[Blocker, ...]),
        repeats=len(history.of_kind("repeat")),
        inspections=tuple(
            plain({**record.body, "at": moment(record.at)}) for record in history.of_kind("finding")
        ),
        notes=workflow and note_changes(workflow, history.records),
    )
    evidence = Evidence(history.whole, workflow, "inspect_command" in catalogue)
    known, not_known, next_step = explain(facts, evidence)
    return evolve(facts, known=known, not_known=not_known, next_step=next_step)


def _steps(history: History, *, unpack: bool) -> Iterator[Step]:
    """Each input begins a step, unless damage took it; its event and calls follow."""
    group: list[Record] = []
    for record in history.records:
        begins = record.kind == "input" or (
            record.kind == "event" and any(each.kind != "input" for each in group)
        )
        if group and begins:
            yield _step(group, unpack)
            group = []
        if record.kind in ("input", "event", "call"):
            group.append(record)
    if group:
        yield _step(group, unpack)


def _step(records: list[Record], unpack: bool) -> Step:
    def bodies(kind: str) -> list[Any]:
        found = [record.body for record in records if record.kind == kind]
        return [plain(unpacked(body) if unpack else body) for body in found]

    input = next(iter(bodies("input")), {})
    return Step(
        at=moment(records[0].at),
        cause=input.get("input"),
        seen={"error": input["error"]} if "error" in input else input.get("seen"),
        event=next((record.body[0] for record in records if record.kind == "event"), None),
        calls=tuple(
            NativeCall(call["name"], call.get("arguments"), call["attempted"], call["error"])
            for call in bodies("call")
        ),
    )
