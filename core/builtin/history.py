"""Tools that read the record: one command's receipt, and the stream of all receipts."""

import re
from collections.abc import Sequence
from typing import Any

from attrs import evolve, field, frozen

from ..kernel.codec import SPARSE, from_wire, parse_arguments, to_wire
from ..kernel.context import Context
from ..kernel.ports import Archive, Record, locate
from ..kernel.projections import Projection, asked_for, look_up
from ..kernel.refusals import INVALID_ARGUMENTS, UNKNOWN_COMMAND, Blocker, Outcome, Refusal
from ..kernel.subcommands import subcommand_ids
from ..kernel.tools import Reader, argument

RECENT_COMMANDS = 20
_UPDATES_A_REPLY = 32

MEANINGS: dict[Outcome, str] = {
    "planned": "Not confirmed so far, and still can be.",
    "not_executed": "It never ran, and never can.",
    "refused": "A guard said no; nothing was written.",
    "pending": "Accepted; it has not settled yet.",
    "applied": "Written, or no write was needed, and read back as planned.",
    "partial": "A write was attempted, and the result differs from the plan.",
    "unknown": "The record cannot say how it ended. Inspect it; do not repeat it.",
}


@frozen
class ReceiptQuery:
    command_id: str | None = argument("Omit it to list recent commands.", default=None)


@frozen
class SubcommandOutcome:
    command_id: str
    tool: str
    outcome: Outcome


@frozen(kw_only=True)
class CommandReceipt:
    """`observed` is the last receipt on record; `at` is when it was planned, in epoch ms.

    An `unknown` command lists the `subcommands` that it started, which know their own outcomes.
    """

    command_id: str
    tool: str
    at: int
    outcome: Outcome
    meaning: str
    summary: str
    requested: dict[str, Any] | None = None
    observed: Any = None
    blockers: tuple[Blocker, ...] = ()
    subcommands: tuple[SubcommandOutcome, ...] = field(default=(), metadata=SPARSE)


def receipt_of(recorded: Projection, *, whole: bool = True) -> CommandReceipt:
    if locate(recorded.id) is None:
        raise Refusal(UNKNOWN_COMMAND(f"{recorded.id!r} is not a command ID."))
    return CommandReceipt(
        command_id=recorded.id,
        tool=recorded.tool,
        at=int(recorded.at * 1000),
        outcome=recorded.outcome,
        meaning=MEANINGS[recorded.outcome],
        summary=recorded.plan.get("summary", "The journal holds no plan for it."),
        requested=recorded.plan if whole else None,
        observed=recorded.observed if whole else None,
        blockers=tuple(from_wire(blocker, Blocker) for blocker in recorded.blockers if whole),
    )


def _in_full(archive: Archive, recorded: Projection) -> CommandReceipt:
    receipt = receipt_of(recorded)
    ids = subcommand_ids(archive, recorded.id) if recorded.outcome == "unknown" else ()
    started = (look_up(archive, each) for each in ids)
    outcomes = tuple(SubcommandOutcome(each.id, each.tool, each.outcome) for each in started)
    return evolve(receipt, subcommands=outcomes)


def listing(commands: Sequence[Projection]) -> dict[str, list[CommandReceipt]]:
    return {
        "commands": [
            receipt_of(recorded, whole=False) for recorded in commands if locate(recorded.id)
        ]
    }


def _read_receipt(context: Context[Any], query: ReceiptQuery) -> object:
    if query.command_id is None:
        return listing(context.history.recent(RECENT_COMMANDS))
    return _in_full(context.history.archive, context.history.find(query.command_id))


def read_from_archive(archive: Archive, arguments: object) -> dict[str, Any]:
    """The same answer from the files alone, for when no engine is there to give it."""
    query = parse_arguments(arguments, ReceiptQuery)
    if query.command_id is not None:
        receipt = _in_full(archive, look_up(archive, query.command_id))
        return {**to_wire(receipt), "stateVersion": None}
    plans = reversed(asked_for(archive)[-RECENT_COMMANDS:])
    commands = [look_up(archive, plan.command) for plan in plans]
    return {**to_wire(listing(commands)), "stateVersion": None}


GET_COMMAND_RECEIPT = Reader(
    name="get_command_receipt",
    description=(
        "What became of a command, from the journal. Use it after a lost reply, before doing "
        "anything again. A plan's token is its commandId."
    ),
    arguments=ReceiptQuery,
    result=CommandReceipt,
    listing=("commands", CommandReceipt),
    read=_read_receipt,
)


@frozen
class UpdateQuery:
    after: str | None = argument(
        "An earlier position. Omit it to start from the present.", default=None
    )
    wait_seconds: float = argument("Wait up to 30 s for something new.", default=0.0)


@frozen(kw_only=True)
class Update:
    """A command's receipt changed. Resume a stream after its `position`."""

    position: str
    at: int
    command_id: str
    tool: str
    outcome: Outcome
    final: bool
    observed: Any


@frozen
class Updates:
    events: tuple[Update, ...]
    position: str


def _receipts(context: Context[Any], query: UpdateQuery) -> Sequence[Record]:
    if query.after is None:
        return ()
    if not (position := re.fullmatch(r"([0-9a-z]{12}):([0-9]{1,10})", query.after)):
        raise Refusal(INVALID_ARGUMENTS(f"after must be a position, not {query.after!r}."))
    history, run = context.history, position[1]
    if run not in history.runs and run not in history.archive.runs():
        found = f"The position {query.after!r} is from another journal, or has been pruned."
        raise Refusal(INVALID_ARGUMENTS(f"{found} Omit it to start from the present."))
    return history.receipts_after(run, int(position[2]))[:_UPDATES_A_REPLY]


def _read_updates(context: Context[Any], query: UpdateQuery) -> Updates:
    updates = tuple(
        Update(
            position=f"{record.run}:{record.sequence}",
            at=int(record.at * 1000),
            command_id=record.command,
            tool=record.body["tool"],
            outcome=record.body["outcome"],
            final=record.body["final"],
            observed=record.body.get("observed"),
        )
        for record in _receipts(context, query)
    )
    end = f"{context.history.run}:{context.history.position}"
    return Updates(updates, updates[-1].position if updates else end)


def _has_news(context: Context[Any], query: UpdateQuery) -> bool:
    # A position in another run is answered at once, so that no wait reads the disk each tick.
    this_run = query.after is not None and query.after.startswith(context.history.run)
    return not this_run or bool(_receipts(context, query))


GET_EVENTS = Reader(
    name="get_events",
    description="Every change to any command's receipt since a position, oldest first.",
    arguments=UpdateQuery,
    result=Updates,
    read=_read_updates,
    ready=_has_news,
)
