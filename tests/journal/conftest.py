import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from punchin.core.kernel.ports import Record
from punchin.journal import DiskStore, MemoryStore, frames


@pytest.fixture(scope="session")
def performance():
    """Today's journal of the four workflows, a refusal, a crash and a restart."""
    store = MemoryStore()
    told = runpy.run_path(str(Path(__file__).with_name("make_format1.py")))["perform"](store)
    return {name: store.read(name) for name in store.contents}, told


class Sample:
    """A copy of that journal to tamper with. `file` is the crashed run's only one."""

    def __init__(self, files, told):
        self.files = files
        self.file, self.later_file = sorted(files)
        self.data = files[self.file]
        self.ids = SimpleNamespace(**{name: each["commandId"] for name, each in told.items()})
        self.told = {each["commandId"]: each["outcome"] for each in told.values()}
        self.placed = list(frames.scan_with_offsets(self.file.run, self.data))
        self.store = self.copy_to(MemoryStore())

    def copy_to(self, store):
        for name, data in self.files.items():
            file = store.create(name)
            file.write(data)
            file.close()
        return store

    def replace(self, data):
        self.store.contents[self.file].data = bytearray(data)

    def find(self, command, kind, index=0):
        """The offset of one of a command's records, and the record."""
        return [(at, r) for at, r in self.placed if (r.command, r.kind) == (command, kind)][index]

    def rewrite(self, change):
        """Give each record to `change`, and store what comes back under good checksums."""
        encoder = frames.Encoder(self.file.run)
        changed = (change(record) for _, record in self.placed)
        self.replace(b"".join(encoder.frame(*r[1:]) for r in changed if isinstance(r, Record)))


@pytest.fixture
def sample(performance):
    return Sample(*performance)


@pytest.fixture(params=["disk", "memory"])
def store(request, tmp_path):
    return DiskStore(tmp_path / "journal") if request.param == "disk" else MemoryStore()
