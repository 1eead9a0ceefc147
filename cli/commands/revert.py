"""`punchin revert`."""

from typing import TYPE_CHECKING

import click

from ..confirmation import Review, reviewed
from ..render.command_lines import spells

if TYPE_CHECKING:
    from ...adapters.client.live import Live


@spells("revert_command", lambda commandId: ["revert", commandId, "--yes"])
@click.command()
@click.argument("which", metavar="[ID]", required=False)
@reviewed
def revert(live: "Live", review: Review, which: str | None) -> None:
    """Put back what a command or a job changed. Nothing is deleted.

    ID is a command's, or the start of one. Without it, the latest change is meant.
    """
    plan = live.plan_revert(which)
    review.show(plan)
    with review.carrying_out(plan):
        receipt = plan.confirm()
    review.page.say("done", f"{' '.join(receipt.put_back)} It reads back as planned.")
    review.answer_with_receipt(plan.command_id)
