"""An account in plain words, the same in a terminal and on a page."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ...core import Workflow
from ...core.history import MEANINGS
from ...core.text import counted
from ...core.workflows.reversal.machine import REVERSAL
from .times import local

if TYPE_CHECKING:
    from .accounts import Account, NativeCall, Step
    from .commands import Command
    from .runs import Run

_LONGEST_VALUE = 60
_DIGEST = re.compile("[0-9a-f]{16}")
_REF = re.compile(r"[a-z]+@[0-9a-z]+\.[0-9]+")
_FACTS = {"timeline.filling": "the range in the Arrangement", "slot.phrase": "the copy's slot"}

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
_RESTORING = "Its loop and punch settings were still set; `punchin restore` puts yours back."
_APPLIED_AND_INSPECTED = {
    "as_before": (
        "An inspection no longer found it in Live. The usual cause is that the Set was not saved; "
        "it may also have been undone. If it is still missing and wanted, make a new plan."
    ),
    "neither": "An inspection found that Live has changed since. Look before you plan it again.",
}


class Evidence(NamedTuple):
    whole: bool
    workflow: Workflow[Any, Any, Any] | None
    can_inspect: bool


def explain(account: "Account", evidence: Evidence) -> tuple[tuple[str, ...], tuple[str, ...], str]:
    """What is known, what is not, and the safe next step."""
    known, not_known = tuple(_known(account)), tuple(_not_known(account, evidence))
    return known, not_known, _next_step(account, evidence)


def _known(account: "Account") -> Iterator[str]:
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
    for key in ("error", "observationError", "cleanupErrors"):
        errors = receipt.get(key) or []
        yield from (f"Error: {each}" for each in (errors if isinstance(errors, list) else [errors]))
    if account.outcome == "partial" and (unmet := _false_flags(receipt)):
        yield f"False in its receipt: {', '.join(unmet)}."
    if account.repeats:
        yield f"It had {counted(account.repeats, 'later confirm')}, which wrote nothing."
    for each in account.inspections[-1:]:
        found = f"An inspection found {each.get('finding')}. {each.get('explanation')}"
        yield f"{found} This is an observation, not proof."


def _false_flags(receipt: dict[str, Any]) -> list[str]:
    false = (key for key, value in _leaves(receipt) if value is False)
    return [key for key in false if _CHECK.search(key) and key not in _NEVER_VERIFIED]


def _not_known(account: "Account", evidence: Evidence) -> Iterator[str]:
    workflow = evidence.workflow
    if account.at is None:
        yield "Whether it ran: it is not on record. It may be pruned, or in another folder."
        return
    if not evidence.whole:
        yield "What its missing records said, if it has any: the journal is damaged around it."
        if workflow and workflow.machine is REVERSAL and not account.notes:
            yield "What the notes were before it."
    if account.outcome == "unknown" and not account.unresolved and not account.finding:
        yield (
            "Whether it ran. Most likely not, as an intent reaches the disk before any write; "
            "but its run did not record that, and a file can lose its end."
        )
        if workflow and workflow.perform:
            yield "A cancel is the exception: it acts first. See the take or hold that it names."
    elif account.outcome == "unknown":
        yield "How it ended. Calls after the last record may have been made, and taken effect."
        if workflow and workflow.handle:
            yield f"Whether this {workflow.handle.noun} was ended: a stop or release is unproven."
    elif not account.final and account.confirmed:
        yield "How it will end. Its run is alive, and this is its latest record."
    if any(call.attempted and call.error for call in account.calls):
        yield "How far a call that raised had got."
    receipt = account.observed if isinstance(account.observed, dict) else {}
    yield from (words for flag, words in _NEVER_VERIFIED.items() if receipt.get(flag) is False)


def _next_step(account: "Account", evidence: Evidence) -> str:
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
            return _after_applied(account, look)
        case "partial" if not account.final:
            return "It needs attention. Look at what is running; a cancel tries again to end it."
        case "partial":
            return f"Do not simply repeat it: nothing was rolled back. {look}."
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
        step = "It was cut short, and nothing of it was left on. Look at what it made."
    may_be_on = account.confirmed and account.finding in (None, "cannot_identify")
    if may_be_on and evidence.workflow and evidence.workflow.handle:
        step += f" {_LEFT_ON.get(account.tool, 'Check that it has left nothing running.')}"
    return step


def _after_applied(account: "Account", look: str) -> str:
    if found := _APPLIED_AND_INSPECTED.get(account.finding or ""):
        return found
    if account.run.state == "cut_short" and account.calls and not account.finding:
        return f"Its run crashed later, so it may be gone if the Set was not saved. {look}."
    if "setup" in account.plan:
        return "It is done. Its loop and punch settings stay until `punchin restore`."
    return "It is done, so do not plan it again."


def tone(command: "Command") -> str:
    """Its outcome, except that a plan which a crash left waiting is no incident."""
    idle = command.outcome == "unknown" and not (command.confirmed or command.unresolved)
    return "unconfirmed" if idle and not command.finding else command.outcome


def cut_short(run: "Run") -> str | None:
    if run.state != "cut_short" or run.last_at is None:
        return None
    return (
        f"Run {run.name} crashed, or its end is lost. Its last record is of {local(run.last_at)}."
    )


def crashes(runs: "Iterable[Run]") -> str | None:
    """All of them in one sentence, which names the latest."""
    crashed = sorted((run.last_at, run.name, run) for run in runs if run.last_at and cut_short(run))
    if not crashed:
        return None
    earlier = f" The same goes for {counted(len(crashed) - 1, 'earlier run')}." * (len(crashed) > 1)
    return f"{cut_short(crashed[-1][-1])}{earlier}"


def standing(command: "Command") -> str:
    """What a list adds to the outcome."""
    if command.left_on:
        return f"inspected: {', '.join(command.left_on)} left on"
    if command.finding:
        return f"inspected: {command.finding}"
    if command.outcome == "unknown" and not command.confirmed:
        return "no confirm on record"
    return (
        f"last seen {command.status}"
        if command.status and command.outcome == "unknown"
        else (command.status or "")
    )


def place(command: "Command") -> str:
    return f"{command.world or command.title}{' (simulated)' * command.simulated}".strip()


def _brief(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return f"{value:g}"
    text = "none" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def _literal(value: Any) -> str:
    return json.dumps(value) if isinstance(value, bool) else _brief(value)


def _is_opaque(value: Any) -> bool:
    return isinstance(value, str) and bool(_DIGEST.fullmatch(value) or _REF.fullmatch(value))


def _fact_name(fact: object) -> str:
    return _FACTS.get(str(fact)) or re.sub("[._]", " ", str(fact))


def event_in_brief(step: "Step") -> str:
    said = (step.event or "(calls whose event is lost to damage)").replace("_", " ")
    unreadable = step.cause == "unreadable" and isinstance(step.seen, dict)
    return f"{said}: {step.seen.get('error')}" if unreadable else said


def call_in_brief(call: "NativeCall") -> str:
    arguments = call.arguments.items() if isinstance(call.arguments, dict) else ()
    shown = (
        f"{len(value)} {key}" if isinstance(value, list) else f"{key}={_literal(value)}"
        for key, value in arguments
        if value is not None and not _is_opaque(value)
    )
    return f"{call.name}({', '.join(shown)})"


def changes_in_brief(account: "Account") -> Iterator[str]:
    for change in account.plan.get("changes", ()):
        before, intended = change.get("before"), change.get("intended")
        if before != intended and not (_is_opaque(before) or _is_opaque(intended)):
            yield f"{_fact_name(change['fact'])}: {_brief(before)} → {_brief(intended)}"
    # A take's changes leave its setup out. An audition's have it already.
    match account.tool, account.plan.get("setup"):
        case "record_arrangement_take", {"user": dict(user), "ours": dict(ours)}:
            for name in (name for name in user if user[name] != ours.get(name)):
                spoken = re.sub("(?=[A-Z])", " ", str(name)).lower()
                yield f"{spoken}: {_brief(user[name])} → {_brief(ours.get(name))}"


def comparison(fact: dict[str, Any]) -> str:
    """One fact of an inspection."""
    name = _fact_name(fact["fact"])
    before, intended, now = values = [fact[key] for key in ("before", "intended", "observed")]
    if any(map(_is_opaque, values)):
        verdict = "as intended" if now == intended else "as before" if now == before else "neither"
        return f"{name}: {verdict}"
    return f"{name}: was {_brief(before)}, was to be {_brief(intended)}, and is {_brief(now)}"


def _leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if not isinstance(value, dict):
        yield path or "value", value
        return
    for key, inner in value.items():
        yield from _leaves(inner, f"{path}.{key}" if path else key)
