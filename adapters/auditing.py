"""A journal on this computer, audited with an eye on which of its runs are still alive."""

from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from os import PathLike
from pathlib import Path

from ..core import Catalogue
from ..core.workflows.catalogue import CATALOGUE
from ..journal import DiskStore
from ..journal.audit import Audit, Command, Pruning, Run
from ..journal.audit.folders import find_journal
from . import losses
from .client.live import Live
from .client.transports import discovery
from .host.connection import read_connections
from .host.home import home as default_home
from .host.home import journal_folder


class LocalAudit(Audit):
    """Each question looks afresh at the connection files beside the folder, and their processes."""

    def __init__(self, folder: Path, catalogue: Catalogue):
        super().__init__(DiskStore(folder), catalogue)
        self.folder, self.home = folder, folder.parent

    def follow(self, alive: Callable[[], Collection[str]] | None = None) -> Iterator[Command]:
        # By process alone: to knock again and again would fill a stalled Live's queue.
        return super().follow(alive or (lambda: _with_a_process(self.home)))

    def prunable(
        self,
        before: datetime,
        *,
        may_run: Callable[[int], bool] | None = None,
        give_up: Collection[str] = (),
    ) -> Pruning:
        return super().prunable(
            before, may_run=may_run or discovery.process_exists, give_up=give_up
        )

    def inspect_run(self, live: Live, run: str | None = None) -> losses.RunInspection:
        """Compare a whole run with the Set that `live` has open. Nothing is repeated.

        The default is the latest run that is over and that confirmed anything.
        """
        found = self._run(run)
        return losses.compare(found, self.accounts(found.name), live.inspect)

    def _run(self, name: str | None) -> Run:
        if name is None:
            over = (each for each in self.commands() if each.run.state != "alive")
            if latest := next((each.run for each in over if each.confirmed), None):
                return latest
            raise LookupError("No run that is over has confirmed a command.")
        if found := next((each for each in self.runs() if each.name == name.strip().lower()), None):
            return found
        raise LookupError(f"The journal has no run {name!r}.")

    def _alive(self, *, proven: bool = True) -> Collection[str]:
        """Its process exists and its port is open, as for a stalled Live too; or either one."""
        runs, ports = set[str](), set[int]()
        for each in read_connections(self.home):
            exists = discovery.process_exists(each.pid)
            if not proven and (exists or discovery.port_is_open(each.port)):
                runs.add(each.run)
            # With a fixed port, only the newest file can be the listener's.
            elif proven and exists and each.port not in ports and discovery.port_is_open(each.port):
                runs.add(each.run)
                ports.add(each.port)
        return runs


def audit(
    folder: str | PathLike[str] | None = None, catalogue: Catalogue = CATALOGUE
) -> LocalAudit:
    """Your own journal, or the one in `folder`: a journal, or the Punchin home that holds it."""
    if folder is None:
        return LocalAudit(journal_folder(default_home()), catalogue)
    return LocalAudit(find_journal(Path(folder)).absolute(), catalogue)


def _with_a_process(home: Path) -> set[str]:
    return {each.run for each in read_connections(home) if discovery.process_exists(each.pid)}
