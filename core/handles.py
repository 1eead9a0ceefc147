"""Commands that outlive their reply, and the tool that reads them."""

from contextlib import suppress
from typing import Any

from attrs import field, frozen

from .refusals import UNKNOWN_COMMAND, Blocker, Outcome, Refusal
from .runner import Context
from .tools import Reader, Workflow, argument

_FINISHED = "This handle was finished or evicted; this is its last journaled state."
_RESTARTED = (
    "The script has restarted, so this handle cannot be controlled; this is its last journaled "
    "state."
)
_UNPROVEN = " How it ended is not recorded: a stop or release is unproven."


@frozen
class HandleView:
    """One handle now. A plan binds only its ID, so no change of status voids a cancel."""

    id: str
    receipt: dict[str, Any] = field(eq=False)
    outcome: Outcome = field(eq=False)
    ended: bool = field(eq=False)
    ended_cleanly: bool = field(eq=False)
    retained: bool = field(eq=False)
    controllable: bool = field(eq=False, default=True)
    release_blockers: tuple[Blocker, ...] = field(eq=False, default=())


def view(context: Context[Any], handle_id: str, tool: str | None = None) -> HandleView:
    """Look at a handle, or at the journal's last word on it. `tool` is what must have made it."""
    runner, story = context.runner, context.ledger.story(handle_id)
    if story.observed is None or tool not in (None, story.tool):
        found = f"{handle_id!r} is not the ID of a started {tool}."
        raise Refusal(UNKNOWN_COMMAND(found))
    if command := runner.handles.get(handle_id):
        rules = command.workflow.handle
        blockers = rules.release_guard(runner.snapshot(command)) if rules and command.ended else ()
        status = (command.outcome, command.ended, command.ended_cleanly)
        receipt = story.observed
        # A cancel binds this view, so a fault in the handle's own report must not refuse it.
        with suppress(Exception):
            receipt = runner.receipt(command)
        return HandleView(handle_id, receipt, *status, True, True, tuple(blockers))
    this_run = context.ledger.of_this_run(handle_id)
    note = (_FINISHED if this_run else _RESTARTED) + _UNPROVEN * (story.outcome == "unknown")
    receipt = {**story.observed, "outcome": story.outcome, "retained": False, "note": note}
    return HandleView(handle_id, receipt, story.outcome, True, story.final, False, this_run)


def handle_reader(workflow: Workflow[Any, Any, Any], *, name: str, description: str) -> Reader:
    """Declare the tool that reads one handle of `workflow`, or lists them all."""
    noun = noun_of(workflow)
    handle_id = id_argument(noun, "Omit it to list the retained handles.", default=None)

    @frozen
    class ReadHandle:
        id: str | None = handle_id
        wait_seconds: float = argument("Wait up to 30 s for it to settle.", default=0.0)

    def read(context: Context[Any], arguments: ReadHandle) -> object:
        if arguments.id is not None:
            return view(context, arguments.id, workflow.name).receipt
        runner = context.runner
        return {f"{noun}s": [runner.receipt(each) for each in runner.handles_of(workflow.name)]}

    def ready(context: Context[Any], arguments: ReadHandle) -> bool:
        return not any(
            command.outcome == "pending" and arguments.id in (None, command.id)
            for command in context.runner.handles_of(workflow.name)
        )

    return Reader(
        name=name,
        description=description,
        arguments=ReadHandle,
        result=workflow.result,
        listing=(f"{noun}s", workflow.result),
        follows=noun,
        read=read,
        ready=ready,
    )


def noun_of(workflow: Workflow[Any, Any, Any]) -> str:
    if workflow.handle is None:
        raise ValueError(f"Workflow {workflow.name!r} has no handle rules.")
    return workflow.handle.noun


def id_argument(noun: str, description: str, **options: Any) -> Any:
    return argument(description, metadata={"wire": f"{noun}Id"}, **options)
