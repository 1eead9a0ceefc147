"""`punchin arm`, `launch`, `play`, `stop` and `restore`: the steps around every workflow."""

from typing import TYPE_CHECKING

import click

from ..confirmation import Review, reviewed
from ..render.command_lines import spells
from ..render.receipts import written

if TYPE_CHECKING:
    from ...adapters.client.live import Live
    from ...adapters.client.plan import Plan
    from ...core.workflows.writes.receipt import WriteReceipt


@spells("arm_track", lambda trackId, armed: ["arm", trackId, *["--off"] * (not armed), "--yes"])
@click.command()
@click.argument("track")
@click.option("--off", is_flag=True, help="Disarm it.")
@reviewed
def arm(live: "Live", review: Review, track: str, off: bool) -> None:
    """Arm or disarm one track."""
    _carry_out(review, live.plan_arm(track, armed=not off))


@spells(
    "stop_clip",
    lambda trackId, clipId: ["launch", trackId, clipId.split(":")[-1], "--stop", "--yes"],
)
@click.command()
@click.argument("track")
@click.argument("clip")
@click.option("--stop", is_flag=True, help="Stop it.")
@reviewed
def launch(live: "Live", review: Review, track: str, clip: str, stop: bool) -> None:
    """Launch or stop a Session clip, at its quantization."""
    found = live.clip(track, clip, in_session=True)
    _carry_out(review, live.plan_stop_clip(found) if stop else live.plan_launch(found))


@spells("transport_play", lambda: ["play", "--yes"])
@click.command()
@reviewed
def play(live: "Live", review: Review) -> None:
    """Start playback from the start marker."""
    _carry_out(review, live.plan_play())


@spells("transport_stop", lambda: ["stop", "--yes"])
@click.command()
@reviewed
def stop(live: "Live", review: Review) -> None:
    """Stop playback, and turn record off."""
    _carry_out(review, live.plan_stop())


@spells("restore_setup", lambda commandId: ["restore", commandId, "--yes"])
@click.command()
@click.argument("which", metavar="[ID]", required=False)
@reviewed
def restore(live: "Live", review: Review, which: str | None) -> None:
    """Put back the loop and punch settings from before a take.

    ID is a take's or an audition's, or the start of one. Without it, the latest is meant.
    """
    _carry_out(review, live.plan_restore(which))


def _carry_out(review: Review, plan: "Plan[WriteReceipt]") -> None:
    review.show(plan)
    with review.carrying_out(plan):
        receipt = plan.confirm()
    review.page.say("done", written(receipt))
    review.answer_with_receipt(plan.command_id)
