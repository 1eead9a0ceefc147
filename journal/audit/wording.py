"""Commands, runs and facts in brief, the same in a terminal and on a page."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...core import Catalogue, Explanation, Projection
from ...core.kernel.codec import to_wire
from ...core.text import counted, in_words
from .results import Command, NativeCall, Transition
from .runs import Run
from .times import local

_LONGEST_VALUE = 60
_DIGEST = re.compile("[0-9a-f]{16}")
_REF = re.compile(r"[a-z]+@[0-9a-z]+\.[0-9]+")


def category(command: Command) -> str:
    """Its outcome; but capturing nothing is no success, and an unconfirmed plan no incident."""
    if command.empty and command.outcome == "applied":
        return "empty"
    idle = command.outcome == "unknown" and not (command.confirmed or command.unresolved)
    return "unconfirmed" if idle and command.finding in (None, "as_before") else command.outcome


def cut_short(run: Run) -> str | None:
    if run.state != "cut_short" or run.last_at is None:
        return None
    return (
        f"Run {run.name} crashed, or its end is lost. Its last record is of {local(run.last_at)}."
    )


def crashes(runs: Iterable[Run]) -> str | None:
    """All of them in one sentence, which names the latest."""
    crashed = sorted(filter(cut_short, runs), key=lambda run: run.name)
    if not crashed:
        return None
    earlier = f" The same goes for {counted(len(crashed) - 1, 'earlier run')}." * (len(crashed) > 1)
    return f"{cut_short(crashed[-1])}{earlier}"


def remark(command: Command) -> str:
    """What a list adds to the outcome."""
    if command.looked_at and not command.unresolved:
        return "looked at"
    if command.left_on:
        return f"inspected: {', '.join(command.left_on)} left on"
    if command.recovered_by:
        return f"clean-up: {command.recovered_by[:8]}"
    no_confirm = "no confirm on record" * (command.outcome == "unknown" and not command.confirmed)
    if command.finding or no_confirm:
        return ", ".join(
            filter(None, [no_confirm, command.finding and f"inspected: {command.finding}"])
        )
    if command.status and command.outcome == "unknown":
        return f"last seen {command.status}"
    return ", ".join(filter(None, [command.status, "empty" * command.empty]))


def place(command: Command) -> str:
    return f"{command.world or command.title}{' (simulated)' * bool(command.simulated)}".strip()


def _brief(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return f"{value:g}"
    text = "none" if value is None else json.dumps(value, ensure_ascii=False, default=repr)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def _literal(value: Any) -> str:
    return json.dumps(value) if isinstance(value, bool) else _brief(value)


def _is_opaque(value: Any) -> bool:
    return isinstance(value, str) and bool(_DIGEST.fullmatch(value) or _REF.fullmatch(value))


def _fact_name(fact: str, catalogue: Catalogue) -> str:
    """By any workflow's word for it, since a job's facts are those of its steps."""
    declared = (each.explanation.fact_names for each in catalogue.workflows.values())
    return next((names[fact] for names in declared if fact in names), in_words(fact))


def event_in_brief(step: Transition) -> str:
    said = (step.event or "(calls whose event is lost to damage)").replace("_", " ")
    if step.cause == "unreadable" and isinstance(step.seen, dict):
        return f"{said}: {step.seen.get('error')}"
    return said


def call_in_brief(call: NativeCall) -> str:
    shown = (
        f"{len(value)} {key}" if isinstance(value, list) else f"{key}={_literal(value)}"
        for key, value in call.arguments.items()
        if value is not None and not _is_opaque(value)
    )
    return f"{call.name}({', '.join(shown)})"


def changes_in_brief(
    recorded: Projection, declared: Explanation, catalogue: Catalogue
) -> Iterator[str]:
    more = map(to_wire, declared.also_changes(recorded))
    targets = {each["ref"]: each["name"] for each in recorded.targets}
    for change in (*recorded.plan.get("changes", ()), *more):
        before, intended = change.get("before"), change.get("intended")
        if before != intended and not (_is_opaque(before) or _is_opaque(intended)):
            name = len(targets) > 1 and targets.get(str(change.get("target")))
            what = _fact_name(change["fact"], catalogue) + f" ({name})" * bool(name)
            yield f"{what}: {_brief(before)} → {_brief(intended)}"


def comparison(fact: Mapping[str, Any], catalogue: Catalogue) -> str:
    """One fact of an inspection."""
    name = _fact_name(fact["fact"], catalogue)
    before, intended, now = values = [fact[key] for key in ("before", "intended", "observed")]
    if any(map(_is_opaque, values)):
        verdict = "as intended" if now == intended else "as before" if now == before else "neither"
        return f"{name}: {verdict}"
    return f"{name}: was {_brief(before)}, was to be {_brief(intended)}, and is {_brief(now)}"
