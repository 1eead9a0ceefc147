"""What the audit says of a command: in brief, and in full."""

from datetime import datetime
from typing import Any

from attrs import frozen

from ...core import Blocker, Outcome, Target
from .files import Problem
from .reversals import NoteChanges
from .runs import Run


@frozen(kw_only=True)
class Command:
    """`status` is a take's or hold's last word on itself; `confirmed` means it was seen to start.

    `empty` means that its receipt says that it captured nothing.

    `finding` is the latest inspection since it ended: an observation, which proves nothing.
    `left_on` is what it saw still on: `record`, `clip` or a control. `title` names what its run had
    open, and `world` is that Set's path.

    A clean-up after a restart `recovers` an unfinished command, which is `recovered_by` it.
    """

    command_id: str
    tool: str
    at: datetime | None
    last_at: datetime | None
    targets: tuple[Target, ...]
    summary: str
    outcome: Outcome
    final: bool
    status: str | None
    empty: bool
    confirmed: bool
    finding: str | None
    left_on: tuple[str, ...] | None
    unresolved: bool
    title: str
    world: str
    simulated: bool | None
    run: Run
    recovers: str | None = None
    recovered_by: str | None = None


@frozen
class NativeCall:
    """A call that raised may still have taken effect. One not `attempted` was never made."""

    name: str
    arguments: Any
    attempted: bool
    error: str | None

    @property
    def result(self) -> str:
        if not self.attempted:
            return f"not attempted ({self.error})" if self.error else "not attempted"
        return f"raised {self.error}" if self.error else "returned"


@frozen(kw_only=True)
class Step:
    """What the machine was told, the event that it decided on, and the calls made for that."""

    at: datetime
    cause: str | None = None
    seen: Any = None
    event: str | None = None
    calls: tuple[NativeCall, ...] = ()


@frozen(kw_only=True)
class Account(Command):
    """`observed` is the last receipt. `repeats` counts confirms that came again and did nothing.

    `damage` is the first that was met in looking it up.
    """

    arguments: Any
    plan: dict[str, Any]
    warnings: Any
    steps: tuple[Step, ...]
    observed: Any
    blockers: tuple[Blocker, ...]
    repeats: int
    inspections: tuple[dict[str, Any], ...]
    notes: NoteChanges | None
    known: tuple[str, ...] = ()
    not_known: tuple[str, ...] = ()
    next_step: str = ""
    damage: Problem | None = None

    @property
    def calls(self) -> list[NativeCall]:
        return [call for step in self.steps for call in step.calls]
