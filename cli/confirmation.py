"""What every command that writes does first: show its plan, and ask."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from ..adapters.client.errors import PunchinError
from ..core.kernel.codec import to_wire
from .failures import Exit
from .render.command_lines import pasted
from .render.json_errors import reporting_as_json
from .render.page import Page
from .render.terminal import console, print_json
from .streams import ignore_output_failures, is_terminal

if TYPE_CHECKING:
    from ..adapters.client.live import Live
    from ..adapters.client.plan import Plan

# Without this, click takes -1.5 for an option.
NEGATIVE_NUMBERS = {"ignore_unknown_options": True}


class Review:
    """With `as_json`, standard output holds one JSON value, and the rest goes to standard error."""

    def __init__(self, live: "Live", *, yes: bool, dry_run: bool, as_json: bool):
        self.live = live
        self.yes, self.dry_run, self.as_json = yes, dry_run, as_json
        self.page = Page(console(stderr=as_json))

    def show(self, plan: "Plan[Any]") -> None:
        self.page.say("plan", plan.summary)
        for step in plan.steps:
            self.page.say("", step)
        self.page.say("keeps", plan.details["leavesAlone"], "dim")
        for warning in plan.warnings:
            self.page.say("warning", warning)

    def ask(self, proposal: object) -> None:
        """Return only if the user agrees. `proposal` is the JSON of a dry run."""
        if self.dry_run:
            self.page.say("dry run", "Nothing was written.")
            self.answer(proposal)
            raise SystemExit(0)
        if self.yes:
            return
        if not is_terminal(sys.stdin):
            self.page.say("stopped", "There is no terminal to ask in, so nothing was written.")
            self.page.say("", "Pass --yes to go ahead without asking.")
            self.answer(proposal)
            raise SystemExit(Exit.USAGE)
        try:
            if click.confirm("Go ahead?", err=True):
                ignore_output_failures()
                return
            code = Exit.FAILED
        except click.Abort:
            self.page.out.line()
            code = Exit.INTERRUPTED
        self.page.say("stopped", "Nothing was written.")
        self.answer(proposal)
        raise SystemExit(code)

    @contextmanager
    def carrying_out(self, plan: "Plan[Any]") -> Iterator[None]:
        """Ask, then run the block that confirms."""
        self.ask(plan.reply)
        with interruptible(plan.tool, plan.command_id):
            yield

    @contextmanager
    def afterwards(self) -> Iterator[None]:
        """A look at the result that fails must not make the command seem refused."""
        try:
            yield
        except (PunchinError, OSError) as error:
            self.page.say("warning", f"It is done, but a later look at it failed. {error}")

    def answer(self, value: object) -> None:
        if self.as_json:
            print_json(value)

    def answer_with_receipt(self, command_id: str, **more: object) -> None:
        """For a command that was applied, which is still said if its receipt cannot be read."""
        if self.as_json:
            receipt = {"commandId": command_id, "outcome": "applied"}
            with self.afterwards():
                receipt = self.live.call("get_command_receipt", {"commandId": command_id})
            print_json(receipt | to_wire(more))


@contextmanager
def interruptible(tool: str, command_id: str) -> Iterator[None]:
    """Ctrl-C ends this program, and nothing in Live. Say what may still be going on."""
    try:
        yield
    except KeyboardInterrupt:
        page = Page(console(stderr=True))
        page.out.line()
        page.say("warning", f"Interrupted, but command {command_id} may be running or done.")
        if noun := _noun_if_it_outlives_its_reply(tool):
            page.suggest(
                f"Live ends a running {noun} by itself, on time. To end it now:",
                f"punchin cancel {command_id} --yes",
            )
        receipt = pasted("journal", "show", command_id)
        page.suggest("To see what became of it, before you repeat it:", receipt)
        raise


def _noun_if_it_outlives_its_reply(tool: str) -> str | None:
    """A tool that this program does not know may, too."""
    from ..core.workflows.catalogue import CATALOGUE

    if (workflow := CATALOGUE.workflows.get(tool)) is None:
        return "command"
    return workflow.handle and workflow.handle.noun


@contextmanager
def connected(*, as_json: bool) -> Iterator["Live"]:
    from ..adapters.client.live import connect

    with reporting_as_json() if as_json else nullcontext(), connect() as live:
        yield live


def reviewed(command: Callable[..., None]) -> Callable[..., None]:
    """Add the shared options, and call the command with a connection and a `Review`."""

    @click.option("--yes", "-y", is_flag=True, help="Do not ask.")
    @click.option("--dry-run", is_flag=True, help="Show the plan, and write nothing.")
    @click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
    @wraps(command)
    def run(*, yes: bool, dry_run: bool, as_json: bool, **own: Any) -> None:
        if yes and not dry_run:
            # Nobody needs to read the plan, and a stop must get through.
            ignore_output_failures()
        with connected(as_json=as_json) as live:
            review = Review(live, yes=yes, dry_run=dry_run, as_json=as_json)
            if live.simulated:
                review.page.say("note", "This Live is simulated.", "dim")
            command(live, review, **own)

    return run
