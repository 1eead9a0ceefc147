"""What a guarded call carries beside its own arguments, and whether a confirm is its plan's."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from ..kernel.codec import Reply, parse_arguments, stable_digest, to_wire
from ..kernel.projections import Projection
from ..kernel.refusals import Blocker, Refusal
from ..kernel.tools import AnyWorkflow, argument


@frozen(kw_only=True)
class Envelope:
    """The arguments that every guarded tool takes beside its own."""

    expected_state_version: int | None = argument("Needed with IDs.", default=None)
    dry_run: bool = argument("Omit it to plan, then send the confirmCall.", default=True)
    confirmation_token: str | None = None
    plan_hash: str | None = None


ENVELOPE = tuple(to_wire(Envelope()))


def own_arguments(arguments: Mapping[str, Any]) -> Reply:
    return {key: value for key, value in arguments.items() if key not in ENVELOPE}


def parsed(raw: Reply, kind: type, also: Sequence[str] = ()) -> tuple[Any, Sequence[Blocker]]:
    try:
        return parse_arguments(raw, kind, also), ()
    except Refusal as refusal:
        return None, refusal.blockers


def difference_from_plan(
    tool: AnyWorkflow, given: Reply | None, envelope: Envelope, recorded: Projection
) -> str | None:
    """How a confirm differs from its plan. `given` is None if its arguments are not valid."""
    if envelope.plan_hash != recorded.plan_hash:
        return "The planHash is not the plan's." if envelope.plan_hash else "planHash is missing."
    if (
        stable_digest([tool.name, envelope.expected_state_version, given])
        == recorded.arguments_digest
    ):
        return None
    if tool.name != recorded.tool:
        return f"The plan is for {recorded.tool}."
    if given is None:
        return "The arguments are not the plan's."
    planned = recorded.arguments
    names = [key for key in given if stable_digest(given[key]) != stable_digest(planned.get(key))]
    return f"Not as in the plan: {', '.join(names) or 'expectedStateVersion'}."
