"""`punchin record`: a take into a Session slot."""

from typing import TYPE_CHECKING

import click

from ...adapters.client.errors import Partial
from ..arguments.places import PLACE
from ..confirmation import NEGATIVE_NUMBERS, Review, reviewed
from ..jobs import preparable

if TYPE_CHECKING:
    from ...adapters.client.live import Live


@click.command(context_settings=NEGATIVE_NUMBERS)
@click.argument("track")
@click.argument("slot", type=PLACE)
@click.argument("length", type=PLACE)
@reviewed
@preparable
def record(
    live: "Live", review: Review, track: str, slot: float | str, length: float | str
) -> None:
    """Record a fixed length into an empty Session slot.

    SLOT counts from 0. LENGTH is in beats, or such as "2 bars".
    """
    from ..render.progress import explain_partial, follow

    plan = live.plan_session_take(track, slot if isinstance(slot, str) else int(slot), length)
    review.show(plan)
    try:
        with review.carrying_out(plan):
            ended = follow(plan.confirm(), review.page.out)
    except Partial as partial:
        explain_partial(review.page, live.handle(partial.command_id))
        raise
    take = ended.receipt
    made = f"{take.length_beats:g} beats recorded on {take.track_name!r}, as {take.clip_id}."
    review.page.say("done", f"{made} The clip plays on. What it holds was not checked.")
    review.answer_with_receipt(ended.id)
