"""`punchin reverse`: turn a MIDI phrase back to front."""

from typing import TYPE_CHECKING

import click
from attrs import evolve

from ...adapters.client.errors import Partial
from ...core.workflows.notes.receipt import ReversalReceipt
from ..arguments.clips import find_clip
from ..confirmation import NEGATIVE_NUMBERS, Review, reviewed
from ..render.piano_roll import PianoRoll
from ..render.receipts import reversed_in

if TYPE_CHECKING:
    from ...adapters.client.live import Live


@click.command(context_settings=NEGATIVE_NUMBERS)
@click.argument("track")
@click.argument("clip")
@click.argument("window", metavar="[START END]", nargs=-1, type=float)
@click.option("--in-place", is_flag=True, help="Edit the clip itself, not a copy.")
@click.option("--name", help="The copy's name.")
@click.option("--to-slot", type=int, metavar="N", help="Copy to the empty slot clip-N.")
@click.option("--to-beat", type=float, metavar="BEAT", help="Copy to empty Arrangement space.")
@reviewed
def reverse(
    live: "Live",
    review: Review,
    track: str,
    clip: str,
    window: tuple[float, ...],
    in_place: bool,
    name: str | None,
    to_slot: int | None,
    to_beat: float | None,
) -> None:
    """Reverse a MIDI phrase, in a copy.

    START and END are in the clip's own beats, and may be negative. Without them, the whole loop
    is reversed. A Session clip's copy goes to the first empty slot; an Arrangement clip's needs
    --to-beat.
    """
    if len(window) not in (0, 2):
        raise click.UsageError("Give both START and END, or neither.")
    source, page = find_clip(live, track, clip), review.page
    start, end = window or (None, None)
    plan = live.plan_reverse(
        source,
        start=start,
        end=end,
        mode="in-place" if in_place else "copy",
        name=name,
        to_slot=to_slot,
        to_beat=to_beat,
    )
    start, end = plan.confirmation["startBeats"], plan.confirmation["endBeats"]
    before = live.notes(source)
    review.show(plan)
    if review.dry_run or not review.yes:
        mirrored = [evolve(n, start=start + end - n.start - n.duration) for n in before]
        page.show("", PianoRoll(start, end, before, mirrored, ("now", "planned")))
    try:
        with review.carrying_out(plan):
            receipt = plan.confirm()
    except Partial as partial:
        if copy := partial.receipt_as(ReversalReceipt).copy:
            page.say("partial", f"The copy {copy.name!r} ({copy.id}) was made, and stays.")
        raise
    page.say("done", reversed_in(receipt))
    review.answer_with_receipt(plan.command_id)
    with review.afterwards():
        edited = live.clip(source.track, receipt.copy.ref) if receipt.copy else source
        page.show("", PianoRoll(start, end, before, live.notes(edited)))
