"""Handles as people see them: which are open, how far along, and how they ended."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from rich.console import Console

from ...adapters.client.errors import NoAnswer
from ...adapters.client.handles import Handle, typed_if_known
from ...adapters.client.live import Live
from ...adapters.client.live.holds import Hold
from ...adapters.client.live.jobs import Job
from ...adapters.client.live.takes import Take
from ...core.text import counted
from .page import Page

AnyHandle = Take | Hold | Handle[Any]
H = TypeVar("H", bound=AnyHandle)

_REFRESH_SECONDS = 0.1


def is_open(handle: AnyHandle) -> bool:
    return handle.is_open


def retained(live: Live) -> list[AnyHandle]:
    return [typed_if_known(each.awaitable)._blocking_form() for each in live.handles()]


def outermost(handles: list[AnyHandle]) -> list[AnyHandle]:
    """Cancelling a handle cancels its steps, so those need no choosing."""
    steps = [step for each in handles for step in each.awaitable.wire.get("steps", ())]
    inner = {step.get("commandId") for step in steps if isinstance(step, dict)}
    return [each for each in handles if each.id not in inner]


def name_of(handle: AnyHandle) -> str:
    """What its receipt names it by, or else its kind."""
    wire = handle.awaitable.wire
    return wire.get("name") or wire.get("trackName") or handle.kind.noun


def follow(handle: H, out: Console) -> H:
    """Show a progress bar until it settles. Any ending but the planned one raises."""
    with _progress_bar(out) as show:
        while handle.outcome == "pending" or _still_records(handle):
            show(handle)
            # An open menu silences Live, while the take or hold goes on.
            with suppress(NoAnswer):
                handle = handle.refresh(_REFRESH_SECONDS)
            if _still_records(handle):
                time.sleep(_REFRESH_SECONDS)  # It counts as settled, so `refresh` did not wait.
    return handle if handle.outcome == "applied" else handle.wait()


def follow_job(live: Live, job: Job, out: Console, report: Callable[[Job], None]) -> Job:
    """As `follow`, with the progress of the take or hold that the job has reached."""
    with _progress_bar(out) as show:
        while job.outcome == "pending":
            report(job)
            with suppress(NoAnswer):
                if out.is_terminal:
                    steps = {step.command_id for step in job.steps if step.outcome == "pending"}
                    show(next((each for each in retained(live) if each.id in steps), job))
                job = job.refresh(_REFRESH_SECONDS)
    return job.wait()


@contextmanager
def _progress_bar(out: Console) -> Iterator[Callable[[AnyHandle | Job], None]]:
    from rich.progress import BarColumn, Progress, TextColumn

    columns = (
        TextColumn("{task.description:8}", style="bold yellow", markup=False),
        BarColumn(),
        TextColumn("{task.fields[where]}", markup=False),
    )
    with Progress(*columns, console=out, transient=True, disable=not out.is_terminal) as bar:
        task = bar.add_task("running", total=1.0, where="")

        def show(handle: AnyHandle | Job) -> None:
            done, where = _progress(handle)
            bar.update(task, completed=done, where=where)

        yield show


def _still_records(handle: AnyHandle) -> bool:
    """After lost ownership, a take's clips are not known until its record request is seen off."""
    return isinstance(handle, Take) and handle.watching_record and not handle.cleanup_errors


def _progress(handle: AnyHandle | Job) -> tuple[float, str]:
    if isinstance(handle, Hold):
        elapsed, duration = handle.elapsed_seconds, handle.duration_seconds
        return elapsed / duration, f"held {elapsed:.1f} of {duration:g} s"
    if not isinstance(handle, Take):
        return 0.0, handle.status.replace("_", " ")
    start, end, beat = handle.start_beats, handle.end_beats, handle.position_beats
    if handle.counting_in or handle.status == "starting" or beat is None:
        return 0.0, "counting in" if handle.counting_in else "starting"
    if beat < start:
        return 0.0, f"run-up, punching in after {counted(math.ceil(start - beat), 'beat')}"
    return (beat - start) / (end - start), f"{handle.status}, beat {beat:.1f} of {end:g}"


def explain_partial(page: Page, handle: AnyHandle) -> None:
    page.say("partial", handle)
    if note := handle.awaitable.wire.get("note"):
        page.say("", note)
    if is_open(handle):
        page.suggest("It is not over. To end it:", f"punchin cancel {handle.id}")
