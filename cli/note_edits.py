"""What the commands that edit notes share: their options, and the piano rolls around the edit."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from ..adapters.client.errors import Partial
from ..core.live.results import NoteRow
from ..core.text import pitch_number
from ..core.workflows.notes.receipt import NoteEditReceipt
from .arguments.places import PLACE
from .confirmation import Review
from .render.piano_roll import PianoRoll
from .render.receipts import edited_in

if TYPE_CHECKING:
    from ..adapters.client.live import Clip
    from ..adapters.client.plan import Plan


def _pitches(context: click.Context, _: object, given: tuple[str, ...]) -> tuple[int, ...] | None:
    words = (word for each in given for word in each.replace(",", " ").split())
    try:
        return tuple(map(pitch_number, words)) if given else None
    except ValueError as error:
        raise click.BadParameter(str(error), context) from None


def edits_notes(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that choose notes, and gather those that place the result as `where`."""

    @click.option(
        "--pitches",
        multiple=True,
        callback=_pitches,
        metavar="P,...",
        help="Only these pitches, as numbers or as Live names them: 42,A#1.",
    )
    @click.option("--selected", is_flag=True, help="Only the notes that are selected in Live.")
    @click.option("--in-place", is_flag=True, help="Edit the clip itself, not a copy.")
    @click.option("--name", help="The copy's name.")
    @click.option("--to-slot", type=int, metavar="N", help="Copy to the empty slot clip-N.")
    @click.option(
        "--to-beat",
        type=PLACE,
        help="Copy to empty Arrangement space: a beat, 17.1.1 or a locator.",
    )
    @click.option(
        "--meter", metavar="3/4", help="The meter, if the saved Set cannot give its bars."
    )
    @wraps(command)
    def run(*, in_place: bool, **own: Any) -> None:
        where = {key: own.pop(key) for key in ("name", "to_slot", "to_beat", "meter")}
        command(where={**where, "mode": "in-place" if in_place else "copy"}, **own)

    return run


def carry_out(
    review: Review, plan: "Plan[NoteEditReceipt]", source: "Clip", edited: Iterable[NoteRow]
) -> None:
    live, page, window = review.live, review.page, plan.details["window"]
    start, end, before = window["startBeats"], window["endBeats"], live.notes(source)
    review.show(plan)
    for option, value in plan.details.get("suggestedArguments", {}).items():
        page.say("", f"For that, add --{option} {value}.", "dim")
    if review.dry_run or not review.yes:
        planned = list({note.note_id: note for note in (*before, *edited)}.values())
        page.show("", PianoRoll(start, end, before, planned, ("now", "planned")))
    try:
        with review.carrying_out(plan):
            receipt = plan.confirm()
    except Partial as partial:
        if copy := partial.receipt_as(NoteEditReceipt).copy:
            page.say("partial", f"The copy {copy.name!r} ({copy.id}) was made, and stays.")
        raise
    page.say("done", edited_in(receipt))
    review.answer_with_receipt(plan.command_id)
    with review.afterwards():
        clip = live.clip(source.track, receipt.copy.ref) if receipt.copy else source
        page.show("", PianoRoll(start, end, before, live.notes(clip)))
