"""Everything on record about one command."""

from collections.abc import Iterator
from typing import Any

from attrs import evolve

from ...core import Blocker, Catalogue
from ...core.kernel.codec import from_wire
from ...core.kernel.ports import Record
from .commands import History
from .explaining import Evidence, explain
from .plain import plain
from .results import Account, Command, NativeCall, Step
from .reversals import has_reversals, note_changes, unpacked
from .times import moment


def account(command: Command, history: History, catalogue: Catalogue) -> Account:
    recorded, workflow = history.project(), catalogue.workflows.get(command.tool)
    plan = next((record.body for record in history.of_kind("plan")), {})
    facts = Account(
        **{name: getattr(command, name) for name in Command.__annotations__},
        arguments=plain(plan.get("arguments")),
        plan=plain(recorded.plan),
        warnings=plain(plan.get("warnings", [])),
        steps=tuple(_steps(history, unpack=has_reversals(catalogue))),
        observed=plain(recorded.observed),
        blockers=from_wire(recorded.blockers, tuple[Blocker, ...]),
        repeats=len(history.of_kind("repeat")),
        inspections=tuple(
            plain({**record.body, "at": moment(record.at)}) for record in history.inspections()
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
