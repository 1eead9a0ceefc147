"""Finding commands in a journal: by ID, or newest first, each with those that it started."""

import heapq
import math
import warnings
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from graphlib import TopologicalSorter
from itertools import count

from attrs import evolve

from ...core import Catalogue
from ...core.kernel.ports import Record, locate
from .. import frames
from .files import Files, Problem, has_hole, run_of
from .filters import Filter
from .results import Command
from .runs import run_in
from .summaries import CommandRecords, summarize
from .times import moment

_PROVE_A_COMMAND = ("plan", "intent", "receipt")


class CommandFinder:
    def __init__(self, files: Files, live_runs: Collection[str], catalogue: Catalogue):
        self.files = files
        self.catalogue = catalogue
        self._live_runs = live_runs

    def newest_first(self, wanted: Filter) -> Iterator[tuple[Command, CommandRecords]]:
        yield from self._wanted(self._merged(wanted.since), wanted)
        self.files.look_for_lost_ends()

    def of_run(self, run: str, wanted: Filter) -> Iterator[tuple[Command, CommandRecords]]:
        return self._wanted(_nested(self._backwards(run)), wanted)

    def _wanted(
        self, histories: Iterator[CommandRecords], wanted: Filter
    ) -> Iterator[tuple[Command, CommandRecords]]:
        for history in histories:
            command = self.summarize(history)
            # An earlier run rarely tells of a later one, so only an unknown is worth every file.
            family = command.family
            unknown = any(each.outcome == "unknown" for each in family)
            since = "" if unknown else command.run.name
            if unknown or any(
                each.command_id in self.files.later_records(since) for each in family
            ):
                command = self.summarize(self.with_later_records(history, since))
            if wanted.admits(command, self.catalogue):
                yield command, history

    def summarize(self, history: CommandRecords) -> Command:
        run = run_of(history.id) or ""
        its_run = run_in(self.files, run, self._live_runs)
        return summarize(history, self.files.start(run), its_run, self.catalogue)

    def with_later_records(self, history: CommandRecords, since: str = "") -> CommandRecords:
        said = _in_order(self.files.later_records(since).get(history.id, {}))
        children = tuple(self.with_later_records(child, since) for child in history.children)
        return self._with_lost_end(
            evolve(history, records=[*history.records, *said], children=children)
        )

    def _with_lost_end(self, history: CommandRecords) -> CommandRecords:
        """Another run can prove that the end of this one, or of this command, was cut off."""
        if _final_sequence(history.records) < math.inf:
            return history
        run = run_of(history.id)
        findings = (
            each
            for each in history.of_kind("finding")
            if each.run != run and "note" not in each.body
        )
        once_ended = any(each.body.get("outcome") != "unknown" for each in findings)
        lost = once_ended or run in self.files.lost_ends
        return evolve(history, whole=False) if lost else history

    def look_up(self, command_id: str) -> CommandRecords:
        """By a search of the bytes, so that few records but its own are decoded."""
        run, sequence = locate(command_id) or ("", 0)
        found = {
            record[:2]: record
            for name in self.files
            for record in frames.of_command(name.run, self.files.read(name), command_id)
        }
        records = _in_order(found)
        own = [record for record in records if record.run == run]
        later_records = [r for r in records if r.run != run and r.kind in ("finding", "repeat")]
        whole = self._is_whole(run, sequence, own) and bool(own)
        children = tuple(map(self.look_up, self._started_by(command_id)))
        return self._with_lost_end(CommandRecords(command_id, own + later_records, whole, children))

    def _started_by(self, command_id: str) -> list[str]:
        run, start = locate(command_id) or ("", 0)
        files = (self.files.read(name) for name in self.files.of_run.get(run, ()))
        plans = (
            plan
            for data in files
            if command_id.encode() in data
            for plan in frames.of_kind(run, data, "plan", after=start)
            if plan.body.get("parent") == command_id and _start_of(plan.command) > start
        )
        return sorted({plan.command for plan in plans}, key=_start_of)

    def starting_with(self, prefix: str) -> Iterator[str]:
        """Command IDs, each at least once."""
        for name in self.files:
            if prefix.encode() in (data := self.files.read(name)):
                for kind in (*_PROVE_A_COMMAND, "finding", "repeat"):
                    found = (record.command for record in frames.of_kind(name.run, data, kind))
                    yield from (each for each in found if each.startswith(prefix) and locate(each))

    def _is_whole(self, run: str, start: int, records: Sequence[Record]) -> bool:
        end = _final_sequence(records)
        for segment in self.files.segments(run, start):
            if has_hole(segment.holes, start, end):
                return False
            if segment.records and segment.records[-1].sequence >= end:
                break
        return True

    def _merged(self, since: datetime | None) -> Iterator[CommandRecords]:
        """A run comes after those that began once it was over. Only overlaps go by the clock.

        Each is opened only once nothing newer than its end is left.
        """
        lasts = {run: self.files.last_record(run) for run in self.files.of_run}
        ends = {run: last.at if last else math.inf for run, last in lasts.items()}
        runs = TopologicalSorter[str]()
        for run in reversed(ends):
            runs.add(run)
            for earlier in self.files.over_before(run):
                runs.add(earlier, run)
        runs.prepare()
        heap: list[tuple[float, int, str, CommandRecords | None, Iterator[CommandRecords]]] = []
        order = count()
        while runs.is_active():
            for run in runs.get_ready():
                too_old = since and moment(ends[run]) < since
                rest = iter(()) if too_old else _nested(self._backwards(run))
                heapq.heappush(heap, (-ends[run], next(order), run, None, rest))
            _, _, run, history, rest = heapq.heappop(heap)
            if history:
                yield history
            if older := next(rest, None):
                heapq.heappush(heap, (-older.records[0].at, next(order), run, older, rest))
            else:
                runs.done(run)

    def _backwards(self, run: str) -> Iterator[CommandRecords]:
        """Read from the end, a command is complete once its plan's place is passed."""
        unfinished: dict[str, list[Record]] = {}
        holes: list[int] = []

        def finish(command_id: str, start: int) -> Iterator[CommandRecords]:
            records = unfinished.pop(command_id)[::-1]
            whole = not has_hole(holes, start, _final_sequence(records))
            if any(record.kind in _PROVE_A_COMMAND for record in records):
                yield CommandRecords(command_id, records, whole)

        def finish_from(sequence: int) -> Iterator[CommandRecords]:
            """Those whose plan, from here on, was lost."""
            for command_id in sorted(unfinished, key=_start_of, reverse=True):
                if _start_of(command_id) >= sequence:
                    yield from finish(command_id, _start_of(command_id))

        expected = 0
        for segment in self.files.segments(run, backwards=True):
            holes[:0] = segment.holes
            for record in reversed(segment.records):
                if record.sequence != expected:
                    yield from finish_from(record.sequence + 1)
                expected = record.sequence - 1
                if record.command in unfinished:
                    unfinished[record.command].append(record)
                elif run_of(record.command) == run:
                    unfinished[record.command] = [record]
                else:
                    continue
                if record.kind == "plan":
                    yield from finish(record.command, record.sequence)
            if segment.records:
                yield from finish_from(segment.records[0].sequence)
        yield from finish_from(0)


def _nested(newest_first: Iterator[CommandRecords]) -> Iterator[CommandRecords]:
    """Each subcommand goes under its parent, or by itself once no record of that can come."""
    waiting: dict[str, list[CommandRecords]] = {}
    for found in newest_first:
        for lost in [parent for parent in waiting if _start_of(parent) > _start_of(found.id)]:
            yield from waiting.pop(lost)
        children = waiting.pop(found.id, None)
        history = evolve(found, children=tuple(reversed(children))) if children else found
        if history.parent:
            waiting.setdefault(history.parent, []).append(history)
        else:
            yield history
    for orphans in waiting.values():
        yield from orphans


class DamageWarning(UserWarning):
    """Commands may be missing from a report, or from a listing that was read to its end."""

    def __init__(self, damage: Problem):
        super().__init__(damage)
        self.damage = damage

    def __str__(self) -> str:
        return f"Commands may be missing. {self.damage.file}: {self.damage.why}."


def warn_of(damage: Problem | None) -> None:
    if damage:
        warnings.warn(DamageWarning(damage), stacklevel=3)


class Listing(Iterator[Command]):
    def __init__(self, commands: CommandFinder, wanted: Filter):
        self._files = commands.files
        self._found = commands.newest_first(wanted)

    def __next__(self) -> Command:
        if found := next(self._found, None):
            return found[0]
        warn_of(self.damage)
        raise StopIteration

    @property
    def damage(self) -> Problem | None:
        """The first damage or unread file that was met so far. It may have taken whole commands."""
        return self._files.first_loss


def _start_of(command_id: str) -> int:
    return (locate(command_id) or ("", 0))[1]


def _final_sequence(records: Sequence[Record]) -> float:
    return next((r.sequence for r in records if r.kind == "receipt" and r.body["final"]), math.inf)


def _in_order(records: dict[tuple[str, int], Record]) -> list[Record]:
    return [records[place] for place in sorted(records)]
