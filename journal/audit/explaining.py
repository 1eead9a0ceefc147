"""An account in plain words: what is known, what is not, and the safe next step."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...core import Workflow
from ...core.builtin.history import MEANINGS
from ...core.text import counted
from ...core.workflows.notes.machine import REVERSAL
from .results import Account
from .wording import tone

_CHECK = re.compile(r"^verification\.|(verified|preserved|covered|returned)$", re.IGNORECASE)
_NEVER_VERIFIED = {
    "performanceVerified": "What was played or captured: only the clips' spans are checked.",
    "buttonStateVerified": "Whether the button is up: Live says only that a call returned.",
    "hiddenExpressionVerified": "Per-note expression and envelopes, which cannot be read.",
}
_AFTER_INSPECTION = {
    "as_intended": "Do not repeat it: things already looked as it intended.",
    "as_before": "If it is still wanted, make a new plan. The old one can never run again.",
}
_LEFT_ON = {
    "record_arrangement_take": "Record may still be on, and so may its punch and loop settings, "
    "which `punchin restore` puts back.",
    "hold_session_clip": "The clip may still be playing, and its track out of the Arrangement.",
}
_SWITCHING_OFF = {
    "record": "Live was still recording; `punchin stop` ends that.",
    "clip": "Its clip was still launched; `punchin launch TRACK CLIP --stop` stops it.",
}
_SETUP_STAYS = "Its loop and punch settings stay until `punchin restore`."
_RESTORING = "Its loop and punch settings were still set; `punchin restore` puts yours back."
_APPLIED_AND_INSPECTED = {
    "as_before": (
        "An inspection no longer found it in Live: the Set was not saved, or it was undone, by "
        "hand or by a later command. If it is still missing and wanted, make a new plan."
    ),
    "neither": "An inspection found that Live has changed since. Look before you plan it again.",
}


class Evidence(NamedTuple):
    whole: bool
    workflow: Workflow[Any, Any, Any] | None
    can_inspect: bool


def explain(account: Account, evidence: Evidence) -> tuple[tuple[str, ...], tuple[str, ...], str]:
    known, not_known = tuple(_known(account)), tuple(_not_known(account, evidence))
    return known, not_known, _next_step(account, evidence)


def _known(account: Account) -> Iterator[str]:
    receipt = account.observed if isinstance(account.observed, dict) else {}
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
    if account.outcome == "partial" and (unmet := _false_flags(receipt)):
        yield f"False in its receipt: {', '.join(unmet)}."
    if account.recovered_by:
        yield f"After a restart, command {account.recovered_by} began to clean up after it."
    if account.repeats:
        yield f"It had {counted(account.repeats, 'later confirm')}, which wrote nothing."
    for each in account.inspections[-1:]:
        yield f"An inspection found {each.get('finding')}. {each.get('explanation')}"
    earlier = [each for each in account.inspections[:-1] if each.get("outcome") == account.outcome]
    if others := {str(each.get("finding")) for each in earlier} - {account.finding}:
        yield f"Live has changed since an earlier inspection found {', '.join(sorted(others))}."
    if any(each.get("stillRecording") or each.get("stillPlaying") for each in earlier):
        yield "An earlier inspection found it still recording or playing."


def _false_flags(receipt: dict[str, Any]) -> list[str]:
    false = (key for key, value in _leaves(receipt) if value is False)
    return [key for key in false if _CHECK.search(key) and key not in _NEVER_VERIFIED]


def _not_known(account: Account, evidence: Evidence) -> Iterator[str]:
    workflow = evidence.workflow
    if account.at is None:
        yield "Whether it ran: it is not on record. It may be pruned, or in another folder."
        return
    if not evidence.whole:
        yield "What its missing records said, if it has any: the journal is damaged around it."
        if workflow and workflow.machine is REVERSAL and not account.notes:
            yield "What the notes were before it."
    if tone(account) == "unconfirmed":
        yield (
            "Whether it ran. Most likely not, as an intent reaches the disk before any write; "
            "but its run did not record that, and a file can lose its end."
        )
        if workflow and (workflow.follows or not workflow.needs_plan):
            yield "A cancel is the exception: it acts first. See the take or hold that it names."
    elif account.outcome == "unknown":
        yield "How it ended. Calls after the last record may have been made, and taken effect."
        if workflow and workflow.handle:
            yield f"Whether this {workflow.handle.noun} was ended: a stop or release is unproven."
            yield "How long it went on, since it writes no record while all is well."
    elif not account.final and account.confirmed:
        yield "How it will end. Its run is alive, and this is its latest record."
    if any(call.attempted and call.error for call in account.calls):
        yield "How far a call that raised had got."
    receipt = account.observed if isinstance(account.observed, dict) else {}
    if receipt.get("reason") == "script_unloaded" and "setup" in account.plan:
        yield "Whether its stop landed: the script was unloaded before it could see."
    yield from (words for flag, words in _NEVER_VERIFIED.items() if receipt.get(flag) is False)


def _next_step(account: Account, evidence: Evidence) -> str:
    look = "See for yourself how things stand"
    if evidence.can_inspect and account.plan.get("changes"):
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
            return _after_applied(account, evidence, look)
        case "partial" if not account.final:
            return "It needs attention. Look at what is running; a cancel tries again to end it."
        case "partial":
            setup = f" {_SETUP_STAYS}" * ("setup" in account.plan)
            return f"Do not simply repeat it: nothing was rolled back. {look}.{setup}"
    if account.recovered_by:
        return f"Do not repeat it. See how its clean-up, {account.recovered_by[:8]}, ended."
    if account.left_on:
        ways = dict.fromkeys(_SWITCHING_OFF.get(each, _RESTORING) for each in account.left_on)
        return f"{' '.join(ways)} Then inspect it again."
    if tone(account) == "unconfirmed":
        return "If it is still wanted, check that it has not happened, and plan it again."
    step = f"Do not repeat it. {look}."
    if account.finding or account.at is None:
        by_hand = "Do not repeat it before you have looked at its targets yourself."
        step = _AFTER_INSPECTION.get(account.finding or "", by_hand)
    if account.finding == "neither" and not account.unresolved:
        step = "It was cut short. Nothing of it was still on at the last inspection."
    may_be_on = account.confirmed and account.finding in (None, "cannot_identify")
    if may_be_on and evidence.workflow and evidence.workflow.handle:
        step += f" {_LEFT_ON.get(account.tool, 'Check that it has left nothing running.')}"
    elif account.finding == "as_intended" and account.tool == "hold_session_clip":
        step += " Its track is out of the Arrangement until `punchin return`."
    elif account.finding == "neither" and account.plan.get("mode") == "copy":
        step += " It may have left a copy that is not reversed, under the original's name."
    return step


def _after_applied(account: Account, evidence: Evidence, look: str) -> str:
    if found := _APPLIED_AND_INSPECTED.get(account.finding or ""):
        return found
    may_have_written = account.calls or not evidence.whole
    if account.run.state == "cut_short" and may_have_written and not account.finding:
        return f"Its run has no end on record. If Live crashed, what was not saved is gone. {look}."
    if "setup" in account.plan:
        return f"It is done. {_SETUP_STAYS}"
    return "It is done, so do not plan it again."


def _leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if not isinstance(value, dict):
        yield path or "value", value
        return
    for key, inner in value.items():
        yield from _leaves(inner, f"{path}.{key}" if path else key)
