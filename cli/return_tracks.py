"""`punchin return`: hand tracks back to the Arrangement."""

from typing import TYPE_CHECKING

import click

from .outcomes import returned
from .review import Review, reviewed

if TYPE_CHECKING:
    from ..adapters.client.live import Live


@click.command("return")
@click.argument("tracks", metavar="TRACK...", nargs=-1, required=True)
@reviewed
def return_tracks(live: "Live", review: Review, tracks: tuple[str, ...]) -> None:
    """Hand tracks back to the Arrangement."""
    plan = live.plan_return(*tracks)
    review.show(plan)
    with review.carrying_out(plan):
        receipt = plan.confirm()
    review.page.say("done", returned(receipt))
    review.answer_with_receipt(plan.command_id)
