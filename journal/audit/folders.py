"""A journal's folder as people leave it: which one is meant, and what in it is not read."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ..stores import DiskStore


def find_journal(given: Path) -> Path:
    """The journal that a path means: itself, or the one in a Punchin home."""
    given = given.expanduser()
    if not given.exists():
        raise FileNotFoundError(f"{given} does not exist.")
    if not given.is_dir():
        advice = "Unzip it first." if given.suffix.lower() == ".zip" else "Give the journal's."
        raise NotADirectoryError(f"{given} is not a folder. {advice}")
    if (given / "journal").is_dir():
        return given / "journal"
    if any(_journal_files(given)) and not DiskStore(given).runs():
        raise ValueError(f"{given} holds one run. Give the folder above it.")
    return given


def ignored(store: DiskStore) -> Iterator[str]:
    """The files and folders that look like part of the journal, but are not named as its are."""
    runs = set(store.runs())
    yield from (path.name for path in _journal_files(store.folder))
    for folder in sorted(store.folder.glob("*/")):
        if folder.name in runs:
            # Listed first, so that a file which a running script adds meanwhile is no stranger.
            present = [f"{folder.name}/{path.name}" for path in _journal_files(folder)]
            read = set(map(str, store.files(folder.name)))
            yield from (name for name in present if name not in read)
        elif any(chain.from_iterable(map(_journal_files, [folder, *folder.glob("*/")]))):
            yield folder.name


def _journal_files(folder: Path) -> list[Path]:
    """On other systems' disks, macOS keeps each file's attributes in a `._` file beside it."""
    found = (path for path in folder.glob("*") if ".journal" in path.name.lower())
    return sorted(path for path in found if not path.name.startswith("._"))
