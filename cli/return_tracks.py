"""`punchin return`: hand tracks back to the Arrangement."""

import time
from typing import TYPE_CHECKING

import click

from .outcomes import returned
from .review import Review, reviewed

if TYPE_CHECKING:
    from ..adapters.client.live import Live

_PATIENCE_SECONDS = 30.0


@click.command("return")
@click.argument("tracks", metavar="TRACK...", nargs=-1, required=True)
@reviewed
def return_tracks(live: "Live", review: Review, tracks: tuple[str, ...]) -> None:
    """Hand tracks back to the Arrangement.

    If a clip on one of them is about to stop, as after a hold, this waits for that.
    """
    _wait_for_stops(live, review, tracks)
    plan = live.plan_return(*tracks)
    review.show(plan)
    with review.carrying_out(plan):
        receipt = plan.confirm()
    review.page.say("done", returned(receipt))
    review.answer_with_receipt(plan.command_id)


def _wait_for_stops(live: "Live", review: Review, tracks: tuple[str, ...]) -> None:
    from ..core.live.observations import STOP_FIRED

    refs = {live.track(track).ref for track in tracks}

    def stopping() -> bool:
        fired = [track.fired_slot_index for track in live.tracks() if track.ref in refs]
        return STOP_FIRED in fired and live.transport_state().is_playing

    if stopping():
        review.page.say("waiting", "For a clip to stop, which Live quantizes.", "dim")
        give_up = time.monotonic() + _PATIENCE_SECONDS
        while stopping() and time.monotonic() < give_up:
            time.sleep(0.05)
