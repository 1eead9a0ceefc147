"""What the audit says of a command: in brief, and in full."""

from datetime import datetime
from typing import TypedDict

from attrs import frozen

from ...core import Blocker, NextCall, Outcome, Target
from ...core.kernel.composition import START
from ...core.kernel.records import Json
from ...core.note_changes import NoteChanges
from .files import Problem
from .runs import Run


@frozen(kw_only=True)
class Command:
    """`status` is a handle's last word on itself; `confirmed` means it was seen to start.

    `empty` means that its receipt says that it captured nothing.

    `finding` is the latest inspection since it ended: an observation, which proves nothing.
    `left_on` is what it saw still on. `looked_at` is the note of a person who has checked an
    `unknown`. `title` names what its run had open, and `world` is that thing's identity.

    `subcommands` are those that it started, such as a job's steps; it is their `parent`.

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
    looked_at: str | None = None
    parent: str | None = None
    subcommands: "tuple[Command, ...]" = ()

    @property
    def family(self) -> "list[Command]":
        """Itself, then all that were started for it, in order."""
        return [self, *(each for child in self.subcommands for each in child.family)]

    @property
    def needs_attention(self) -> bool:
        return self.unresolved or self.outcome == "partial"


@frozen
class NativeCall:
    """A call that raised may still have taken effect. One not `attempted` was never made."""

    name: str
    arguments: dict[str, Json]
    attempted: bool
    error: str | None

    @property
    def result(self) -> str:
        if not self.attempted:
            return f"not attempted ({self.error})" if self.error else "not attempted"
        return f"raised {self.error}" if self.error else "returned"


@frozen(kw_only=True)
class Transition:
    """What the machine was told, the event that it decided on, and the calls made for that."""

    at: datetime
    sequence: int
    cause: str | None = None
    seen: Json = None
    event: str | None = None
    calls: tuple[NativeCall, ...] = ()


@frozen(kw_only=True)
class Account(Command):
    """`observed` is the last receipt. `repeats` counts confirms that came again and did nothing.

    `next_calls` do what the `next_step` advises. `damage` is the first met in looking it up.
    """

    arguments: dict[str, Json]
    plan: dict[str, Json]
    changes: tuple[str, ...]
    warnings: list[str]
    steps: tuple[Transition, ...]
    observed: Json
    blockers: tuple[Blocker, ...]
    repeats: int
    inspections: tuple[dict[str, Json], ...]
    notes: NoteChanges | None
    known: tuple[str, ...] = ()
    not_known: tuple[str, ...] = ()
    next_step: str = ""
    next_calls: tuple[NextCall, ...] = ()
    subcommands: "tuple[Account, ...]" = ()
    damage: Problem | None = None

    @property
    def calls(self) -> list[NativeCall]:
        """All that was done for it, by its subcommands too, in order."""
        steps = sorted(self._all_steps(), key=lambda step: step.sequence)
        return [call for step in steps for call in step.calls if call.name != START]

    @property
    def only_started_others(self) -> bool:
        """Whether its subcommands made every call, as a job's steps do."""
        by_others = sum(len(each.calls) for each in self.subcommands)
        return bool(self.subcommands) and len(self.calls) == by_others

    def _all_steps(self) -> list[Transition]:
        return [*self.steps, *(step for each in self.subcommands for step in each._all_steps())]


class ExportedRecord(TypedDict):
    """`outcome` is a receipt's. A line of kind `damage` has only its `run` and `body`."""

    run: str
    sequence: int | None
    at: str | None
    commandId: str | None
    outcome: Outcome | None
    kind: str
    body: Json
