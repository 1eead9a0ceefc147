"""Checking a journal: its bytes, its order, and that the core agrees with every event and call."""

import math
from collections.abc import Collection, Iterator
from itertools import chain, filterfalse
from typing import Any

from attrs import Factory, define

from ...core import Catalogue, Workflow
from ...core.kernel.ports import Record
from ...core.kernel.refusals import describe_error
from ...core.kernel.replay import Recheck, replay
from ...core.version import VERSION
from ..stores import FileName
from .files import Files, Problem, Segment, has_hole
from .runs import Run, run_in

MOST_LISTED = 100


@define
class Verification:
    """`damage` and `torn_tails` list the first hundred; `damage_count` counts all.

    `folded` commands had each event applied. `decided_again` are those of this release, whose
    recorded inputs were also put to the machine. `unchecked` ones lack records or a known tool.

    `unread` are misnamed files and folders, and runs with no records. A run that was `cut_short`
    or is `half_pruned` is no fault, but nothing shows how much of it is gone.
    """

    runs: int = 0
    files: int = 0
    records: int = 0
    commands: int = 0
    folded: int = 0
    decided_again: int = 0
    unchecked: int = 0
    unknown_tools: list[str] = Factory(list)
    damage_count: int = 0
    damage: list[Problem] = Factory(list)
    torn_tails: list[Problem] = Factory(list)
    unread: list[Problem] = Factory(list)
    cut_short: list[Run] = Factory(list)
    half_pruned: list[str] = Factory(list)

    @property
    def ok(self) -> bool:
        """A folder with no journal in it, such as a backup that failed, is not."""
        return bool(self.files or self.half_pruned) and not (self.damage_count or self.unread)


@define
class _Open:
    """A command with no final receipt so far, and where each of its records lies."""

    records: list[Record] = Factory(list)
    places: list[tuple[FileName, int]] = Factory(list)


def verify(files: Files, catalogue: Catalogue, live_runs: Collection[str]) -> Verification:
    runs = [run_in(files, run, live_runs) for run in files.of_run]
    result = Verification(
        runs=len(runs),
        files=files.count,
        unread=files.unread,
        cut_short=[run for run in runs if run.state == "cut_short" and run.last_at],
        half_pruned=files.half_pruned,
    )
    checks = (_RunCheck(catalogue, result).problems(files.segments(run)) for run in files.of_run)
    for problem in chain(chain.from_iterable(checks), files.lost_ends.values()):
        result.damage_count += 1
        if len(result.damage) < MOST_LISTED:
            result.damage.append(problem)
    return result


class _RunCheck:
    def __init__(self, catalogue: Catalogue, result: Verification):
        self._catalogue = catalogue
        self._result = result
        self._open: dict[str, _Open] = {}
        self._planless: set[str] = set()
        self._holes: list[int] = []
        self._release: object = None

    def problems(self, segments: Iterator[Segment]) -> Iterator[Problem]:
        result = self._result
        for segment in segments:
            yield from segment.damage
            result.torn_tails += segment.torn[: MOST_LISTED - len(result.torn_tails)]
            result.records += len(segment.records)
            self._holes += segment.holes
            self._release = segment.release or self._release
            for record in segment.records:
                kind, command = record.kind, self._open.get(record.command)
                if not record.command or kind in ("repeat", "finding"):
                    continue
                if command is None and kind == "plan":
                    command = self._open[record.command] = _Open()
                    result.commands += 1
                if command is None:
                    yield from self._without_a_plan(record, segment)
                    continue
                command.records.append(record)
                command.places.append(segment.places[record.sequence])
                if kind == "receipt" and record.body["final"]:
                    yield from self._check(self._open.pop(record.command))
        for command in self._open.values():
            yield from self._check(command)

    def _without_a_plan(self, record: Record, segment: Segment) -> Iterator[Problem]:
        if not (self._holes and self._holes[0] < record.sequence):
            why = f"this {record.kind} belongs to no command that is under way"
            yield segment.problem(record.sequence, why)
        elif record.kind in ("intent", "receipt") and record.command not in self._planless:
            self._planless.add(record.command)
            self._result.commands += 1
            self._result.unchecked += 1

    def _check(self, command: _Open) -> Iterator[Problem]:
        result, records = self._result, command.records
        tool = records[0].body["tool"]
        workflow = self._catalogue.workflows.get(tool)
        if workflow is None and tool not in result.unknown_tools[:MOST_LISTED]:
            result.unknown_tools = [*result.unknown_tools, tool][:MOST_LISTED]
        ended = records[-1].kind == "receipt" and records[-1].body["final"]
        end = records[-1].sequence if ended else math.inf
        if workflow is None or has_hole(self._holes, records[0].sequence, end):
            result.unchecked += 1
            return
        same_release = self._release == VERSION
        if fault := _first_fault(workflow, records, same_release=same_release):
            name, offset = command.places[fault[0]]
            yield Problem(str(name), offset, f"{records[0].command}: {fault[1]}")
        else:
            result.folded += 1
            result.decided_again += same_release


def _first_fault(
    workflow: Workflow[Any, Any, Any], records: list[Record], *, same_release: bool
) -> tuple[int, str] | None:
    """The index of the first record that the core does not agree with, and why."""
    intents = [index for index, record in enumerate(records) if record.kind == "intent"]
    if len(intents) > 1:
        return intents[1], "it has a second intent"
    for index, record in enumerate(records[: intents[0] if intents else None]):
        if record.kind in ("event", "call"):
            return index, f"this {record.kind} has no intent before it"
    reached = 0

    def counting() -> Iterator[Record]:
        nonlocal reached
        for reached, record in enumerate(records):  # noqa: B007 - read after an error
            yield record

    try:
        recheck = Recheck(workflow)
        if not same_release:
            replay(workflow.machine, counting())
        elif odd := next(filterfalse(recheck.agrees_with, counting()), None):
            name = odd.body[0] if odd.kind == "event" else odd.body["name"]
            return reached, f"its recorded input does not lead to this {odd.kind}, {name!r}"
        if (index := _misreported_call(records)) is not None:
            return index, "this call differs from the result that its machine was told"
        last = records[-1]
        claimed = last.body["outcome"] if last.kind == "receipt" and last.body["final"] else None
        if same_release and claimed in ("applied", "partial"):
            due = workflow.outcome(recheck.state) if recheck.state else "not started"
            if due != claimed:
                return len(records) - 1, f"its receipt says {claimed}, but its events say {due}"
    except Exception as error:
        return reached, f"this {records[reached].kind} does not fold: {describe_error(error)}"
    return None


def _misreported_call(records: list[Record]) -> int | None:
    """Each call is on record twice, which checks even a release whose decisions are gone."""
    calls: list[int] = []
    for index, record in enumerate(records):
        if record.kind == "call":
            calls.append(index)
        elif record.kind == "input":
            for at, result in zip(calls, record.body.get("calls", ()), strict=False):
                if not result.items() <= records[at].body.items():
                    return at
            calls = []
    return None
