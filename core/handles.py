"""Tools for commands that outlive their reply: read one, finish or cancel one, cancel all."""

from collections.abc import Iterator
from typing import Any

import attrs
from attrs import field, frozen

from .inputs import Confirmed, Observed, Performed, Unreadable, overdue
from .machine import Effect, Machine, Row, State
from .proposals import Proposal
from .refusals import HANDLE_LOST, HANDLE_NOT_ENDED, UNKNOWN_COMMAND, Blocker, Outcome, Refusal
from .runner import Context
from .tools import NoArguments, Reader, Snapshot, Workflow, argument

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
        return HandleView(handle_id, runner.receipt(command), *status, True, True, tuple(blockers))
    this_run = context.ledger.of_this_run(handle_id)
    note = (_FINISHED if this_run else _RESTARTED) + _UNPROVEN * (story.outcome == "unknown")
    receipt = {**story.observed, "outcome": story.outcome, "retained": False, "note": note}
    return HandleView(handle_id, receipt, story.outcome, True, story.final, False, this_run)


def handle_reader(workflow: Workflow[Any, Any, Any], *, name: str, description: str) -> Reader:
    """Declare the tool that reads one handle of `workflow`, or lists them all."""
    noun = _noun(workflow)
    handle_id = _id_argument(noun, "Omit it to list the retained handles.", default=None)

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
        read=read,
        ready=ready,
    )


@frozen
class Finishing:
    handles: tuple[str, ...]
    cancel: bool
    release: bool
    succeeded: bool = False


@frozen
class Handles:
    views: tuple[HandleView, ...]


def _cancel_and_release(finishing: Finishing, _: Confirmed) -> Iterator[Effect]:
    for handle in finishing.handles:
        if finishing.cancel:
            yield Effect("cancel_handle", {"handle": handle}, always=True)
        if finishing.release:
            yield Effect("release_handle", {"handle": handle})


def _none_is_pending(_: Finishing, observed: Observed[Handles]) -> bool:
    return all(each.outcome != "pending" for each in observed.seen.views)


def _whether_all_ended(_: Finishing, observed: Observed[Handles]) -> dict[str, bool]:
    views = observed.seen.views
    return {"succeeded": all(each.ended and not each.release_blockers for each in views)}


FINISH = Machine(
    "finish",
    Finishing,
    [
        Row("idle", Confirmed, "requested", "sending", do=_cancel_and_release),
        Row("sending", Performed, "sent", "watching"),
        Row(
            "watching", Observed, "settled", "done", when=_none_is_pending, facts=_whether_all_ended
        ),
        Row("watching", Unreadable, "lost_sight", "done", when=overdue),
    ],
    ended=["done"],
)


def _perform(context: Context[Any], effect: Effect) -> None:
    handle_id = effect.arguments["handle"]
    if effect.name == "cancel_handle":
        context.runner.cancel(handle_id)
    elif (handle := view(context, handle_id)).ended and not handle.release_blockers:
        context.runner.handles.pop(handle_id, None)


def _observe(context: Context[Any], state: State[Finishing]) -> Handles:
    return Handles(tuple(view(context, handle) for handle in state.data.handles))


_FINISHING: dict[str, Any] = {
    "machine": FINISH,
    "seen": Handles,
    "observe": _observe,
    "perform": _perform,
    "succeeded": lambda state: state.data.succeeded,
}


def handle_finisher(
    workflow: Workflow[Any, Any, Any], *, name: str, description: str, released: str = "released"
) -> Workflow[Any, HandleView, Finishing]:
    """Declare the tool that cancels or finishes a handle. `released` names the receipt's flag."""
    noun = _noun(workflow)

    @frozen
    class FinishHandle:
        id: str = _id_argument(noun, "From the receipt that started it.")
        cancel: bool = argument("End it early, or retry a failed ending.", default=False)

    def guard(arguments: FinishHandle, handle: HandleView) -> Iterator[Blocker]:
        if not handle.controllable:
            yield HANDLE_LOST(f"This {noun} is from before a restart.", commandId=handle.id)
        elif not arguments.cancel:
            if not handle.ended:
                yield HANDLE_NOT_ENDED(f"This {noun} has not ended.")
            yield from handle.release_blockers

    def propose(arguments: FinishHandle, handle: HandleView) -> Proposal[Finishing]:
        verb = "Cancel" if arguments.cancel else "Release the handle of"
        return Proposal(
            summary=f"{verb} {noun} {handle.id}.",
            leaves_alone=f"Whatever the {noun} has already made or set.",
            details={f"{noun}Id": handle.id},
            data=Finishing((handle.id,), arguments.cancel, release=True),
        )

    def report(snapshot: Snapshot[Finishing, Handles]) -> dict[str, Any]:
        if snapshot.seen is None:
            return {f"{noun}Id": snapshot.data.handles[0], released: False}
        (handle,) = snapshot.seen.views
        return {**handle.receipt, released: not handle.retained}

    flag = {"released": field(type=bool, default=False, kw_only=True, metadata={"wire": released})}
    result = type(f"Finished{noun.title()}", (workflow.result,), flag)
    return Workflow(
        name=name,
        description=description,
        arguments=FinishHandle,
        result=attrs.frozen(result, auto_attribs=False),
        bind=lambda context, arguments: view(context, arguments.id, workflow.name),
        guard=guard,
        propose=propose,
        report=report,
        is_cancel=lambda arguments: arguments.cancel,
        replies_at_once=True,
        **_FINISHING,
    )


@frozen
class Cancelled:
    """The receipt of each handle that was under way."""

    handles: tuple[dict[str, Any], ...]


def _running_handles(context: Context[Any], _: NoArguments) -> tuple[str, ...]:
    return tuple(each.id for each in context.runner.handles.values() if not each.ended)


CANCEL_ALL = Workflow(
    name="cancel_all_workflows",
    description=(
        "Emergency stop, in one call with no plan: releases Punchin's own holds and stops its own "
        "take, and touches nothing else. Safe to resend. Only on the user's word."
    ),
    arguments=NoArguments,
    result=Cancelled,
    bind=_running_handles,
    guard=lambda *_: (),
    propose=lambda _, handles: Proposal(
        summary=f"Cancel the {len(handles)} workflows under way.",
        leaves_alone="Everything that Punchin did not start.",
        data=Finishing(handles, cancel=True, release=False),
    ),
    report=lambda now: Cancelled(
        tuple(each.receipt for each in now.seen.views) if now.seen else ()
    ),
    is_cancel=lambda _: True,
    needs_plan=False,
    **_FINISHING,
)


def _noun(workflow: Workflow[Any, Any, Any]) -> str:
    if workflow.handle is None:
        raise ValueError(f"Workflow {workflow.name!r} has no handle rules.")
    return workflow.handle.noun


def _id_argument(noun: str, description: str, **options: Any) -> Any:
    return argument(description, metadata={"wire": f"{noun}Id"}, **options)
