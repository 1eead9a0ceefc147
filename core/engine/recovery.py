"""After a restart: finding the commands that dead runs left unfinished, and cleaning up."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from itertools import count

from ..kernel.catalogue import Catalogue
from ..kernel.codec import stable_digest
from ..kernel.inputs import Restarted
from ..kernel.ports import Clock, Record
from ..kernel.projections import project
from ..kernel.proposals import Claims
from ..kernel.records import FindingBody, MarkBody
from ..kernel.refusals import describe_error
from ..kernel.replay import replay
from .commands import Command, CommandTable
from .index import CommandIndex
from .planner import Planner
from .runner import Runner

# A long journal is searched over many ticks. The newest records, which matter most, never wait.
_SLICE_SECONDS = 0.002
_RECORDS_AT_ONCE = 64


class Recovery:
    """Reads the journal newest first, so it meets a command's end or clean-up before its intent.

    It leaves a mark that lists the earlier runs which may still need a clean-up. The next search
    reads only those, and the runs from the mark on.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        table: CommandTable,
        index: CommandIndex,
        planner: Planner,
        runner: Runner,
        clock: Clock,
        is_over: Callable[[str], bool],
        log: Callable[[str], None],
    ):
        self._workflows = {name: w for name, w in catalogue.workflows.items() if w.recovers}
        self._world, self._index = table.context.world, index
        self._planner, self._runner = planner, runner
        self._is_over, self._log = is_over, log
        self._clock, self._due = clock, bool(self._workflows)
        self._searching: Iterator[None] = iter(())
        self._read = count(1)
        self._settled: set[str] = set()
        self._left_by_mark: list[str] | None = None

    def tick(self) -> None:
        """Search once, as soon as the world can say which it is."""
        if self._due:
            with suppress(Exception):
                if self._world.is_recognizable():
                    self._searching = self._search(self._world.identity())
                self._due = False
        until = self._clock.now() + _SLICE_SECONDS
        for _ in self._searching:
            if self._clock.now() >= until:
                break

    def _search(self, world: str) -> Iterator[None]:
        """It yields wherever it can pause."""
        index, key = self._index, f"recovery:{stable_digest([world, sorted(self._workflows)])}"
        runs, left = index.archive.runs(), list[str]()
        for run in self._to_read(runs):
            if not (yield from self._clear(run, world, key)):
                left.append(run)
        self._settled.clear()
        # The mark must not outlast the clean-ups, nor vouch for a folder that could not be listed.
        if index.journal.sync() and index.run in runs:
            index.journal.append("mark", "", MarkBody(key=key, value=left))

    def _to_read(self, runs: Sequence[str]) -> Iterator[str]:
        for run in reversed(runs):
            if run != self._index.run and (self._left_by_mark is None or run in self._left_by_mark):
                yield run

    def _clear(self, run: str, world: str, key: str) -> Generator[None, None, bool]:
        """Start the clean-ups that a run needs. Returns whether it will never need another."""
        # Asked first: a run that ended during the reading may have written more.
        over = cleared = self._is_over(run)
        try:
            for record in self._index.archive.backwards(run, "intent", "receipt", "mark"):
                if self._is_unfinished(record, key) and over:
                    cleared &= self._clean_up(record, world)
                if next(self._read) % _RECORDS_AT_ONCE == 0:
                    yield
        except OSError as error:
            self._log(
                f"run {run} could not be searched for unfinished work: {describe_error(error)}"
            )
            return False
        return cleared

    def _is_unfinished(self, record: Record, key: str) -> bool:
        body = record.body
        if record.kind == "mark":
            if body["key"] == key and self._left_by_mark is None:
                self._left_by_mark = body["value"]
        elif body["tool"] in self._workflows:
            if record.kind == "intent":
                self._settled.add(body.get("recovers", ""))
                return record.command not in self._settled
            if body["final"]:
                self._settled.add(record.command)
        return False

    def _clean_up(self, intent: Record, world: str) -> bool:
        workflow = self._workflows[intent.body["tool"]]
        # After a disk fault, one intent can be in two files.
        self._settled.add(intent.command)
        try:
            records = self._index.archive.of_command(intent.command)
            old = project(intent.command, records)
            if not old.plan_hash:
                raise ValueError("its plan cannot be read")
            state = replay(workflow.machine, records) if old.world == world else None
            if state and workflow.machine.accepts(state.phase, Restarted):
                command_id, proposal = self._planner.record_clean_up(old, state.data)
                command = Command(
                    id=command_id,
                    workflow=workflow,
                    state=state,
                    claims=Claims(holds=tuple(intent.body.get("holds", ()))),
                    proposal=proposal,
                    is_stop=True,
                    recovers=old.id,
                )
                with self._planner.closing_on_failure(command_id):
                    self._runner.recover(command)
                # The audit shows this with the old command, and prunes the two together.
                link = FindingBody(outcome="unknown", recoveredBy=command_id)
                self._index.record("finding", old.id, link)
        except Exception as error:
            self._log(
                f"{workflow.name} {intent.command} was not cleaned up: {describe_error(error)}"
            )
            return False
        return True
