"""Look-ups that read only a few files, however long the journal is. They run inside Live too."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from ..core.kernel.ports import Kind, Record, locate
from . import frames
from .stores import FileName, Store

# Each loading of the script starts a file, so small ones with nothing to tell do not count.
_LATEST_FILES = 6
_SMALL_BYTES = 64 << 10
_MOST_OPENED = 64
_LATEST_RUNS = 4


class JournalReader:
    """A file that cannot be read is passed over: a damaged journal must not stop a show."""

    def __init__(self, store: Store):
        self.store = store

    def of_command(self, command: str) -> list[Record]:
        """A command's records, from its plan to the end of the file with its final receipt."""
        if (place := locate(command)) is None:
            return []
        run, sequence = place
        found: dict[int, Record] = {}
        for name in self._files_from(run, sequence):
            for record in frames.of_command(run, self._read(name), command):
                found.setdefault(record.sequence, record)
            if any(each.kind == "receipt" and each.body["final"] for each in found.values()):
                break
            if not found and name.first > sequence:
                break
        return _in_order(found.values())

    def runs(self) -> list[str]:
        return _listed(self.store.runs)

    def reached(self) -> dict[str, int]:
        """The last sequence number so far of each of the newest runs."""
        lasts = (
            frames.last_record(run, self._read(name))
            for run in self.runs()[-_LATEST_RUNS:]
            for name in _listed(self.store.files, run)[-2:]
        )
        return {last.run: last.sequence for last in lasts if last}

    def latest(self, kind: Kind) -> list[Record]:
        found, counted = list[Record](), 0
        for name in islice(self._newest_files(), _MOST_OPENED):
            data = self._read(name)
            records = list(frames.of_kind(name.run, data, kind))
            found += records
            counted += bool(records) or len(data) > _SMALL_BYTES
            if counted == _LATEST_FILES:
                break
        return _in_order(found)

    def after(self, run: str, sequence: int, kind: Kind) -> list[Record]:
        for name in self._files_from(run, sequence + 1):
            records = frames.of_kind(run, self._read(name), kind, after=sequence)
            if found := list(islice(records, 64)):
                return found
        return []

    def backwards(self, run: str, *kinds: Kind) -> Iterator[Record]:
        """Unlike the others this raises, so that no unread file passes for an empty one."""
        for name in reversed(self.store.files(run)):
            data = self.store.read(name)
            yield from reversed(
                _in_order(record for kind in kinds for record in frames.of_kind(run, data, kind))
            )

    def _files_from(self, run: str, sequence: int) -> list[FileName]:
        """The files that can hold `sequence` or later. After a disk fault, several can hold it."""
        files = _listed(self.store.files, run)
        firsts = sorted({name.first for name in files if name.first <= sequence})
        earliest = firsts[-2:][0] if firsts else 0
        return [name for name in files if name.first >= earliest]

    def _newest_files(self) -> Iterator[FileName]:
        for run in reversed(self.runs()):
            yield from reversed(_listed(self.store.files, run))

    def _read(self, name: FileName) -> bytes:
        with suppress(OSError):
            return self.store.read(name)
        return b""


def _listed(list_them: Callable[..., list], *arguments: str) -> list:
    with suppress(OSError):
        return list_them(*arguments)
    return []


def _in_order(records: Iterable[Record]) -> list[Record]:
    once = {(record.run, record.sequence): record for record in records}
    return [once[place] for place in sorted(once)]
