"""The journal: its format, its stores, one run's writer, and quick look-ups across runs."""

from .reader import JournalReader
from .stores import DiskStore, FileName, MemoryStore, OpenFile, Store
from .writer import JournalWriter

__all__ = [
    "DiskStore",
    "FileName",
    "JournalReader",
    "JournalWriter",
    "MemoryStore",
    "OpenFile",
    "Store",
]
