"""The tool that gives an input of your own to a running handle."""

from collections.abc import Iterator
from typing import Any

import attrs
from attrs import frozen

from ..kernel import composition
from ..kernel.context import CommandView, Context
from ..kernel.inputs import ENGINE_INPUTS, Confirmed, Performed, a_call_failed
from ..kernel.machine import Effect, Machine, Row, State
from ..kernel.proposals import Proposal
from ..kernel.refusals import HANDLE_LOST, ILLEGAL_INPUT, Blocker
from ..kernel.tools import AnyWorkflow, Workflow
from .handles import id_argument, noun_of, view_handle


def _not_attempted(_: object, performed: Performed) -> bool:
    return not performed.calls[0].attempted


def handle_input(workflow: AnyWorkflow, input: type, *, name: str, description: str) -> AnyWorkflow:
    """Declare the tool that sends an `input` to a handle of `workflow`, by plan and confirm.

    It takes the handle's ID and the input's fields, and its receipt is the handle's.
    """
    noun, kind = noun_of(workflow), input.__name__
    if input in ENGINE_INPUTS or input not in workflow.machine.inputs:
        raise ValueError(f"{kind} is not an input of your own that {workflow.name!r} has rows for.")
    handle_id = id_argument(noun, "From the receipt that started it.", type=str, kw_only=True)
    arguments = type(f"Send{kind}", (input,), {"handle_id": handle_id})

    @frozen
    class Sending:
        handle: str
        sent: input  # pyright: ignore[reportInvalidTypeForm]

    def send(sending: Sending, _: Confirmed) -> Iterator[Effect]:
        yield composition.send(sending.handle, sending.sent)

    def guard(_: object, handle: CommandView) -> Iterator[Blocker]:
        status = (handle.receipt or {}).get("status", "")
        if not handle.of_this_run:
            yield HANDLE_LOST(f"This {noun} is from before a restart.", commandId=handle.id)
        elif handle.ended:
            yield ILLEGAL_INPUT(f"This {noun} has ended, so it takes no {kind}.")
        elif not workflow.machine.accepts(status, input):
            yield ILLEGAL_INPUT(f"This {noun} is {status!r}, and takes no {kind} then.")

    def propose(given: Any, handle: CommandView) -> Proposal[Sending]:
        fields = (each for each in attrs.fields(input) if each.init)
        sent = input(**{each.alias: getattr(given, each.name) for each in fields})
        return Proposal(
            summary=f"Send {sent!r} to {noun} {handle.id}.",
            details={f"{noun}Id": handle.id},
            data=Sending(handle.id, sent),
        )

    def refused(state: State[Sending]) -> Iterator[Blocker]:
        if state.phase == "declined":
            yield ILLEGAL_INPUT(f"This {noun} has no row that takes {state.data.sent!r} now.")

    def observe(context: Context[Any], state: State[Sending]) -> CommandView:
        return view_handle(context, state.data.handle)

    # fmt: off
    machine = Machine(name, Sending, [
        Row("idle", Confirmed, "requested", "sending", do=send),
        Row("sending", Performed, "not_taken", "declined", when=_not_attempted),
        Row("sending", Performed, "raised", "failed", when=a_call_failed),
        Row("sending", Performed, "taken", "delivered"),
    ], ended=["delivered", "declined", "failed"])
    # fmt: on
    return Workflow(
        name=name,
        description=description,
        arguments=frozen(arguments, auto_attribs=False),
        result=workflow.result,
        follows=noun,
        sends=input,
        bind=lambda context, given: view_handle(context, given.handle_id, workflow.name),
        guard=guard,
        propose=propose,
        machine=machine,
        seen=CommandView,
        observe=observe,
        report=lambda snapshot: snapshot.seen and snapshot.seen.receipt,
        succeeded=lambda state: state.phase == "delivered",
        refused=lambda state: tuple(refused(state)),
    )
