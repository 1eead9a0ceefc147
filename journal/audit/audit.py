"""The one way in to every question."""

import time
from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from itertools import count
from os import PathLike

from attrs import evolve

from ...core import Catalogue
from ...core.kernel.ports import locate
from ...core.workflows.catalogue import CATALOGUE
from ..stores import Store
from . import exporting, marking, pruning, report
from .accounts import account
from .commands import CommandFinder, Listing, warn_of
from .files import Files, Progress
from .filters import Filter
from .following import Follower
from .json_data import unpackers
from .pruning import Pruning
from .results import Account, Command, ExportedRecord
from .runs import Run, run_in
from .verification import Verification, verify

_EVERYTHING = Filter()
_MOST_CANDIDATES = 5
_POLL_SECONDS = 0.1
_POLLS_PER_ROLL_CALL = 10


class Audit:
    """A journal, as it is when each question is put.

    It looks at nothing but the store; `punchin.audit` gives one that finds out what is running.
    `live_runs` are the runs known to be alive: only their commands can be `planned` or `pending`.
    `progress` is told how many files have been read, and how many there are.
    """

    def __init__(
        self,
        store: Store,
        catalogue: Catalogue = CATALOGUE,
        *,
        live_runs: Collection[str] = (),
        progress: Progress | None = None,
    ):
        if isinstance(store, str | PathLike):
            raise TypeError("An Audit takes a store. For a folder, call punchin.audit(folder).")
        self.store = store
        self.catalogue = catalogue
        self._live_runs = live_runs
        self.progress = progress

    def commands(self, wanted: Filter = _EVERYTHING) -> Listing:
        """Newest first. Files are read as they are needed, so stopping early is quick."""
        return Listing(self._commands(), self._checked(wanted))

    def runs(self) -> list[Run]:
        """Each loading of the script and how it ended, oldest first."""
        files, alive = self._files(), self._alive()
        return [run_in(files, name, alive) for name in files.of_run]

    def show(self, command_id: str) -> Account:
        """A command or a handle. Raises `LookupError` for a prefix of no ID, or of several.

        `last` is the newest. A full ID that is not on record is `unknown`, not an error.
        """
        commands, prefix = self._commands(), command_id.strip().lower()
        if prefix == "last":
            if (newest := next(Listing(commands, _EVERYTHING), None)) is None:
                raise LookupError("The journal holds no command.")
            prefix = newest.command_id
        history = commands.look_up(prefix) if locate(prefix) else None
        # An ID ends in a number, so one that lacks its last digits still looks complete.
        if not (history and history.records) and (found := _only_id(commands, prefix)):
            history = commands.look_up(found)
        if history is None:
            found = f"No command in the journal has an ID that starts with {prefix!r}."
            raise LookupError(f"{found} `punchin journal verify` says whether records are lost.")
        told = account(commands.summarize(history), history, self.catalogue)
        commands.files.look_for_lost_ends()
        return evolve(told, damage=commands.files.first_loss)

    def accounts(self, run: str) -> list[Account]:
        """Every command of one run in full, oldest first."""
        found = self._commands().of_run(run, _EVERYTHING)
        return [account(command, history, self.catalogue) for command, history in found][::-1]

    def mark_looked_at(self, command_id: str, note: str) -> Account:
        """Record that you have checked an `unknown` yourself, so that it is no longer unresolved.

        Its outcome stays `unknown`. Raises `ValueError` for any other, or for an empty note.
        """
        command = self.show(command_id)
        marking.mark(self.store, command, note)
        return self.show(command.command_id)

    def follow(self, alive: Callable[[], Collection[str]] | None = None) -> Iterator[Command]:
        """Each command again as its outcome or status changes, from this call on, without end.

        A crash writes nothing, so it is seen only with `alive`, which names the runs that live now.
        """
        follower = Follower(self.store, self._alive(), self.catalogue)

        def changes() -> Iterator[Command]:
            for turn in count():
                due = turn % _POLLS_PER_ROLL_CALL == 0
                yield from follower.deaths(alive) if alive and due else follower.poll()
                time.sleep(_POLL_SECONDS)

        return changes()

    def export(self) -> Iterator[ExportedRecord]:
        """Every record as JSON data, run by run. What is damaged appears with kind `damage`."""
        return exporting.as_data(self._files(), unpackers(self.catalogue))

    def export_lines(self) -> Iterator[str]:
        """The same as JSON Lines. At its end, any loss issues a `DamageWarning`."""
        return exporting.as_lines(self._files(), unpackers(self.catalogue))

    def verify(self) -> Verification:
        """Check checksums, order and events. No effect is performed."""
        return verify(self._files(), self.catalogue, self._alive())

    def report(self, wanted: Filter = _EVERYTHING) -> str:
        """One HTML page that needs no script and no other file."""
        commands = self._commands()
        page = report.page(commands, self._checked(wanted), self.catalogue)
        warn_of(commands.files.first_loss)
        return page

    def prunable(
        self,
        before: datetime,
        *,
        may_run: Callable[[int], bool] = lambda _: True,
        give_up: Collection[str] = (),
    ) -> Pruning:
        """What `prune` can delete of the runs that ended before a time. It deletes nothing.

        A run with no record of its end is kept, unless `may_run` denies its process ID. The
        commands in `give_up` no longer keep their runs by being unresolved.
        """
        ids = {self.show(each).command_id for each in give_up}
        alive = self._alive(proven=False)
        commands = CommandFinder(self._files(), alive, self.catalogue)
        return pruning.plan(commands, before.astimezone(), alive, may_run, ids)

    def prune(self, plan: Pruning) -> None:
        """Raises `OSError` if a file resists, once every other run is deleted."""
        pruning.delete(self.store, plan.runs)

    def _checked(self, wanted: Filter) -> Filter:
        """A tool that the catalogue lacks may still be in the journal."""
        if not isinstance(wanted, Filter):
            raise TypeError(f"This takes a Filter, not {wanted!r}, and returns what it finds.")
        names = (tool.name for tool in self.catalogue)
        known = not wanted.tool or any(wanted.admits_tool(name, self.catalogue) for name in names)
        if not (known or any(Listing(self._commands(), Filter(tool=wanted.tool)))):
            raise ValueError(f"No tool has {wanted.tool!r} in its name.")
        return wanted

    def _alive(self, *, proven: bool = True) -> Collection[str]:
        """Without `proven`, also the runs that merely may be alive."""
        return self._live_runs

    def _files(self) -> Files:
        return Files(self.store, self.progress)

    def _commands(self) -> CommandFinder:
        return CommandFinder(self._files(), self._alive(), self.catalogue)


def _only_id(commands: CommandFinder, prefix: str) -> str | None:
    found: set[str] = set()
    for command_id in commands.starting_with(prefix) if prefix and prefix.isascii() else ():
        found.add(command_id)
        if len(found) == _MOST_CANDIDATES:
            break
    if len(found) > 1:
        raise LookupError(f"{prefix!r} starts several IDs, such as {', '.join(sorted(found))}.")
    return next(iter(found), None)
