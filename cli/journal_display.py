"""How `punchin journal` looks in a terminal."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import click
from rich.filesize import decimal
from rich.table import Table
from rich.text import Text

from ..journal.audit import Account, Command, NoteChanges, Problem, Pruning, Verification, wording
from ..journal.audit.wording import brief, counted
from .page import Page
from .terminal import console, one_line

_COLOURS = {
    "applied": "green",
    "partial": "yellow",
    "unknown": "red",
    "pending": "cyan",
    "planned": "cyan",
}
_MOST_NOTES = 24
_MOST_NAMES = 4
_MOST_STEPS = 200


def show_rows(commands: Iterable[Command]) -> bool:
    """One line each, as it comes. False if there were none."""
    shown = False
    for command in commands:
        names = [target.name for target in command.targets[:_MOST_NAMES]]
        if len(command.targets) > _MOST_NAMES:
            names.append(f"{len(command.targets) - _MOST_NAMES} more")
        standing = ", ".join(
            filter(None, [wording.standing(command), "simulated" * command.simulated])
        )
        columns = (
            click.style(_local(command.at), dim=True),
            command.command_id[:8],
            click.style(command.outcome.ljust(12), fg=_COLOURS.get(command.outcome)),
            one_line(command.tool),
            click.style(one_line(", ".join(names)), bold=True) if names else "",
            click.style(one_line(f"({standing})"), dim=True) if standing else "",
        )
        click.echo("  ".join(filter(None, columns)))
        shown = True
    return shown


def warn_of(damage: Problem | None) -> None:
    if damage:
        found = one_line(f"Commands may be missing: in {damage.file}, {damage.why}.")
        click.secho(f"{found} See `punchin journal verify`.", fg="yellow", err=True)


def show_account(account: Account) -> None:
    """The answer comes last, where the eye is once it has been printed."""
    page = Page(console())
    page.say("command", f"{account.command_id}  {account.tool}", "bold")
    if account.at:
        page.say("time", f"{_local(account.at)}  {wording.place(account)}")
    page.say("plan", account.summary)
    _say_all(page, "targets", [f"{each.name} ({each.id})" for each in account.targets])
    _say_all(page, "changes", wording.changes_in_brief(account))
    _say_all(page, "leaves", [alone] if (alone := account.plan.get("leavesAlone")) else [])
    _say_all(page, "warning", account.warnings if isinstance(account.warnings, list) else [])
    if account.steps:
        page.out.line()
        _show_steps(page, account)
    if account.notes:
        page.out.line()
        _show_notes(page, account.notes)
    page.out.line()
    page.say("outcome", account.outcome, f"bold {_COLOURS.get(account.outcome, '')}")
    _say_all(page, "known", account.known)
    _say_all(page, "unproven", account.not_known)
    page.say("next", account.next_step, "cyan")


def _show_steps(page: Page, account: Account) -> None:
    steps = list(zip(account.steps, wording.observations_in_brief(account), strict=True))
    if len(steps) > _MOST_STEPS:
        page.say("", f"Its last {_MOST_STEPS} events; --json has all {len(steps):,}.", "dim")
    for step, seen in steps[-_MOST_STEPS:]:
        lines = [Text(one_line(f"saw {seen}"), "dim")] if seen else []
        lines.append(Text(one_line(step.event or "(no event on record)"), "bold"))
        lines += [
            Text.assemble(
                one_line(f"  {wording.call_in_brief(call)} "),
                (one_line(call.result), "red" if call.error else "green"),
            )
            for call in step.calls
        ]
        seconds = (step.at - (account.at or step.at)).total_seconds()
        page.show(
            f"+{seconds:.2f}s" if seconds < 1000 else f"+{seconds:.0f}s", Text("\n").join(lines)
        )


def _show_notes(page: Page, changes: NoteChanges) -> None:
    moving = changes.moving
    count = f"{len(moving):,} of the {counted(len(changes.notes), 'note')} in {changes.clip!r}"
    page.say("notes", f"{count} were to move.{'' if changes.read_back else ' None was read back.'}")
    table = Table("note", "pitch", "length", "from", "to", "seen at", box=None, pad_edge=False)
    for note in moving[:_MOST_NOTES]:
        seen = "-" if note.start_seen is None else f"{note.start_seen:.9g}"
        beats = (f"{each:.9g}" for each in (note.duration, note.start_before, note.start_intended))
        table.add_row(str(note.note_id), wording.pitch_name(note.pitch), *beats, seen)
    if moving:
        page.show("", table)
    if len(moving) > _MOST_NOTES:
        page.say("", f"and {len(moving) - _MOST_NOTES:,} more; --json lists every note.", "dim")


def show_inspection(reply: dict[str, Any]) -> None:
    page = Page(console())
    page.say("command", reply["commandId"], "bold")
    page.say("finding", reply["finding"], "bold")
    page.say("", reply.get("explanation", ""))
    compared = [
        f"{each['fact']} was {brief(each['before'])}, was to be {brief(each['intended'])}, "
        f"and is {brief(each['observed'])}"
        for each in reply.get("facts", ())
    ]
    _say_all(page, "seen", compared)
    page.say("outcome", f"Still {reply['outcome']}: a finding is an observation, not proof.")


def show_verification(result: Verification, folder: Path) -> None:
    def line(kind: str, problem: Problem) -> None:
        place = f"{folder / problem.file}, offset {problem.offset}"
        click.echo(one_line(f"{kind}: {place}: {problem.why}"))

    if not result.files:
        click.echo(one_line(f"There are no journal files in {folder}."))
        return
    for problem in result.torn_tails:
        line("Torn tail, which is not damage", problem)
    for problem in result.damage:
        line("Damage", problem)
    click.echo(
        f"Read {counted(result.records, 'record')} in {counted(result.files, 'file')} of "
        f"{counted(result.runs, 'run')}. Of {counted(result.commands, 'command')}, "
        f"{result.folded:,} fold through the core, and {result.decided_again:,} were decided again."
    )
    if result.unknown_tools:
        tools = one_line(", ".join(result.unknown_tools))
        click.echo(f"Not folded, as the catalogue lacks them: {tools}. See --catalogue.")
    if result.ok:
        click.secho("No damage.", fg="green")
    else:
        unlisted = result.damage_count > len(result.damage)
        listed = f"; the first {len(result.damage)} are listed" * unlisted
        click.secho(f"Damaged in {counted(result.damage_count, 'place')}{listed}.", fg="red")


def show_pruning(plan: Pruning, before: datetime, *, stderr: bool) -> None:
    for why, count in Counter(plan.kept.values()).items():
        runs = [run for run, reason in plan.kept.items() if reason == why]
        named = ", ".join(runs[:_MOST_NAMES]) + ", ..." * (count > _MOST_NAMES)
        click.echo(f"Keeping {counted(count, 'run')} ({why}): {named}", err=stderr)
    size = f"{counted(plan.files, 'file')}, {decimal(plan.bytes)}"
    going = f"{counted(len(plan.runs), 'run')} ({size})" if plan.runs else "Nothing"
    click.echo(f"{going} from before {_local(before)} can be deleted.", err=stderr)


def _say_all(page: Page, label: str, lines: Sequence[object]) -> None:
    for index, line in enumerate(lines):
        page.say("" if index else label, line)


def _local(when: datetime | None) -> str:
    return f"{when.astimezone():%Y-%m-%d %H:%M:%S}" if when else ""
