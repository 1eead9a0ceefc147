"""`--prepare` and `--restore`, and offering a refused command as a job."""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial, wraps
from textwrap import shorten
from typing import TYPE_CHECKING, Any

import click

from ..adapters.client.errors import NoAnswer, Partial, Refused
from .confirmation import Review
from .render.command_lines import OPTION_FOR_TOOL
from .render.page import Page
from .streams import is_terminal

if TYPE_CHECKING:
    from rich.console import Console

    from ..adapters.client.live import Live
    from ..adapters.client.live.jobs import Job
    from ..adapters.client.plan import Plan

# The plan has just given each step in full.
_STEP_WIDTH = 70

OPTION_FOR_TOOL["run_steps"] = "--prepare"


# Says what a command has to add about its job, and gives any more fields for the JSON.
Afterwards = Callable[[Review, "Job"], Mapping[str, object]]


def _nothing_more(*_: object) -> Mapping[str, object]:
    return {}


class _Planned(Exception):
    """Carries a command's plan out of it, before it is shown."""

    def __init__(self, plan: "Plan[Any]"):
        self.plan = plan


class _PlanOnly(Review):
    def show(self, plan: "Plan[Any]") -> None:
        raise _Planned(plan)


def preparable(
    command: Callable[..., None], afterwards: Afterwards = _nothing_more
) -> Callable[..., None]:
    """Goes under `@reviewed`. The command must plan once, and then call `review.show`."""

    @click.option("--prepare", is_flag=True, help="First stop, play, arm or return as needed.")
    @click.option("--restore", is_flag=True, help="Then put arms and settings back.")
    @wraps(command)
    def run(live: "Live", review: Review, *, prepare: bool, restore: bool, **own: Any) -> None:
        from ..adapters.client.live.jobs import preparing_job

        options = {"yes": review.yes, "dry_run": review.dry_run, "as_json": review.as_json}
        try:
            return command(live, _PlanOnly(live, **options) if restore else review, **own)
        except _Planned as planned:
            plan = live.plan_job(planned.plan, restore=True)
        except Refused as refused:
            will_ask = is_terminal(sys.stdin) and not (review.yes or review.dry_run)
            if not (job := preparing_job(refused)):
                raise
            if not (prepare or will_ask):
                # An option is easier to type than the job is to paste.
                refused.fix_all = None
                refused.add_note("To do all that first, add --prepare. --restore puts it back.")
                raise
            if not prepare:
                review.page.say("refused", " ".join(each.message for each in refused.blockers))
                review.page.say("", "This job would get past that:")
            steps = ((step["tool"], step["arguments"]) for step in job["steps"])
            plan = live.plan_job(*steps, restore=restore or not prepare)
        return carry_out(review, plan, afterwards)

    return run


def carry_out(review: Review, plan: "Plan[Job]", afterwards: Afterwards = _nothing_more) -> None:
    from ..adapters.client.live.jobs import Job

    review.show(plan)
    said = set[int]()
    try:
        with review.carrying_out(plan):
            report = partial(_say_steps, review.page, plan, said=said)
            job = follow_job(review.live, plan.confirm(), review.page.out, report)
    except Partial as failure:
        job = failure.receipt_as(Job)
        _say_steps(review.page, plan, job, said, last=True)
        afterwards(review, job)
        if job.status == "needs_attention":
            review.page.suggest("It is not over. To end it:", f"punchin cancel {job.id}")
        raise
    _say_steps(review.page, plan, job, said, last=True)
    more = afterwards(review, job)
    review.page.suggest("To see what each step did:", f"punchin journal show {job.id[:8]}")
    review.answer_with_receipt(job.id, **more)


def follow_job(live: "Live", job: "Job", out: "Console", report: Callable[["Job"], None]) -> "Job":
    """Show the progress of the step that it has reached. Any ending but the planned one raises."""
    from .render.progress import REFRESH_SECONDS, progress_bar, retained

    with progress_bar(out) as show:
        while job.outcome == "pending":
            report(job)
            with suppress(NoAnswer):
                if out.is_terminal:
                    steps = {step.command_id for step in job.steps if step.outcome == "pending"}
                    show(next((each for each in retained(live) if each.id in steps), job))
                job = job.refresh(REFRESH_SECONDS)
    return job.wait()


def _say_steps(
    page: Page, plan: "Plan[Job]", job: "Job", said: set[int], last: bool = False
) -> None:
    """Each step once, when it has ended."""
    for index, (shown, step) in enumerate(zip(plan.details["steps"], job.steps, strict=True)):
        unneeded = step.restores and step.outcome == "not_executed" and job.outcome != "partial"
        under_way = step.outcome in ("planned", "pending") and not last
        if not (index in said or unneeded or under_way):
            said.add(index)
            label = {"applied": "done", "not_executed": "not run"}.get(step.outcome, step.outcome)
            page.say(label, shorten(f"{index + 1}. {shown['summary']}", _STEP_WIDTH))
