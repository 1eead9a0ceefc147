"""Commands that outlive their reply, and the tool that reads them."""

from typing import Any

from attrs import evolve, frozen

from ..kernel.context import CommandView, Context
from ..kernel.refusals import UNKNOWN_COMMAND, Refusal
from ..kernel.tools import AnyWorkflow, Reader, argument

_FINISHED = "This handle was finished or evicted; this is its last journaled state."
_RESTARTED = (
    "The script has restarted, so this handle cannot be controlled; this is its last journaled "
    "state."
)
_UNPROVEN = " How it ended is not recorded: a stop or release is unproven."


def view_handle(context: Context[Any], handle_id: str, tool: str | None = None) -> CommandView:
    """Look at a handle, or at the journal's last word on it. `tool` is what must have made it."""
    view = context.commands.view(handle_id)
    if view.receipt is None or tool not in (None, view.tool):
        raise Refusal(UNKNOWN_COMMAND(f"{handle_id!r} is not the ID of a started {tool}."))
    if view.retained:
        return view
    note = (_FINISHED if view.of_this_run else _RESTARTED) + _UNPROVEN * (view.outcome == "unknown")
    gone = {"outcome": view.outcome, "retained": False, "note": note}
    return evolve(view, receipt={**view.receipt, **gone})


def handle_reader(workflow: AnyWorkflow, *, name: str, description: str) -> Reader:
    """Declare the tool that reads one handle of `workflow`, or lists them all."""
    noun = noun_of(workflow)
    handle_id = id_argument(noun, "Omit it to list all.", default=None)

    @frozen
    class ReadHandle:
        id: str | None = handle_id
        wait_seconds: float = argument("Wait up to 30 s for it to settle.", default=0.0)

    def read(context: Context[Any], arguments: ReadHandle) -> object:
        if arguments.id is not None:
            return view_handle(context, arguments.id, workflow.name).receipt
        commands = context.commands
        return {f"{noun}s": [commands.view(id).receipt for id in commands.handles(workflow.name)]}

    def ready(context: Context[Any], arguments: ReadHandle) -> bool:
        return not any(
            (each.tool, each.outcome) == (workflow.name, "pending")
            and arguments.id in (None, each.id)
            for each in context.commands.running()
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


def noun_of(workflow: AnyWorkflow) -> str:
    if workflow.handle is None:
        raise ValueError(f"Workflow {workflow.name!r} has no handle rules.")
    return workflow.handle.noun


def id_argument(noun: str, description: str, **options: Any) -> Any:
    return argument(description, metadata={"wire": f"{noun}Id"}, **options)
