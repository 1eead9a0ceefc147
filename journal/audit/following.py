"""Watching a journal grow."""

from collections.abc import Callable, Collection, Iterator

from ...core import Catalogue
from ...core.kernel.ports import Record
from ...core.kernel.records import StartBody
from .. import frames
from ..reader import JournalReader
from ..stores import FileName, Store
from .commands import CommandFinder
from .files import Files, run_of
from .filters import Filter
from .results import Command
from .runs import Run
from .summaries import CommandRecords, summarize
from .times import moment


class Follower:
    """Reports each change of outcome or status that is recorded after it was made."""

    def __init__(self, store: Store, live_runs: Collection[str], catalogue: Catalogue):
        files = Files(store)
        self._store, self._catalogue = store, catalogue
        self._at_rest = {run for run in list(files.of_run)[:-1] if run not in live_runs}
        self._reached = {
            run: last.sequence
            for run in files.of_run
            if run not in self._at_rest and (last := files.last_record(run))
        }
        self._starts: dict[str, StartBody] = {}
        self._sizes: dict[str, tuple[FileName, int]] = {}
        self._open: dict[str, tuple[list[Record], Command]] = {}
        self._watched = set(live_runs)
        self._missed: set[str] = set()

    def poll(self) -> Iterator[Command]:
        for run in self._store.runs():
            for record in () if run in self._at_rest else self._news(run):
                if record.kind == "end":
                    self._at_rest.add(run)
                    yield from self._left_open(run)
                elif record.kind in ("plan", "intent", "receipt") and run_of(record.command) == run:
                    self._watched.add(run)
                    yield from self._changes(record)

    def deaths(self, alive: Callable[[], Collection[str]]) -> Iterator[Command]:
        """A run must be missed twice, as one that is shutting down has yet to record its end."""
        missed = self._watched - set(alive()) if self._watched else set()
        yield from self.poll()
        for run in sorted(missed & self._missed & self._watched):
            yield from self._left_open(run)
        self._missed = missed

    def _left_open(self, run: str) -> Iterator[Command]:
        self._watched.discard(run)
        found = CommandFinder(Files(self._store), (), self._catalogue).of_run(run, Filter())
        in_order = [each for command, _ in reversed(list(found)) for each in command.family]
        for command in (each for each in in_order if not each.final):
            self._open.pop(command.command_id, None)
            yield command

    def _news(self, run: str) -> Iterator[Record]:
        names = self._store.files(run)
        # Before this poll's first record, only the last file that starts there or earlier matters.
        passed = sum(name.first <= self._reached.get(run, 0) + 1 for name in names)
        for name in names[max(passed - 1, 0) :]:
            try:
                data = self._store.read(name)
            except FileNotFoundError:
                continue
            if self._sizes.get(run) != (name, len(data)):
                self._sizes[run] = (name, len(data))
                for found in frames.scan(run, data):
                    if isinstance(found, Record) and found.sequence > self._reached.get(run, 0):
                        self._reached[run] = found.sequence
                        yield found

    def _changes(self, record: Record) -> Iterator[Command]:
        earlier, was = self._open.pop(record.command, ([], None))
        if was is None and record.kind != "plan":
            stored = JournalReader(self._store).of_command(record.command)
            earlier = [each for each in stored if each.sequence < record.sequence]
        records = [*(each for each in earlier if each.kind in ("plan", "intent")), record]
        if not self._starts.get(record.run):
            self._starts[record.run] = Files(self._store).start(record.run)
        history = CommandRecords(record.command, records, whole=True)
        # Its run was alive when it wrote this.
        run = Run(name=record.run, state="alive", last_at=moment(record.at))
        now = summarize(history, self._starts[record.run], run, self._catalogue)
        if not now.final:
            self._open[record.command] = (records, now)
        if was is None or (was.outcome, was.status) != (now.outcome, now.status):
            yield now
