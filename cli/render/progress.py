"""Handles as people see them: which are open, how far along, and how they ended."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from rich.console import Console

from ...adapters.client.errors import NoAnswer
from ...adapters.client.following import Following
from ...adapters.client.handles import typed_if_known
from ...adapters.client.live import Live
from .page import Page

H = TypeVar("H", bound=Following)

REFRESH_SECONDS = 0.1


def retained(live: Live) -> list[Following]:
    return [typed_if_known(each.awaitable)._blocking_form() for each in live.handles()]


def outermost(handles: list[Following]) -> list[Following]:
    """Cancelling a handle cancels its steps, so those need no choosing."""
    steps = [step for each in handles for step in each.awaitable.wire.get("steps", ())]
    inner = {step.get("commandId") for step in steps if isinstance(step, dict)}
    return [each for each in handles if each.id not in inner]


def name_of(handle: Following) -> str:
    """What its receipt names it by, or else its kind."""
    wire = handle.awaitable.wire
    return wire.get("name") or wire.get("trackName") or handle.kind.noun


def follow(handle: H, out: Console) -> H:
    """Show a progress bar until it settles. Any ending but the planned one raises."""
    with progress_bar(out) as show:
        while not handle.is_settled:
            show(handle)
            # An open menu silences Live, while the command goes on.
            with suppress(NoAnswer):
                handle = handle.refresh(REFRESH_SECONDS)
            if handle.outcome != "pending" and not handle.is_settled:
                time.sleep(REFRESH_SECONDS)  # `refresh` waits only while it is pending.
    return handle if handle.outcome == "applied" else handle.wait()


@contextmanager
def progress_bar(out: Console) -> Iterator[Callable[[Following], None]]:
    from rich.progress import BarColumn, Progress, TextColumn

    columns = (
        TextColumn("{task.description:8}", style="bold yellow", markup=False),
        BarColumn(),
        TextColumn("{task.fields[where]}", markup=False),
    )
    with Progress(*columns, console=out, transient=True, disable=not out.is_terminal) as bar:
        task = bar.add_task("running", total=1.0, where="")

        def show(handle: Following) -> None:
            done, where = handle.progress
            bar.update(task, completed=done, where=where)

        yield show


def explain_partial(page: Page, handle: Following) -> None:
    page.say("partial", handle)
    if note := handle.awaitable.wire.get("note"):
        page.say("", note)
    if handle.is_open:
        page.suggest("It is not over. To end it:", f"punchin cancel {handle.id}")
