"""`punchin edit`: transpose, move or otherwise change the notes of a MIDI clip."""

from typing import TYPE_CHECKING, Any

import click
from attrs import evolve

from ...adapters.client.errors import Refused
from ...core.live.results import NoteRow
from ..confirmation import Review, reviewed
from ..note_edits import carry_out, edits_notes

if TYPE_CHECKING:
    from ...adapters.client.live import Live


@click.command()
@click.argument("track")
@click.argument("clip")
@click.option("--transpose", default=0, metavar="SEMITONES", help="Move the notes up, or down.")
@click.option("--shift", default=0.0, metavar="BEATS", help="Move them later, or earlier.")
@click.option("--length", "duration", type=float, metavar="BEATS", help="Set their length.")
@click.option("--velocity", type=float, metavar="1-127", help="Set their velocity.")
@click.option("--probability", type=float, metavar="0-1", help="Set their chance of playing.")
@click.option("--mute/--unmute", default=None, help="Deactivate them, or activate them.")
@edits_notes
@reviewed
def edit(
    live: "Live",
    review: Review,
    track: str,
    clip: str,
    transpose: int,
    shift: float,
    pitches: tuple[int, ...] | None,
    selected: bool,
    where: dict[str, Any],
    **fields: float | None,
) -> None:
    """Change a MIDI clip's notes, in a copy."""
    given = {name: value for name, value in fields.items() if value is not None}
    if not (given or transpose or shift):
        raise click.UsageError("Say what to change, as in --transpose 12.")
    source, edited = live.clip(track, clip), list[NoteRow]()

    def change(note: NoteRow) -> NoteRow:
        if pitches is not None and note.pitch not in pitches:
            return note
        edited.append(evolve(note, pitch=note.pitch + transpose, start=note.start + shift, **given))
        return edited[-1]

    if pitches is not None and not any(note.pitch in pitches for note in live.notes(source)):
        raise click.BadParameter("No note has one of those pitches.", param_hint="--pitches")
    try:
        plan = live.plan_edit(source, change, selected=selected, **where)
    except Refused as refused:
        # That call holds every edited note, which is too much to paste. The options are shown.
        refused.fix_all = None
        raise
    carry_out(review, plan, source, edited)
