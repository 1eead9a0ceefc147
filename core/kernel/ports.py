"""What an engine needs from outside: a world, a journal, a clock and fresh IDs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from .machine import Effect

Kind = Literal[
    "file", "start", "plan", "intent", "mark", "input", "event", "call", "receipt", "repeat",
    "finding", "end",
]  # fmt: skip


class Record(NamedTuple):
    """One entry of the journal. `at` is epoch seconds; `command` is empty if there is none."""

    run: str
    sequence: int
    at: float
    kind: Kind
    command: str
    body: Any


class World(Protocol):
    """The thing being driven. Workflows read it through methods of its own."""

    def perform(self, effect: Effect) -> None:
        """Make one call, and raise if it fails."""
        ...

    def version(self) -> int:
        """A count that rises whenever an ID comes to mean something else."""
        return 0

    def is_recognizable(self) -> bool:
        """Whether `identity` tells it from others. If not, no crash is cleaned up after in it."""
        return True

    def identity(self) -> str:
        """What tells this world from another after a restart, such as a file's path."""
        return ""


class Journal(Protocol):
    """One run's writer. No method raises: `fault` says why records are not reaching the disk."""

    run: str
    fault: str | None
    next_sequence: int

    def append(self, kind: Kind, command: str, body: Any) -> Record: ...

    def sync(self) -> bool:
        """Make everything appended durable, on a fresh file if the last one failed."""
        ...


class Archive(Protocol):
    """Bounded look-ups in every run's records. What cannot be read is left out."""

    def of_command(self, command: str) -> Sequence[Record]: ...

    def runs(self) -> Sequence[str]:
        """Every run on record, oldest first."""
        ...

    def latest(self, kind: Kind) -> Sequence[Record]:
        """The records of one kind in the newest few files, oldest first."""
        ...

    def after(self, run: str, sequence: int, kind: Kind) -> Sequence[Record]:
        """The next records of one kind in a run; empty only if there are no more."""
        ...

    def backwards(self, run: str, *kinds: Kind) -> Iterator[Record]:
        """A whole run's records of some kinds, newest first. It alone raises `OSError`."""
        ...


class Clock(Protocol):
    def now(self) -> float:
        """Seconds that never go back, whatever is done to the wall clock."""
        ...

    def epoch(self) -> float:
        """The wall clock, for people to read. Nothing is timed by it."""
        ...


class Ids(Protocol):
    def getrandbits(self, k: int, /) -> int: ...


_COMMAND_ID = re.compile(r"[0-9a-f]{8}-([0-9a-z]{12})-([0-9]{1,10})")
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def new_run(clock: Clock, ids: Ids, earlier: Iterable[str] = ()) -> str:
    """Name a run: milliseconds, then chance, in base 36.

    It sorts after each `earlier` run, whatever the clock says.
    """
    after = (int(run[:8], 36) + 1 for run in earlier if not run.startswith("zzzzzzzz"))
    milliseconds = max([int(clock.epoch() * 1000) % 36**8, *after])
    number = milliseconds * 36**4 + ids.getrandbits(32) % 36**4
    return "".join(_DIGITS[number // 36**place % 36] for place in reversed(range(12)))


def new_command_id(journal: Journal, ids: Ids) -> str:
    """Chance comes first, so that short prefixes differ; the rest says where the plan is kept."""
    return f"{ids.getrandbits(32):08x}-{journal.run}-{journal.next_sequence}"


def locate(command_id: str) -> tuple[str, int] | None:
    """The run and the sequence number of a command's plan; None if this is no command ID."""
    match = _COMMAND_ID.fullmatch(command_id)
    return (match[1], int(match[2])) if match else None
