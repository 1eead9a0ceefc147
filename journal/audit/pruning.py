"""Deleting old runs. A run goes whole or stays whole, so no command is left half told."""

from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import datetime

from attrs import frozen

from ...core.text import counted
from ..file_errors import why_not
from ..reader import JournalReader
from ..stores import Store
from .commands import CommandFinder
from .files import Files, run_of, tombstone
from .filters import Filter
from .results import Command
from .times import moment

RECENT = "recent"
RUNNING = "may be running"
NEEDED = "may be needed by one that is running"
UNRESOLVED = "has an unresolved command"
DAMAGED = "damaged"
REFERS = "tells of a command that is kept"

_UNRESOLVED = Filter(unresolved=True)


@frozen(kw_only=True)
class Pruning:
    """The runs that can go, oldest first, and why each of the others is `kept`.

    `given_up` are the unresolved commands that would go with them.
    """

    runs: tuple[str, ...]
    files: int
    bytes: int
    kept: dict[str, str]
    given_up: tuple[Command, ...]


def plan(
    commands: CommandFinder,
    before: datetime,
    live_runs: Collection[str],
    may_run: Callable[[int], bool],
    give_up: Collection[str],
) -> Pruning:
    files, kept = commands.files, dict[str, str]()
    starts = {run: files.start(run) for run in files.of_run}
    for run, start in starts.items():
        last, pid = files.last_record(run), start.get("pid")
        ended = last is not None and last.kind == "end"
        if run in live_runs or (last and not (ended or (pid is not None and not may_run(pid)))):
            kept[run] = RUNNING
    if running := [starts[run].get("instance") for run in kept]:
        # Its clients may ask about its earlier Sets, and its plans recall the latest marks.
        marked = {mark.run for mark in JournalReader(files.store).latest("mark")}
        needed = [r for r in starts if r in marked or starts[r].get("instance") in running]
        kept = dict.fromkeys(needed, NEEDED) | kept
    kept = dict.fromkeys(files.lost_ends, DAMAGED) | kept
    for run in [run for run in starts if run not in kept]:
        if why := _why_keep(files, commands, run, before, give_up):
            kept[run] = why
    mentions = {(run, run_of(id)) for id, said in files.later_records().items() for run, _ in said}
    while more := {run for run, about in mentions if about in kept and run not in kept}:
        kept |= dict.fromkeys(more, REFERS)
    going = tuple(sorted([*files.half_pruned, *(run for run in starts if run not in kept)]))
    names = [name for run in going for name in files.store.files(run)]
    size = sum(len(files.read(name)) for name in names)
    given_up = tuple(
        command
        for run in sorted({run_of(each) or "" for each in give_up} & set(going))
        for command, _ in commands.of_run(run, _UNRESOLVED)
    )
    return Pruning(
        runs=going, files=len(names), bytes=size, kept=dict(sorted(kept.items())), given_up=given_up
    )


def _why_keep(
    files: Files, commands: CommandFinder, run: str, before: datetime, give_up: Collection[str]
) -> str | None:
    last = files.last_record(run)
    if last and moment(last.at) >= before:
        return RECENT
    if last is None or any(segment.damage for segment in files.segments(run)):
        return DAMAGED
    unresolved = (command.family for command, _ in commands.of_run(run, _UNRESOLVED))
    wanted = (all(each.command_id not in give_up for each in family) for family in unresolved)
    return UNRESOLVED if any(wanted) else None


def delete(store: Store, runs: Collection[str]) -> None:
    failures: list[OSError] = []
    for run in runs:
        try:
            _delete_run(store, run)
        except OSError as error:
            failures.append(error)
    if failures:
        found = f"Could not delete {len(failures)} of {counted(len(runs), 'run')}"
        raise OSError(f"{found}: {why_not(failures[0])}. Put that right, then prune again.")


def _delete_run(store: Store, run: str) -> None:
    """The tombstone comes first and goes last, so that a prune that is cut short hides the rest."""
    marker = tombstone(run)
    # A full disk may have no room for even an empty file, and that is when pruning matters most.
    with suppress(OSError):
        store.create(marker).close()
    for name in sorted(store.files(run), key=marker.__eq__):
        with suppress(FileNotFoundError):
            store.delete(name)
