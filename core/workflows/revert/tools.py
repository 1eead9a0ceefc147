"""The revert's tool. Its steps run on the sequence machine."""

from ... import CommandSequence, Outlook, Refusal, SequenceSeen, Snapshot, State, Workflow, sequence
from ...live.world import LiveContext
from . import plan
from .receipt import RevertReceipt, RevertStep


def _outlook(context: LiveContext, data: CommandSequence) -> Outlook:
    """A step that could not be planned ahead waits until its guards pass, if all went well."""
    if any(data.results[index].outcome != "applied" for index in data.current):
        return Outlook(unneeded=tuple(data.later))
    for step in (data.steps[index] for index in data.later[:1]):
        try:
            if step.tidies:
                context.commands.preview(step.call.tool, step.call.arguments, context.world)
        except Refusal as refusal:
            return Outlook(busy=str(refusal))
    return Outlook()


def _report(now: Snapshot[CommandSequence, SequenceSeen]) -> RevertReceipt:
    data = now.data
    steps = tuple(
        RevertStep(
            tool=step.call.tool,
            summary=step.call.summary or "",
            command_id=result.command_id,
            outcome=result.outcome,
        )
        for step, result in zip(data.steps, data.results, strict=True)
    )
    return RevertReceipt(
        reverts=data.about["reverts"],
        put_back=tuple(step.summary for step in steps if step.outcome == "applied"),
        kept=tuple(data.about["kept"]),
        steps=steps,
        write_requested=any(result.wrote for result in data.results),
        error=data.reason,
    )


def _succeeded(state: State[CommandSequence]) -> bool:
    return all(result.outcome == "applied" for result in state.data.results)


REVERT = Workflow(
    name=plan.TOOL,
    description=(
        "Put back the arms, routing, launch settings, setup or notes that a command or a job "
        "changed, where they still hold its value. It deletes nothing and starts no sound."
    ),
    arguments=plan.Revert,
    result=RevertReceipt,
    bind=plan.bind,
    guard=plan.guard,
    propose=plan.propose,
    claims=lambda bound: bound.claims,
    machine=sequence.SEQUENCE,
    seen=SequenceSeen,
    observe=sequence.following(_outlook),
    report=_report,
    succeeded=_succeeded,
    refused=sequence.refusal,
)
