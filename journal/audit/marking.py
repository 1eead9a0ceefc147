"""Recording that a person has looked at a command of unknown outcome."""

import secrets
import time

from ...core.kernel.codec import MAX_TEXT
from ...core.kernel.ports import new_run
from ...core.kernel.records import FindingBody, StartBody
from ..stores import Store
from ..writer import JournalWriter
from .results import Command

TITLE = "A note"


class _Clock:
    def now(self) -> float:
        return time.monotonic()

    def epoch(self) -> float:
        return time.time()


def mark(store: Store, command: Command, note: str) -> None:
    """The note is a run of its own, since only its own run ever writes to a file."""
    if command.at is None:
        raise LookupError(f"{command.command_id} is not on record.")
    if all(each.outcome != "unknown" for each in command.family):
        raise ValueError(f"Its outcome is {command.outcome}. Only an unknown can be marked.")
    if not note.strip():
        raise ValueError("The note is empty. Say what you saw.")
    if len(note) > MAX_TEXT:
        raise ValueError(f"The note has {len(note):,} characters; the limit is {MAX_TEXT:,}.")
    run = new_run(_Clock(), secrets.SystemRandom(), store.runs())
    writer = JournalWriter(store, run, _Clock())
    writer.append("start", "", StartBody(run=run, instance=run, title=TITLE))
    writer.append(
        "finding", command.command_id, FindingBody(outcome=command.outcome, note=note.strip())
    )
    writer.append("end", "", {})
    writer.close()
    if writer.fault:
        raise OSError(f"The note could not be written: {writer.fault}")
