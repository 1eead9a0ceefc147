"""Comparing Live with a recorded command, by its plan and by what its workflow declares."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from attrs import evolve, frozen

from ... import (
    UNKNOWN_COMMAND,
    Change,
    Leftover,
    Projection,
    Refusal,
    argument,
    from_wire,
    in_words,
    reader,
)
from ...live import properties
from ...live.identification import CannotIdentify, refs_now
from ...live.properties import Readback
from ...live.results import Finding, Inspection
from ...live.world import LiveContext

_EXPLANATIONS: dict[Finding, str] = {
    "as_before": "Live looks as it did before the command: it did not run, was undone, or the Set "
    "was closed without saving.",
    "as_intended": "Live looks as the command intended. That does not prove who made it so.",
    "neither": "Live looks neither as before nor as intended. Look at the Set before going on.",
}
_LOST_SINCE = (
    "Live looks as it did before the command: it was undone, or the Set was closed without saving."
)
_NO_TRACE = (
    "Live looks as it did before the command: whatever it wrote had no lasting effect or was "
    "undone, or the Set was closed without saving."
)
_ONLY_WHAT_STAYS = "Live looks as it did before the command, but for its setup."


@frozen
class WhichCommand:
    command_id: str = argument("A command, take or hold ID.")


@frozen
class _LeftOn:
    leftover: Leftover
    names: tuple[str, ...]
    by: Projection


@reader(
    "Compare Live now with how a command found it and meant to leave it, without repeating it. "
    "Use it when an outcome is unknown. The finding is an observation, not proof.",
    evidence=lambda inspection: [(inspection.command_id, inspection)],
)
def inspect_command(context: LiveContext, which: WhichCommand) -> Inspection:
    recorded = context.history.find(which.command_id)
    if not recorded.plan:
        raise Refusal(UNKNOWN_COMMAND(f"The journal holds no plan for {which.command_id!r}."))
    try:
        facts = _read_again(context, recorded)
        finding = _compare(facts)
        explanation = _explain(finding, recorded)
    except (Refusal, LookupError) as why:
        facts, finding, explanation = (), "cannot_identify", f"Cannot tell: {why}"
    left = {each.leftover: each for each in _left_on(context, recorded, facts)}.values()
    if finding == "as_before" and any(each.leftover.stays for each in left):
        finding, explanation = "neither", _ONLY_WHAT_STAYS
    to_end = () if recorded.outcome == "pending" else left
    found = (each.leftover.found.format(", ".join(map(in_words, each.names))) for each in to_end)
    by_field = {each.leftover.reply_field: each.names for each in left}
    return Inspection(
        command_id=recorded.id,
        outcome=recorded.outcome,
        finding=finding,
        explanation=" ".join([explanation, *found]),
        left_on=tuple(name for each in left for name in each.names),
        next_calls=tuple(each.leftover.ended_by(each.by) for each in to_end),
        still_recording="stillRecording" in by_field,
        still_playing="stillPlaying" in by_field,
        setup_left=by_field.get("setupLeft", ()),
        facts=facts,
    )


def _left_on(
    context: LiveContext, recorded: Projection, facts: Sequence[Readback]
) -> Iterator[_LeftOn]:
    """By the command, or by any that it started."""
    now = {each.fact: each.observed for each in facts}
    for leftover in context.commands.explanation(recorded.tool).leftovers:
        if names := leftover.look(context.world, recorded, now):
            yield _LeftOn(leftover, tuple(names), recorded)
    for subcommand in context.history.subcommands(recorded.id):
        its_facts = ()
        with suppress(Refusal, LookupError):
            if context.commands.explanation(subcommand.tool).leftovers:
                its_facts = _read_again(context, subcommand)
        yield from _left_on(context, subcommand, its_facts)


def _explain(finding: Finding, recorded: Projection) -> str:
    if finding == "as_before" and recorded.may_have_written:
        return _LOST_SINCE if recorded.outcome == "applied" else _NO_TRACE
    return _EXPLANATIONS[finding]


def _read_again(context: LiveContext, recorded: Projection) -> tuple[Readback, ...]:
    if recorded.outcome == "pending":
        raise CannotIdentify("the command is still running, so it is too early to compare.")
    planned = from_wire(recorded.plan["changes"], tuple[Change, ...])
    changes = (*planned, *context.commands.explanation(recorded.tool).also_compare(recorded))
    if changes == planned and properties.already_so(planned):
        raise CannotIdentify("this command leaves no lasting difference to look for.")
    refs = refs_now(context, recorded, changes)
    moved = (evolve(each, target=refs.get(each.target or "", each.target)) for each in changes)
    return tuple(
        Readback(
            old.fact, old.target, old.before, old.intended, properties.read(context.world, new)
        )
        for old, new in zip(changes, moved, strict=True)
    )


def _compare(found: tuple[Readback, ...]) -> Finding:
    if all(properties.same(each.observed, each.intended) for each in found):
        return "as_intended"
    return "as_before" if all(properties.same(e.observed, e.before) for e in found) else "neither"
