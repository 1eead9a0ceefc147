"""`punchin take`: record a range of the Arrangement."""

import time
from typing import TYPE_CHECKING, Any

import click

from ..adapters.client.errors import Partial
from .outcomes import captured, clips_made
from .pasting import call_line
from .review import NEGATIVE_NUMBERS, Review, reviewed

if TYPE_CHECKING:
    from ..adapters.client.handles import Take
    from ..adapters.client.live import Live
    from ..core.workflows.take_material import TakeInspection

# How long Live may take to finish writing an audio file.
_FILE_SECONDS = 3.0


@click.command(context_settings=NEGATIVE_NUMBERS)
@click.argument("track")
@click.argument("start", type=float)
@click.argument("end", type=float)
@reviewed
def take(live: "Live", review: Review, track: str, start: float, end: float) -> None:
    """Record a take on the armed track.

    START and END are beats of the song, counted from 0: in 4/4, bars 17 to 20 are 64 to 80.
    """
    from .handles import explain_partial, follow

    plan, page = live.plan_take(track, start=start, end=end), review.page
    review.show(plan)
    page.say("input", _input(plan.details["routing"]), "dim")
    try:
        with review.carrying_out(plan):
            made = follow(plan.confirm(), page.out)
    except Partial as partial:
        explain_partial(page, partial.receipt)
        page.say("", clips_made(partial.receipt))
        _offer_to_restore(review, partial.receipt)
        raise
    page.say("done", clips_made(made))
    inspection = None
    with review.afterwards():
        inspection = _inspect(live, made)
        if material := captured(inspection):
            page.say("", material)
        for finding in inspection.findings:
            page.say("warning", finding)
    _offer_to_restore(review, made)
    review.answer_with_receipt(made.id, inspection=inspection)


def _inspect(live: "Live", made: "Take") -> "TakeInspection":
    give_up = time.monotonic() + _FILE_SECONDS
    while True:
        found = live.inspect_take(made.id)
        unfinished = any(c.audio and c.audio.state == "being_written" for c in found.clips)
        if not unfinished or time.monotonic() > give_up:
            return found
        time.sleep(0.1)


def _input(routing: dict[str, Any]) -> str:
    parts = [routing["inputType"], routing["inputChannel"]]
    source = ", ".join(part["name"] for part in parts if part and part["name"]) or "None"
    return f"{source}; monitoring {(routing['monitoring'] or {}).get('name', 'unknown')}."


def _offer_to_restore(review: Review, made: "Take") -> None:
    restore = call_line("restore_setup", {"commandId": made.id})
    review.page.suggest("To put your loop and punch settings back:", restore)
