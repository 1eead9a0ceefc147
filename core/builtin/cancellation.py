"""Commands on other commands: finish or cancel one handle, or cancel them all."""

from collections.abc import Iterator
from typing import Any

import attrs
from attrs import field, frozen

from ..kernel import composition
from ..kernel.codec import SPARSE
from ..kernel.context import CommandView, Context
from ..kernel.inputs import Confirmed, Observed, Performed, Unreadable, overdue
from ..kernel.machine import Effect, Facts, Machine, Row, State
from ..kernel.proposals import Proposal
from ..kernel.refusals import HANDLE_LOST, HANDLE_NOT_ENDED, Blocker
from ..kernel.tools import AnyWorkflow, NoArguments, Snapshot, Workflow, argument
from ..text import counted
from .handles import id_argument, noun_of, view_handle


@frozen
class LetGo:
    """End early, but as planned. A machine with rows for it gives its finisher `release`."""


@frozen
class Finishing:
    """`last_look` is the handle's receipt just before it was released."""

    handles: tuple[str, ...]
    cancel: bool
    release: bool
    succeeded: bool = False
    last_look: dict[str, Any] | None = None
    let_go: bool = False


@frozen
class Handles:
    views: tuple[CommandView, ...]

    @property
    def all_ended(self) -> bool:
        """A handle whose own code failed is over, but its end was not seen."""
        return all(each.ended and each.outcome != "unknown" for each in self.views)


def releasable(finishing: Finishing, look: Observed[Handles]) -> bool:
    blocked = any(each.release_blockers for each in look.seen.views)
    return finishing.release and look.seen.all_ended and not blocked


def _settled(finishing: Finishing, look: Observed[Handles]) -> dict[str, Any]:
    """What keeps a handle from being released, such as the user's playback, is no failed stop."""
    return {"succeeded": releasable(finishing, look) if finishing.release else look.seen.all_ended}


def none_is_pending(_: Finishing, look: Observed[Handles]) -> bool:
    return all(each.outcome != "pending" for each in look.seen.views)


def cancel(finishing: Finishing, _: Confirmed) -> Iterator[Effect]:
    for handle in finishing.handles if finishing.cancel else ():
        yield composition.cancel(handle, emergency=not finishing.release)
    for handle in finishing.handles if finishing.let_go else ():
        yield composition.send(handle, LetGo())


def release(finishing: Finishing, _: Observed[Handles]) -> Iterator[Effect]:
    for handle in finishing.handles:
        yield composition.release(handle)


def _last_look(_: Finishing, look: Observed[Handles]) -> Facts:
    return {"succeeded": True, "last_look": look.seen.views[0].receipt}


# fmt: off
FINISH = Machine("finish", Finishing, [
    Row("idle", Confirmed, "requested", "cancelling", do=cancel),
    Row("cancelling", Performed, "cancel_sent", "looking"),
    # Only a handle that has ended by the first look is released; a later end needs a new finish.
    Row("looking", Observed, "release_requested", "releasing", when=releasable,
        do=release, cleanup=True, facts=_last_look),
    Row("releasing", Performed, "released", "done"),
    Row(("looking", "watching"), Observed, "settled", "done", when=none_is_pending,
        facts=_settled),
    Row("looking", Observed, "still_pending", "watching"),
    Row(("looking", "watching"), Unreadable, "lost_sight", "done", when=overdue),
], ended=["done"])
# fmt: on


def _observe(context: Context[Any], state: State[Finishing]) -> Handles:
    return Handles(tuple(view_handle(context, handle) for handle in state.data.handles))


_FINISHING: dict[str, Any] = {
    "machine": FINISH,
    "seen": Handles,
    "observe": _observe,
    "succeeded": lambda state: state.data.succeeded,
}


def handle_finisher(
    workflow: AnyWorkflow, *, name: str, description: str, released: str = "released"
) -> Workflow[Any, CommandView, Finishing]:
    """Declare the tool that cancels or finishes a handle. `released` names the receipt's flag."""
    noun = noun_of(workflow)

    @frozen
    class FinishHandle:
        id: str = id_argument(noun, "From the receipt that started it.")
        cancel: bool = argument("End it early, or retry a failed ending.", default=False)

    @frozen
    class FinishOrLetGo(FinishHandle):
        release: bool = argument("End it now, as complete.", default=False, metadata=SPARSE)

    def lets_go(arguments: FinishHandle) -> bool:
        return isinstance(arguments, FinishOrLetGo) and arguments.release and not arguments.cancel

    def ends_it(arguments: FinishHandle) -> bool:
        return arguments.cancel or lets_go(arguments)

    def guard(arguments: FinishHandle, handle: CommandView) -> Iterator[Blocker]:
        if not handle.of_this_run:
            yield HANDLE_LOST(f"This {noun} is from before a restart.", commandId=handle.id)
        elif not ends_it(arguments):
            if not handle.ended:
                yield HANDLE_NOT_ENDED(f"This {noun} has not ended.")
            yield from handle.release_blockers

    def propose(arguments: FinishHandle, handle: CommandView) -> Proposal[Finishing]:
        verb = "Let go of" if lets_go(arguments) else "Release the handle of"
        return Proposal(
            summary=f"{'Cancel' if arguments.cancel else verb} {noun} {handle.id}.",
            leaves_alone=f"Whatever the {noun} has already made or set.",
            details={f"{noun}Id": handle.id},
            data=Finishing((handle.id,), arguments.cancel, release=True, let_go=lets_go(arguments)),
        )

    def report(snapshot: Snapshot[Finishing, Handles]) -> dict[str, Any]:
        if snapshot.data.last_look:
            return {**snapshot.data.last_look, "retained": False, released: True}
        if snapshot.seen is None:
            return {f"{noun}Id": snapshot.data.handles[0], released: False}
        (handle,) = snapshot.seen.views
        return {**(handle.receipt or {}), released: not handle.retained}

    flag = {"released": field(type=bool, default=False, kw_only=True, metadata={"wire": released})}
    result = type(f"Finished{noun.title()}", (workflow.result,), flag)
    return Workflow(
        name=name,
        description=description,
        arguments=FinishOrLetGo if LetGo in workflow.machine.inputs else FinishHandle,
        follows=noun,
        result=attrs.frozen(result, auto_attribs=False),
        bind=lambda context, arguments: view_handle(context, arguments.id, workflow.name),
        guard=guard,
        propose=propose,
        report=report,
        is_stop=ends_it,
        **_FINISHING,
    )


@frozen
class Cancelled:
    """The receipt of each handle that was under way."""

    handles: tuple[dict[str, Any], ...]


def _running_handles(context: Context[Any], _: NoArguments) -> tuple[str, ...]:
    return tuple(each.id for each in context.commands.running() if each.has_handle)


CANCEL_ALL = Workflow(
    name="cancel_all_workflows",
    description=(
        "Emergency stop, in one call with no plan: cancels every command that is under way with a "
        "handle. Safe to resend. Only on the user's word."
    ),
    arguments=NoArguments,
    result=Cancelled,
    bind=_running_handles,
    guard=lambda *_: (),
    propose=lambda _, handles: Proposal(
        summary=f"Cancel {counted(len(handles), 'command')} under way.",
        leaves_alone="Whatever they did not start, such as other playback.",
        data=Finishing(handles, cancel=True, release=False),
    ),
    report=lambda now: Cancelled(
        tuple(each.receipt or {} for each in now.seen.views) if now.seen else ()
    ),
    is_stop=lambda _: True,
    needs_plan=False,
    brief=True,
    **_FINISHING,
)
