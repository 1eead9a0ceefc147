"""`punchin take`: record a range of the Arrangement."""

from typing import TYPE_CHECKING

import click

from ...adapters.client.errors import Partial
from ..confirmation import NEGATIVE_NUMBERS, Review, reviewed
from ..render.receipts import captured, clips_made

if TYPE_CHECKING:
    from ...adapters.client.live import Live
    from ...adapters.client.live.takes import Take


class _Beat(click.ParamType):
    name = "beat"

    def convert(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        try:
            return float(value)
        except ValueError:
            self.fail(f"{value!r} is not a beat from 0, such as 64 for bar 17 in 4/4.", param, ctx)


@click.command(context_settings=NEGATIVE_NUMBERS)
@click.argument("track")
@click.argument("start", type=_Beat())
@click.argument("end", type=_Beat())
@reviewed
def take(live: "Live", review: Review, track: str, start: float, end: float) -> None:
    """Record a take on the armed track.

    START and END are beats of the song, counted from 0: in 4/4, bars 17 to 20 are 64 to 80.
    """
    from ...adapters.client.live.takes import Take
    from ..render.progress import explain_partial, follow

    plan, page = live.plan_take(track, start=start, end=end), review.page
    review.show(plan)
    try:
        with review.carrying_out(plan):
            made = follow(plan.confirm(), page.out)
    except Partial as partial:
        made = partial.receipt_as(Take)
        explain_partial(page, made)
        page.say("", clips_made(made))
        _offer_to_restore(review, made)
        raise
    page.say("done", clips_made(made))
    inspection = None
    with review.afterwards():
        inspection = live.inspect_take(made.id)
        if material := captured(inspection):
            page.say("", material)
        for finding in inspection.findings:
            page.say("warning", finding)
    _offer_to_restore(review, made)
    review.answer_with_receipt(made.id, inspection=inspection)


def _offer_to_restore(review: Review, made: "Take") -> None:
    line = f"punchin restore {made.id[:8]}"
    review.page.suggest("To put your loop and punch settings back:", line)
