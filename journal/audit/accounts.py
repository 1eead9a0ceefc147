"""Everything on record about one command."""

from collections.abc import Iterator
from contextlib import suppress

from attrs import evolve

from ...core import Blocker, Catalogue, Explanation
from ...core.kernel.codec import from_wire
from ...core.kernel.ports import Record
from ...core.note_changes import NoteChanges
from . import wording
from .advice import Evidence, advise
from .json_data import Unpackers, plain, plain_object, unpackers
from .results import Account, Command, NativeCall, Transition
from .summaries import CommandRecords
from .times import moment


def account(command: Command, history: CommandRecords, catalogue: Catalogue) -> Account:
    recorded, workflow = history.project(), catalogue.workflows.get(command.tool)
    declared = workflow.explanation if workflow else Explanation()
    plan = next((record.body for record in history.of_kind("plan")), {})
    in_brief = {name: getattr(command, name) for name in Command.__annotations__}
    in_brief["subcommands"] = tuple(
        account(*each, catalogue)
        for each in zip(command.subcommands, history.children, strict=True)
    )
    warnings = plan.get("warnings")
    facts = Account(
        **in_brief,
        arguments=plain_object(plan.get("arguments")),
        plan=plain_object(recorded.plan),
        changes=tuple(wording.changes_in_brief(recorded, declared, catalogue)),
        warnings=list(map(str, warnings)) if isinstance(warnings, list) else [],
        steps=tuple(_transitions(history, unpackers(catalogue))),
        observed=plain(recorded.observed),
        blockers=from_wire(recorded.blockers, tuple[Blocker, ...]),
        repeats=len(history.of_kind("repeat")),
        inspections=tuple(
            plain_object({**record.body, "at": moment(record.at)})
            for record in history.inspections()
        ),
        notes=_notes(declared, history),
    )
    evidence = Evidence(recorded, history.whole, workflow, declared, catalogue)
    return evolve(facts, **advise(facts, evidence)._asdict())


def _notes(declared: Explanation, history: CommandRecords) -> NoteChanges | None:
    """None too if its records do not fold."""
    with suppress(Exception):
        return declared.notes and declared.notes(history.records)


def _transitions(history: CommandRecords, unpack: Unpackers) -> Iterator[Transition]:
    """Each input begins one, unless damage took it; its event and calls follow."""
    group: list[Record] = []
    for record in history.records:
        begins = record.kind == "input" or (
            record.kind == "event" and any(each.kind != "input" for each in group)
        )
        if group and begins:
            yield _transition(group, unpack)
            group = []
        if record.kind in ("input", "event", "call"):
            group.append(record)
    if group:
        yield _transition(group, unpack)


def _transition(records: list[Record], unpack: Unpackers) -> Transition:
    input = next((record.body for record in records if record.kind == "input"), {})
    calls = (record.body for record in records if record.kind == "call")
    return Transition(
        at=moment(records[0].at),
        sequence=records[0].sequence,
        cause=input.get("input"),
        seen=plain({"error": input["error"]} if "error" in input else input.get("seen"), unpack),
        event=next((record.body[0] for record in records if record.kind == "event"), None),
        calls=tuple(
            NativeCall(
                call["name"],
                plain_object(call.get("arguments"), unpack),
                call["attempted"],
                call["error"],
            )
            for call in calls
        ),
    )
