"""`punchin listen`: loop a passage of the Arrangement."""

from typing import TYPE_CHECKING

import click

from ..arguments.places import tracks_and_range
from ..confirmation import NEGATIVE_NUMBERS, Review, reviewed
from ..jobs import preparable

if TYPE_CHECKING:
    from ...adapters.client.live import Live


@click.command(context_settings=NEGATIVE_NUMBERS)
@click.argument("words", metavar="TRACK... [START END]", nargs=-1, required=True)
@click.option("--section", metavar="LOCATOR", help="Loop from this locator to the next.")
@click.option("--meter", help="The meter to count bars in, such as 3/4, if they are refused.")
@reviewed
@preparable
def listen(
    live: "Live", review: Review, words: tuple[str, ...], section: str | None, meter: str | None
) -> None:
    """Loop a passage of the Arrangement, until you stop it.

    The tracks that you name are returned to the Arrangement first. The others sound too. START and
    END are bars such as 17.1.1, locators, or beats counted from 0.
    """
    tracks, where = tracks_and_range(words, section)
    plan = live.plan("audition_arrangement_passage", track_ids=tracks, meter=meter, **where)
    review.show(plan)
    with review.carrying_out(plan):
        plan.confirm()
    review.page.say("done", "The passage is playing.")
    review.page.suggest("When you have heard enough:", "punchin stop --yes")
    review.page.suggest("Then, to put your loop back:", f"punchin restore {plan.command_id[:8]}")
    review.answer_with_receipt(plan.command_id)
