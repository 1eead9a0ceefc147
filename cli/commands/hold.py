"""`punchin hold` and `punchin stutter`: press a Session clip for a while."""

from typing import TYPE_CHECKING, Any

import click

from ...adapters.client.errors import Partial
from ..arguments.places import PLACE
from ..confirmation import NEGATIVE_NUMBERS, Review, reviewed
from ..jobs import carry_out, preparable
from ..render.receipts import held

if TYPE_CHECKING:
    from ...adapters.client.live import Live

_AT = click.option("--at", type=PLACE, help='"next beat", "next bar" or a place. Default: now.')
_METER = click.option("--meter", help="Such as 3/4, if bars are not known.")


@click.command(context_settings=NEGATIVE_NUMBERS)
@click.argument("track")
@click.argument("clip")
@click.argument("seconds", type=float, required=False)
@click.option("--beats", type=PLACE, metavar="LENGTH", help="Instead of SECONDS: 2, or '1 bar'.")
@_AT
@_METER
@click.option("--allow-playing", is_flag=True, help="Press it even if it already plays.")
@reviewed
@preparable
def hold(
    live: "Live",
    review: Review,
    track: str,
    clip: str,
    seconds: float | None,
    beats: float | str | None,
    at: float | str | None,
    meter: str | None,
    allow_playing: bool,
) -> None:
    """Hold a Gate or Repeat clip for some seconds or beats."""
    from ...adapters.client.live.holds import Hold
    from ..render.progress import explain_partial, follow

    if (seconds is None) == (beats is None):
        raise click.UsageError("Give either SECONDS or --beats.")
    target, page = live.clip(track, clip, in_session=True), review.page
    plan = live.plan_hold(
        target, seconds, beats=beats, at=at, meter=meter, allow_playing=allow_playing
    )
    review.show(plan)
    try:
        with review.carrying_out(plan):
            ended = follow(plan.confirm(), page.out)
    except Partial as partial:
        explain_partial(page, partial.receipt_as(Hold))
        raise
    page.say("done" if ended.playback_observed else "warning", held(ended))
    if ended.note:
        page.say("", ended.note)
    if ended.playback_observed and ended.track_id:
        page.suggest(
            "To hand the track back to the Arrangement:", f"punchin return {ended.track_id}"
        )
    review.answer_with_receipt(ended.id)


@click.command(context_settings=NEGATIVE_NUMBERS)
@click.argument("track")
@click.argument("clip")
@click.argument("beats", type=PLACE)
@click.option("--every", default="1/16", show_default=True, help="How often it retriggers.")
@_AT
@_METER
@reviewed
def stutter(live: "Live", review: Review, track: str, clip: str, **timing: Any) -> None:
    """Retrigger a clip for some beats, while the music plays."""
    carry_out(review, live.plan_stutter(live.clip(track, clip, in_session=True), **timing))
