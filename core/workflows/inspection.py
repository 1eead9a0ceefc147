"""Settling an unknown outcome by looking, never by repeating."""

from typing import Any

from attrs import evolve, frozen

from .. import Change, Refusal, Target, argument
from ..codec import from_wire, to_wire
from ..live import facts
from ..live.readings import Finding, Inspection
from ..live.receipts import Readback
from ..live.world import LiveContext, LiveWorld
from ..refusals import UNKNOWN_COMMAND
from ..stories import Story
from .readers import reader

_EXPLANATIONS: dict[Finding, str] = {
    "as_before": "Live looks as it did before the command: it did not run, or was undone.",
    "as_intended": "Live looks as the command intended. That does not prove who made it so.",
    "neither": "Live looks neither as before nor as intended. Ask the user before going on.",
}


@frozen
class WhichCommand:
    command_id: str = argument("A command, take or hold ID.")


class _CannotIdentify(Exception):
    pass


@reader(
    "Compare Live now with how a command found it and meant to leave it, without repeating it. "
    "Use it when an outcome is unknown. The finding is an observation, not proof."
)
def inspect_command(context: LiveContext, which: WhichCommand) -> Inspection:
    story = context.ledger.story(which.command_id)
    if not story.plan:
        raise Refusal(UNKNOWN_COMMAND(f"The journal holds no plan for {which.command_id!r}."))
    try:
        found = _read_again(context, story)
        finding = _compare(found)
        explanation = _EXPLANATIONS[finding]
    except (_CannotIdentify, Refusal, LookupError) as why:
        found, finding, explanation = (), "cannot_identify", f"Cannot tell: {why}"
    inspection = Inspection(
        command_id=story.id,
        outcome=story.outcome,
        finding=finding,
        explanation=explanation,
        facts=found,
    )
    context.ledger.record("finding", story.id, to_wire(inspection))
    return inspection


def _read_again(context: LiveContext, story: Story) -> tuple[Readback, ...]:
    world = context.world
    changes = from_wire(story.plan["changes"], tuple[Change, ...])
    if facts.already_so(changes):
        raise _CannotIdentify("this command leaves no lasting difference to look for.")
    refs = {} if context.ledger.of_this_run(story.id) else _new_refs(world, story, changes)
    return tuple(
        Readback(
            change.fact,
            change.target,
            change.before,
            change.intended,
            facts.read(world, evolve(change, target=refs.get(change.target, change.target))),
        )
        for change in changes
    )


def _new_refs(world: LiveWorld, story: Story, changes: tuple[Change, ...]) -> dict[Any, str]:
    """Refs die with their run. After a restart, the same name at the same position must do."""
    if not story.world or story.world != world.identity():
        raise _CannotIdentify("the open Set is unsaved, or is not the one that it ran on.")
    inputs = [(c.before, c.intended) for c in changes if c.fact == "routing.input_type"]
    if any(str(port).startswith("track@") for pair in inputs for port in pair):
        raise _CannotIdentify("its input was another track, known only by a ref of that run.")
    # A copy's source is left out: the copy itself can have renumbered it.
    changed = {change.target for change in changes}
    targets = from_wire(story.targets, tuple[Target, ...])
    needed = (target for target in targets if target.ref in changed or ":" not in target.id)
    return {target.ref: _namesake_in_place(world, target) for target in needed}


def _namesake_in_place(world: LiveWorld, target: Target) -> str:
    track, _, clip = target.id.partition(":")
    found = world.clip(track, target.id) if clip else world.track(track)
    if found.name != target.name:
        raise _CannotIdentify(f"{target.id} was {target.name!r} and is now {found.name!r}.")
    return found.ref


def _compare(found: tuple[Readback, ...]) -> Finding:
    if all(facts.same(each.observed, each.intended) for each in found):
        return "as_intended"
    return "as_before" if all(facts.same(e.observed, e.before) for e in found) else "neither"
