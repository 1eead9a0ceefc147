"""`punchin hold`: press a Session clip for a while."""

from typing import TYPE_CHECKING

import click

from ...adapters.client.errors import Partial
from ..arguments.clips import find_clip
from ..confirmation import NEGATIVE_NUMBERS, Review, reviewed
from ..render.receipts import held
from ..render.remedies import in_shell_words

if TYPE_CHECKING:
    from ...adapters.client.live import Live


@click.command(context_settings=NEGATIVE_NUMBERS)
@click.argument("track")
@click.argument("clip")
@click.argument("seconds", type=float)
@click.option("--allow-playing", is_flag=True, help="Press it even if it already plays.")
@reviewed
def hold(
    live: "Live", review: Review, track: str, clip: str, seconds: float, allow_playing: bool
) -> None:
    """Hold a Gate or Repeat clip for some seconds."""
    from ...adapters.client.live.holds import Hold
    from ..render.progress import explain_partial, follow

    target, page = find_clip(live, track, clip, in_session=True), review.page
    plan = live.plan_hold(target, seconds=seconds, allow_playing=allow_playing)
    review.show(plan)
    try:
        with review.carrying_out(plan):
            ended = follow(plan.confirm(), page.out)
    except Partial as partial:
        explain_partial(page, partial.receipt_as(Hold))
        raise
    page.say("done" if ended.playback_observed else "warning", held(ended))
    if ended.note:
        page.say("", in_shell_words(ended.note))
    if ended.playback_observed and ended.track_id:
        page.suggest(
            "To hand the track back to the Arrangement:", f"punchin return {ended.track_id}"
        )
    review.answer_with_receipt(ended.id)
