"""An account in plain words: what is known, what is not, and the safe next step."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...core import Catalogue, Explanation, Leftover, NextCall, Projection
from ...core.builtin.history import MEANINGS
from ...core.kernel.codec import from_wire
from ...core.kernel.tools import AnyWorkflow
from ...core.text import counted
from .results import Account
from .summaries import left_on_in
from .wording import category

_CHECK = re.compile(r"^verification\.|(verified|preserved|covered|returned)$", re.IGNORECASE)
_AFTER_INSPECTION = {
    "as_intended": "Do not repeat it: things already looked as it intended.",
    "as_before": "If it is still wanted, make a new plan. The old one can never run again.",
}
_APPLIED_AND_INSPECTED = {
    "as_before": (
        "An inspection no longer found it: it was not saved, or it was undone, by "
        "hand or by a later command. If it is still missing and wanted, make a new plan."
    ),
    "neither": "An inspection found that things have changed since. Look before you plan it again.",
}


class Evidence(NamedTuple):
    recorded: Projection
    whole: bool
    workflow: AnyWorkflow | None
    declared: Explanation
    catalogue: Catalogue


class Advice(NamedTuple):
    known: tuple[str, ...]
    not_known: tuple[str, ...]
    next_step: str
    next_calls: tuple[NextCall, ...]


def advise(account: Account, evidence: Evidence) -> Advice:
    to_end = _to_end(account, evidence)
    calls = tuple(each.ended_by(evidence.recorded) for each in to_end)
    if account.left_on and account.unresolved and not calls:
        calls = from_wire(account.inspections[-1].get("nextCalls", ()), tuple[NextCall, ...])
    return Advice(
        tuple(_known(account, evidence)),
        tuple(_not_known(account, evidence)),
        _next_step(account, evidence, to_end),
        calls,
    )


def _to_end(account: Account, evidence: Evidence) -> list[Leftover]:
    """What an inspection saw left on; or, once it has ended, what stays on by design."""
    leftovers = evidence.declared.leftovers
    if account.outcome in ("applied", "partial") and account.final:
        gone = account.finding is not None and not account.left_on
        return [each for each in leftovers if each.stays and not gone]
    if not (account.left_on and account.unresolved):
        return []
    seen, named = set(account.left_on), {each.name for each in leftovers}
    # One that stays by design goes by the names of its parts.
    return [each for each in leftovers if each.name in seen or (each.stays and seen - named)]


def _known(account: Account, evidence: Evidence) -> Iterator[str]:
    receipt = evidence.recorded.receipt
    if account.outcome == "applied" and account.calls:
        yield "Written, and read back as planned."
    elif account.outcome != "unknown":
        yield MEANINGS[account.outcome]
    elif account.confirmed:
        yield "It was confirmed, and its intent was recorded. It will never be attempted again."
    elif account.plan:
        yield "It was planned. No confirm that started it is on record."
    yield from (f"{blocker.message} ({blocker.code})" for blocker in account.blockers)
    if made := [call for call in account.calls if call.attempted]:
        raised = sum(call.error is not None for call in made)
        how = f"{raised} raised" if raised else "none raised"
        yield f"{counted(len(made), 'native call')} on record; {how}."
    if account.status:
        reason = (
            f" ({receipt['reason']})" if receipt.get("reason") not in (None, account.status) else ""
        )
        yield f"Its {'' if account.final else 'last recorded '}status is {account.status}{reason}."
    if account.empty:
        yield "It is empty: it captured nothing."
    for key in ("error", "observationError", "cleanupErrors"):
        errors = receipt.get(key) or []
        yield from (f"Error: {each}" for each in (errors if isinstance(errors, list) else [errors]))
    if account.outcome == "partial" and (unmet := _false_flags(receipt, evidence.declared)):
        yield f"False in its receipt: {', '.join(unmet)}."
    if account.recovered_by:
        yield f"After a restart, command {account.recovered_by} began to clean up after it."
    if account.repeats:
        yield f"It had {counted(account.repeats, 'later confirm')}, which wrote nothing."
    for each in account.inspections[-1:]:
        yield f"An inspection found {each.get('finding')}. {each.get('explanation')}"
    earlier = [each for each in account.inspections[:-1] if each.get("outcome") == account.outcome]
    if others := {str(each.get("finding")) for each in earlier} - {account.finding}:
        yield f"Things have changed since an earlier inspection found {', '.join(sorted(others))}."
    was_on = {
        name for each in earlier for name in left_on_in(each, account.tool, evidence.catalogue)
    }
    if running := [each.name for each in evidence.declared.leftovers if each.name in was_on]:
        yield f"An earlier inspection found its {' and '.join(running)} still on."
    if account.looked_at:
        yield f"Someone has looked at it, and noted: {account.looked_at}"


def _false_flags(receipt: Mapping[str, object], declared: Explanation) -> list[str]:
    false = (key for key, value in _leaves(receipt) if value is False)
    return [key for key in false if _CHECK.search(key) and key not in declared.never_verified]


def _not_known(account: Account, evidence: Evidence) -> Iterator[str]:
    workflow = evidence.workflow
    if account.at is None:
        yield "Whether it ran: it is not on record. It may be pruned, or in another folder."
        return
    if not evidence.whole:
        yield "What its missing records said, if it has any: the journal is damaged around it."
        if evidence.declared.notes and not account.notes:
            yield "What the notes were before it."
    if category(account) == "unconfirmed":
        yield (
            "Whether it ran. Most likely not, as an intent reaches the disk before any write; "
            "but its run did not record that, and a file can lose its end."
        )
        if workflow and (workflow.follows or not workflow.needs_plan):
            yield "A cancel is the exception: it acts first. See the command that it names."
    elif account.outcome == "unknown":
        yield "How it ended. Calls after the last record may have been made, and taken effect."
        if workflow and workflow.handle:
            yield f"Whether this {workflow.handle.noun} was ended: a stop or release is unproven."
            yield "How long it went on, since it writes no record while all is well."
    elif not account.final and account.confirmed:
        yield "How it will end. Its run is alive, and this is its latest record."
    if any(call.attempted and call.error for call in account.calls):
        yield "How far a call that raised had got."
    yield from evidence.declared.unproven(evidence.recorded)
    receipt, never = evidence.recorded.receipt, evidence.declared.never_verified
    yield from (words for flag, words in never.items() if receipt.get(flag) is False)


def _next_step(account: Account, evidence: Evidence, to_end: list[Leftover]) -> str:
    stays = "".join(f" {each.stays}" for each in to_end)
    look = "See for yourself how things stand"
    if evidence.catalogue.inspector and account.plan.get("changes"):
        look = f"Run `punchin journal inspect {account.command_id[:8]}` to see how things stand"
    match account.outcome:
        case "planned":
            return (
                "Confirm it, or let it expire. A confirm may be on its way: do not plan it twice."
            )
        case "not_executed" | "refused":
            remedies = dict.fromkeys(blocker.remedy for blocker in account.blockers)
            return " ".join(remedies) or "If it is still wanted, plan it again."
        case "pending":
            return "Wait for it to settle. Do not plan it again."
        case "applied":
            return _after_applied(account, evidence, look, stays)
        case "partial" if not account.final:
            return "It needs attention. Look at what is running; a cancel tries again to end it."
        case "partial":
            return f"Do not simply repeat it: nothing was rolled back. {look}.{stays}"
    if account.recovered_by:
        return f"Do not repeat it. See how its clean-up, {account.recovered_by[:8]}, ended."
    if account.looked_at and not account.unresolved:
        return "It has been looked at. If it is still wanted, make a new plan."
    if account.left_on:
        ways = " ".join(each.remedy for each in to_end) or "End what its steps left on."
        return f"{ways} Then inspect it again."
    if category(account) == "unconfirmed":
        return "If it is still wanted, check that it has not happened, and plan it again."
    step = f"Do not repeat it. {look}."
    if account.finding or account.at is None:
        by_hand = "Do not repeat it before you have looked at its targets yourself."
        step = _AFTER_INSPECTION.get(account.finding or "", by_hand)
    if account.finding == "neither" and not account.unresolved:
        step = "It was cut short. Nothing of it was still on at the last inspection."
    may_be_on = account.confirmed and account.finding in (None, "cannot_identify")
    if may_be_on and evidence.workflow and evidence.workflow.handle:
        more = evidence.declared.may_be_left_on or "Check that it has left nothing running."
    else:
        more = evidence.declared.after_finding(evidence.recorded, account.finding or "")
    return f"{step} {more}".strip()


def _after_applied(account: Account, evidence: Evidence, look: str, stays: str) -> str:
    if found := _APPLIED_AND_INSPECTED.get(account.finding or ""):
        return found
    may_have_written = account.calls or not evidence.whole
    if account.run.state == "cut_short" and may_have_written and not account.finding:
        return f"Its run has no end on record. After a crash, what was not saved is gone. {look}."
    return f"It is done.{stays}" if stays else "It is done, so do not plan it again."


def _leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if not isinstance(value, dict):
        yield path or "value", value
        return
    for key, inner in value.items():
        yield from _leaves(inner, f"{path}.{key}" if path else key)
