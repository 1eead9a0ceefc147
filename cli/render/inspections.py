"""How `punchin journal inspect` looks in a terminal."""

from collections import Counter
from typing import Any

from ...adapters.losses import Compared, RunInspection
from ...core import Catalogue
from ...core.text import counted
from ...journal.audit import wording
from ...journal.audit.times import local
from .command_lines import step_line
from .page import Page
from .terminal import console

_LABELS = {"lost": "lost", "changed": "changed", "cannot_identify": "unsure", "present": "present"}


def show_inspection(reply: dict[str, Any], catalogue: Catalogue) -> None:
    page = Page(console())
    page.say("command", reply["commandId"], "bold")
    page.say("finding", reply["finding"], "bold")
    page.say("", reply.get("explanation", ""))
    for index, fact in enumerate(reply.get("facts", ())):
        page.say("" if index else "seen", wording.comparison(fact, catalogue))
    for index, call in enumerate(reply.get("nextCalls", ())):
        page.say("" if index else "next", step_line(call["tool"], call["arguments"]), "cyan")
    page.say("outcome", f"Still {reply['outcome']}: a finding is an observation, not proof.")


def show_run(found: RunInspection) -> None:
    page = Page(console())
    page.say("run", f"{found.run.name}, last heard of at {local(found.run.last_at)}", "bold")
    for each in found.commands:
        if _label(each) != "present":
            _show_command(page, each)
    counts = Counter(map(_label, found.commands))
    each_kind = ", ".join(f"{count:,} {label}" for label, count in counts.most_common())
    total = counted(len(found.commands), "change")
    page.say("in all", f"{total}: {each_kind}." if counts else f"{total}.", "bold")


def _label(command: Compared) -> str:
    return "unknown" if command.inspection.outcome == "unknown" else _LABELS[command.verdict]


def _show_command(page: Page, command: Compared) -> None:
    seen, label = command.inspection, _label(command)
    style = "red" if label == "lost" else "yellow"
    page.say(label, f"{command.command_id[:8]}  {command.summary}", style)
    if label in ("unknown", "unsure") or seen.left_on:
        page.say("", seen.explanation)
    for call in seen.next_calls:
        page.say("", step_line(call.tool, call.arguments), "cyan")
