"""Where journal files are kept: in a folder, or in memory."""

import errno
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

_RUN = re.compile(r"[0-9a-z]{12}")
_FILE = re.compile(r"([0-9]+)-([0-9]+)\.journal")

# From macOS's <sys/fcntl.h>; Python does not name it.
_F_BARRIERFSYNC = 85


class FileName(NamedTuple):
    """The `number`th file of a run, whose first record has sequence `first`."""

    run: str
    number: int
    first: int

    def __str__(self) -> str:
        return f"{self.run}/{self.number:06}-{self.first}.journal"


class OpenFile(Protocol):
    def write(self, data: bytes) -> None:
        """Append all of `data`, so that it outlives this process."""
        ...

    def sync(self) -> None:
        """Make what was written outlive a power cut."""
        ...

    def close(self) -> None: ...


class Store(Protocol):
    """Append-only files, grouped by run. Every failure is an `OSError`."""

    def create(self, name: FileName) -> OpenFile:
        """Start a new file. It is an error if the file exists."""
        ...

    def runs(self) -> list[str]:
        """Every run, sorted, which puts the oldest first."""
        ...

    def files(self, run: str) -> list[FileName]:
        """A run's files, sorted; none for an unknown run."""
        ...

    def read(self, name: FileName) -> bytes: ...

    def delete(self, name: FileName) -> None: ...


class DiskStore:
    """One owner-only folder for each run."""

    def __init__(self, folder: Path):
        self.folder = folder

    def path(self, name: FileName) -> Path:
        return self.folder / str(name)

    def create(self, name: FileName) -> OpenFile:
        path = self.path(name)
        for folder in (self.folder.parent, self.folder, path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        file = _DiskFile(path)
        # A new file is durable only once its folder is. Windows cannot open folders, nor needs to.
        for folder in (path.parent, self.folder):
            with suppress(OSError):
                descriptor = os.open(folder, os.O_RDONLY)
                try:
                    _sync(descriptor)
                finally:
                    os.close(descriptor)
        return file

    def runs(self) -> list[str]:
        return sorted(name for name in _names_in(self.folder) if _RUN.fullmatch(name))

    def files(self, run: str) -> list[FileName]:
        matches = map(_FILE.fullmatch, _names_in(self.folder / run))
        return sorted(FileName(run, int(match[1]), int(match[2])) for match in matches if match)

    def read(self, name: FileName) -> bytes:
        return self.path(name).read_bytes()

    def delete(self, name: FileName) -> None:
        self.path(name).unlink()
        with suppress(OSError):
            self.path(name).parent.rmdir()


def _names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 - names alone, and far quicker than paths
    except (FileNotFoundError, NotADirectoryError):
        return []


def _sync(descriptor: int) -> None:
    if not (sys.platform == "darwin" and _barrier(descriptor)):
        getattr(os, "fdatasync", os.fsync)(descriptor)


def _barrier(descriptor: int) -> bool:
    """macOS's fsync lets the drive reorder writes. False if Live or the disk lacks the cure."""
    try:
        import fcntl

        fcntl.fcntl(descriptor, _F_BARRIERFSYNC)
    except ImportError:
        return False
    except OSError as error:
        if error.errno in (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY):
            return False
        raise
    return True


class _DiskFile:
    def __init__(self, path: Path):
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        self._descriptor = os.open(path, flags, 0o600)
        self._path = str(path)

    def write(self, data: bytes) -> None:
        while data:
            data = data[os.write(self._descriptor, data) :]

    def sync(self) -> None:
        _sync(self._descriptor)
        # Writes to a deleted file succeed, and keep nothing.
        if not os.access(self._path, os.F_OK):
            raise FileNotFoundError("the journal file was deleted while in use")

    def close(self) -> None:
        os.close(self._descriptor)


class MemoryFile:
    def __init__(self) -> None:
        self.data = bytearray()
        self.synced = 0

    def write(self, data: bytes) -> None:
        self.data += data

    def sync(self) -> None:
        self.synced = len(self.data)

    def close(self) -> None:
        pass


class MemoryStore:
    """The same files, kept in memory. Each knows how much of it a power cut would spare."""

    def __init__(self) -> None:
        self.contents: dict[FileName, MemoryFile] = {}

    def create(self, name: FileName) -> OpenFile:
        if name in self.contents:
            raise FileExistsError(str(name))
        file = self.contents[name] = MemoryFile()
        return file

    def runs(self) -> list[str]:
        return sorted({name.run for name in self.contents})

    def files(self, run: str) -> list[FileName]:
        return sorted(name for name in self.contents if name.run == run)

    def read(self, name: FileName) -> bytes:
        if name not in self.contents:
            raise FileNotFoundError(str(name))
        return bytes(self.contents[name].data)

    def delete(self, name: FileName) -> None:
        if self.contents.pop(name, None) is None:
            raise FileNotFoundError(str(name))
