"""`punchin journal`: what happened, from the files alone, with Live running or not."""

import json
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

import click

from ...arguments.paths import TypedPath
from ...failures import Exit
from ...render.command_lines import spells
from ...render.json_errors import reporting_as_json
from ...render.terminal import one_line, print_json
from ...streams import ignore_output_failures
from .options import (
    filter_options,
    folder_was_given,
    json_option,
    open_audit,
    progress_bar,
    source_options,
    time_option,
)


@click.group()
@source_options
def journal() -> None:
    """See what happened, with Live running or not."""


@spells("get_command_receipt", lambda: ["journal", "list"])
@journal.command("list")
@filter_options
@click.option("-n", "--limit", type=click.IntRange(1, 100_000), default=50, show_default=True)
@click.option("--all", "everything", is_flag=True, help="List them all, as they are read.")
@json_option
@source_options
def list_commands(limit: int, everything: bool, as_json: bool, **filters: Any) -> None:
    """List commands, newest first."""
    from ....journal.audit import Filter, plain
    from ...render import journal as display

    audit, more = open_audit(), False
    with _as_usage_errors():
        wanted = Filter(**filters)
        commands = listing = audit.commands(wanted)
    if not everything:
        with progress_bar(audit):
            commands, more = list(islice(listing, limit)), any(listing)
    with progress_bar(audit, streaming=True) if everything else nullcontext():
        if as_json:
            rows = (f"{',' * bool(n)}\n{json.dumps(plain(c))}" for n, c in enumerate(commands))
            _write(chain(['{"commands": ['], rows))
            damage = json.dumps(plain(listing.damage))
            click.echo(f'\n], "more": {json.dumps(more)}, "damage": {damage}}}')
        elif not display.show_rows(commands):
            plain_cases = {
                Filter(): "No commands",
                Filter(unresolved=True): "Nothing is unresolved",
            }
            nothing = plain_cases.get(wanted, "No commands that fit")
            click.echo(one_line(f"{nothing} in {audit.folder}."))
            # The end that a crash can cut off may have held just what was asked for.
            display.warn_of_crashes(run for run in audit.runs() if wanted.admits_run(run))
        elif more:
            click.echo(f"These are the newest {limit}. For more, use --limit or --all.")
    display.warn_of(listing.damage)


@spells("get_command_receipt", lambda commandId: ["journal", "show", commandId])
@spells("inspect_command", lambda commandId: ["journal", "show", commandId])
@journal.command()
@click.argument("command_id", metavar="ID")
@json_option
@source_options
def show(command_id: str, as_json: bool) -> None:
    """Tell all of one command or job. The start of its ID will do, or `last`."""
    from ....journal.audit import plain
    from ...render import journal as display

    with _finding_id(as_json):
        account = open_audit().show(command_id)
    if as_json:
        print_json(plain(account))
    else:
        display.show_account(account)
    display.warn_of(account.damage)


@journal.command()
@click.argument("which", metavar="[ID|RUN]", required=False)
@json_option
@source_options
def inspect(which: str | None, as_json: bool) -> None:
    """Compare Live now with a command, or with a whole run. It repeats nothing.

    With no argument, it lists what the open Set no longer has of the last run that is over.
    """
    from ....adapters.client.live import connect
    from ....journal.audit import plain
    from ...render import inspections as display

    audit = open_audit()
    if (inspector := audit.catalogue.inspector) is None:
        raise click.UsageError("Only Live's commands can be inspected. Look for yourself.")
    runs = audit.runs()
    is_run = which is None or any(run.name == which.strip().lower() for run in runs)
    with _finding_id(as_json):
        account = None if which is None or is_run else audit.show(which)
    # The folder may be a copy of the journal of the Live that runs here.
    served_there = any(run.state == "alive" for run in runs)
    with (
        reporting_as_json() if as_json else nullcontext(),
        connect(home=audit.home if served_there else None) as live,
    ):
        if account:
            reply = live.call(inspector.name, {"commandId": account.command_id})
            if as_json:
                print_json(reply)
            else:
                display.show_inspection(reply, audit.catalogue)
        else:
            with _finding_id(as_json):
                found = audit.inspect_run(live, which)
            if as_json:
                print_json(plain(found))
            else:
                display.show_run(found)
    if not (served_there or as_json):
        click.echo("The finding is in the running Live's journal, not in this copy.", err=True)


@journal.command()
@click.argument("command_id", metavar="ID")
@click.argument("note", nargs=-1, required=True)
@json_option
@source_options
def mark(command_id: str, note: tuple[str, ...], as_json: bool) -> None:
    """Mark an unknown outcome as looked at, with a NOTE of what you saw."""
    from ....journal.audit import plain

    with _finding_id(as_json), _as_usage_errors():
        account = open_audit().mark_looked_at(command_id, " ".join(note))
    if as_json:
        print_json(plain(account))
    else:
        click.echo(f"Noted. {account.command_id[:8]} stays unknown, but is no longer unresolved.")


@journal.command()
@click.option("-n", "--lines", type=click.IntRange(0, 100_000), default=10, show_default=True)
@click.option("-f", "--follow", is_flag=True, help="Go on to print each change as it is recorded.")
@json_option
@source_options
def tail(lines: int, follow: bool, as_json: bool) -> None:
    """Print the last few commands, oldest first. As JSON, one a line."""
    from ....journal.audit import plain
    from ...render import journal as display

    audit = open_audit()
    coming = audit.follow() if follow else ()
    listing = audit.commands()
    recent = list(islice(listing, lines))[::-1]
    display.warn_of(listing.damage)
    if as_json:
        for command in chain(recent, coming):
            click.echo(json.dumps(plain(command)))
        return
    if not display.show_rows(recent) and lines and not follow:
        click.echo(one_line(f"No commands in {audit.folder}."))
    for command in coming:
        display.show_rows([command])


@journal.command()
@click.option("--json", is_flag=True, expose_value=False, help="It always prints JSON.")
@source_options
def export() -> None:
    """Print every record as JSON Lines."""
    audit = open_audit()
    with _telling_of_damage(), progress_bar(audit, streaming=True):
        _write(audit.export_lines())


@journal.command()
@json_option
@source_options
def verify(as_json: bool) -> None:
    """Check checksums, order and every event. Exits with 1 on damage or unread files."""
    from ....journal.audit.json_data import plain_object
    from ...render import journal as display

    audit = open_audit()
    with progress_bar(audit):
        result = audit.verify()
    if as_json:
        print_json({"ok": result.ok, "folder": str(audit.folder), **plain_object(result)})
    else:
        display.show_verification(result, audit.folder)
    # Your own journal has no files until Live first runs the script.
    if not result.ok and (result.files or result.unread or folder_was_given()):
        raise SystemExit(Exit.FAILED)


@journal.command()
@click.option(
    "-o",
    "--output",
    type=TypedPath(dir_okay=False),
    default="punchin-journal.html",
    show_default=True,
)
@filter_options
@json_option
@source_options
def report(output: Path, as_json: bool, **filters: Any) -> None:
    """Write one HTML page with a timeline and piano rolls."""
    from ....journal.audit import Filter

    if output.is_file() and output.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(one_line(f"{output} exists and is not a page, so it is left alone."))
    if not output.absolute().parent.is_dir():
        raise click.UsageError(one_line(f"There is no folder {str(output.parent)!r} to write in."))
    audit = open_audit()
    with _telling_of_damage(), progress_bar(audit), _as_usage_errors():
        page = audit.report(Filter(**filters))
    # Owner-only, like the journal that it tells of.
    with open(output, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(page.encode())
    if as_json:
        print_json({"path": str(output.absolute())})
    else:
        click.echo(one_line(f"Wrote {output.absolute()}"))


@journal.command()
@time_option("--before", "Runs that ended before this.", default="30 days ago", show_default=True)
@click.option(
    "--include-unresolved",
    "give_up",
    metavar="ID",
    multiple=True,
    help="Give up on this command, so that it no longer keeps its run.",
)
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@json_option
@source_options
def prune(before: datetime, give_up: tuple[str, ...], yes: bool, as_json: bool) -> None:
    """Delete old runs, but none that is running or has anything unresolved."""
    from ....journal.audit.json_data import plain_object
    from ...render import journal as display

    audit = open_audit()
    with progress_bar(audit), _finding_id(as_json):
        plan = audit.prunable(before, give_up=give_up)
    display.show_pruning(plan, audit.runs(), before, stderr=as_json)
    agreed = bool(plan.runs) and (yes or _agrees())
    if agreed:
        ignore_output_failures()
        audit.prune(plan)
    if as_json:
        print_json({"deleted": agreed, **plain_object(plan)})
    elif plan.runs:
        click.echo("Deleted." if agreed else "Nothing was deleted. To skip the question: --yes")
    if plan.runs and not agreed:
        raise SystemExit(Exit.FAILED)


def _agrees() -> bool:
    click.echo("Delete them for good? [y/N] ", nl=False, err=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _write(parts: Iterable[str]) -> None:
    sys.stdout.writelines(parts)
    sys.stdout.flush()


@contextmanager
def _telling_of_damage() -> Iterator[None]:
    from ....journal.audit import DamageWarning
    from ...render import journal as display

    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always", DamageWarning)
        yield
    for each in said:
        display.warn_of(getattr(each.message, "damage", None))


@contextmanager
def _as_usage_errors() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise click.UsageError(one_line(error)) from None


@contextmanager
def _finding_id(as_json: bool) -> Iterator[None]:
    try:
        yield
    except LookupError as error:
        if as_json:
            print_json({"error": {"code": "unknown_command", "message": str(error)}})
        raise click.ClickException(one_line(error)) from None
