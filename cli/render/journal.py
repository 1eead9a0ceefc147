"""How `punchin journal` looks in a terminal."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

import click
from rich.filesize import decimal
from rich.table import Table
from rich.text import Text

from ...core.text import counted, pitch_name
from ...journal.audit import (
    Account,
    Command,
    DamageWarning,
    NoteChanges,
    Problem,
    Pruning,
    Run,
    Verification,
    wording,
)
from ...journal.audit.pruning import UNRESOLVED
from ...journal.audit.times import local
from .command_lines import step_line
from .page import Page
from .terminal import console, one_line, short_name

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
    """One line each, as it comes, then a note of crashed runs. False if there were none."""
    runs = {}
    for command in commands:
        _show_row(command, depth=int(command.parent is not None))
        runs[command.run.name] = command.run
    warn_of_crashes(runs.values())
    return bool(runs)


def _show_row(command: Command, depth: int) -> None:
    click.echo(_row(command, depth))
    for each in command.subcommands:
        _show_row(each, depth + 1)


def _row(command: Command, depth: int) -> str:
    names = [short_name(target.name) for target in command.targets[:_MOST_NAMES]]
    if len(command.targets) > _MOST_NAMES:
        names.append(f"{len(command.targets) - _MOST_NAMES} more")
    simulated = "simulated" * bool(command.simulated)
    remark = ", ".join(filter(None, [wording.remark(command), simulated]))
    columns = (
        click.style(local(command.at), dim=True),
        command.command_id[:8],
        click.style(command.outcome.ljust(12), fg=_COLOURS.get(wording.category(command))),
        f"{'  ' * depth}{'- ' * bool(depth)}{one_line(command.tool)}",
        click.style(one_line(", ".join(names)), bold=True) if names else "",
        click.style(one_line(f"({remark})"), dim=True) if remark else "",
    )
    return "  ".join(filter(None, columns))


def warn_of_crashes(runs: Iterable[Run]) -> None:
    if note := wording.crashes(runs):
        click.secho(note, fg="yellow", err=True)


def warn_of(damage: Problem | None) -> None:
    if damage:
        found = one_line(DamageWarning(damage))
        click.secho(f"{found} See `punchin journal verify`.", fg="yellow", err=True)


def show_account(account: Account) -> None:
    page = Page(console())
    page.say("outcome", account.outcome, f"bold {_COLOURS.get(wording.category(account), '')}")
    _say_all(page, "known", account.known)
    _say_all(page, "unproven", account.not_known)
    page.say("next", account.next_step, "cyan")
    _say_all(page, "", [step_line(call.tool, call.arguments) for call in account.next_calls])
    page.out.line()
    page.say("command", f"{account.command_id}  {account.tool}", "bold")
    if account.parent:
        page.say("step of", account.parent)
    if account.at:
        page.say("time", local(account.at))
        page.say("in", wording.place(account))
    if ending := wording.cut_short(account.run):
        page.say("run", ending, "yellow")
    page.say("plan", account.summary)
    _say_all(page, "targets", [f"{short_name(each.name)} ({each.id})" for each in account.targets])
    _say_all(page, "changes", account.changes)
    _say_all(page, "leaves", filter(None, [account.plan.get("leavesAlone")]))
    _say_all(page, "warning", account.warnings)
    _show_work(page, account, account.at)


def _show_work(page: Page, account: Account, start: datetime | None, number: str = "") -> None:
    if account.steps and not account.only_started_others:
        if not number:
            page.out.line()
        _show_events(page, account, start)
    if account.notes:
        page.out.line()
        _show_notes(page, account.notes)
    for index, each in enumerate(account.subcommands, 1):
        page.out.line()
        style = f"bold {_COLOURS.get(wording.category(each), '')}"
        page.say(
            f"step {number}{index}", f"{each.outcome}  {each.command_id[:8]}  {each.tool}", style
        )
        page.say("", each.summary)
        _show_work(page, each, start, f"{number}{index}.")


def _show_events(page: Page, account: Account, start: datetime | None) -> None:
    steps = account.steps
    if len(steps) > _MOST_STEPS:
        page.say("", f"Its last {_MOST_STEPS} events; --json has all {len(steps):,}.", "dim")
    for step in steps[-_MOST_STEPS:]:
        lines = [Text(one_line(wording.event_in_brief(step)), "bold")]
        lines += [
            Text.assemble(
                one_line(f"  {wording.call_in_brief(call)} "),
                (one_line(call.result), "red" if call.error else "green"),
            )
            for call in step.calls
        ]
        seconds = (step.at - (start or step.at)).total_seconds()
        page.show(
            f"+{seconds:.2f}s" if seconds < 1000 else f"+{seconds:.0f}s", Text("\n").join(lines)
        )


def _show_notes(page: Page, changes: NoteChanges) -> None:
    moving = changes.changing
    count = f"{len(moving):,} of the {counted(len(changes.notes), 'note')} in {changes.clip!r}"
    page.say(
        "notes",
        f"{count} were to {changes.verb}." + " None was read back." * (not changes.read_back),
    )
    table = Table("note", "pitch", "length", "from", "to", "seen at", box=None, pad_edge=False)
    if others := any(note.fields for note in moving):
        table.add_column("changes")
    for note in moving[:_MOST_NOTES]:
        seen = "-" if note.start_seen is None else f"{note.start_seen:.9g}"
        beats = (f"{each:.9g}" for each in (note.duration, note.start_before, note.start_intended))
        fields = [", ".join(map(str, note.fields))] * others
        table.add_row(str(note.note_id), pitch_name(note.pitch), *beats, seen, *fields)
    if moving:
        page.show("", table)
    if len(moving) > _MOST_NOTES:
        page.say("", f"and {len(moving) - _MOST_NOTES:,} more; --json lists every note.", "dim")


def show_verification(result: Verification, folder: Path) -> None:
    def line(text: str) -> None:
        click.echo(one_line(text))

    def place(problem: Problem) -> str:
        return f"{folder / problem.file}, offset {problem.offset}"

    if not (result.files or result.unread or result.half_pruned):
        line(f"There are no journal files in {folder}.")
        return
    for problem in result.damage:
        line(f"Damage: {place(problem)}: {problem.why}.")
    for problem in result.unread:
        line(f"Unread: {folder / problem.file}: {problem.why}.")
    for problem in result.torn_tails:
        line(f"Unfinished write, as a crash leaves: {place(problem)}.")
    for note in filter(None, map(wording.cut_short, result.cut_short)):
        line(note)
    for run in result.half_pruned:
        line(f"Run {run} is half pruned, and is not read. The next prune deletes the rest.")
    line(
        f"Read {counted(result.records, 'record')} in {counted(result.files, 'file')} of "
        f"{counted(result.runs, 'run')}. Commands whose every step checks out: "
        f"{result.folded:,} of {result.commands:,}."
    )
    if result.unknown_tools:
        line(f"Unknown here: {', '.join(result.unknown_tools)}. See --with and --catalogue.")
    if result.damage_count:
        unlisted = result.damage_count > len(result.damage)
        listed = f"; the first {len(result.damage)} are listed" * unlisted
        click.secho(f"Damaged in {counted(result.damage_count, 'place')}{listed}.", fg="red")
    elif result.unread:
        click.secho("Commands may be missing. Restore what is unread, or move it out.", fg="red")
    elif result.cut_short or result.half_pruned:
        click.secho("What is there is sound, but not every run is there to its end.", fg="yellow")
    else:
        click.secho("No damage.", fg="green")


def show_pruning(plan: Pruning, known: Iterable[Run], before: datetime, *, stderr: bool) -> None:
    def line(text: str) -> None:
        click.echo(one_line(text), err=stderr)

    for why, count in Counter(plan.kept.values()).items():
        runs = [run for run, reason in plan.kept.items() if reason == why]
        named = ", ".join(runs[:_MOST_NAMES]) + ", ..." * (count > _MOST_NAMES)
        line(f"Keeping {counted(count, 'run')} ({why}): {named}")
        if why == UNRESOLVED:
            line("  See `list --unresolved`. To give one up: --include-unresolved ID")
    size = f"{counted(plan.files, 'file')}, {decimal(plan.bytes)}"
    going = f"{counted(len(plan.runs), 'run')} ({size})" if plan.runs else "Nothing"
    line(f"{going} from before {local(before)} can be deleted{':' if plan.runs else '.'}")
    about = {run.name: f"  {local(run.last_at)}  {run.title}".rstrip() for run in known}
    for run in plan.runs:
        line(f"  {run}{about.get(run, '')}")
    for each in plan.given_up:
        line(f"This loses the only record of unresolved {each.command_id[:8]}: {each.summary}")


def _say_all(page: Page, label: str, lines: Iterable[object]) -> None:
    for index, line in enumerate(lines):
        page.say("" if index else label, line)
