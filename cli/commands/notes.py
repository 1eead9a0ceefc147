"""`punchin notes`: what a MIDI clip holds, to choose a window for a reversal."""

import click
from rich.table import Table

from ...core.kernel.codec import to_wire
from ...core.text import counted, pitch_name
from ..confirmation import connected
from ..render.page import Page, beats
from ..render.terminal import console, print_json, print_trimmed


@click.command()
@click.argument("track")
@click.argument("clip")
@click.option("--json", "as_json", is_flag=True, help="Print every field as JSON.")
def notes(track: str, clip: str, as_json: bool) -> None:
    """List a MIDI clip's notes, in the clip's own beats."""
    with connected(as_json=as_json) as live:
        found = live.clip(track, clip)
        rows, loop = live.notes(found), live.timing(found).loop
    if as_json:
        print_json({"notes": to_wire(rows)})
        return
    page, plays = Page(console()), beats(loop.start_beats, loop.end_beats)
    page.say("clip", f"{found.name!r} ({found.id}), {counted(len(rows), 'note')}, loop {plays}")
    table = Table("note", "pitch", "start", "length", "velocity", box=None, pad_edge=False)
    for note in rows:
        numbers = (f"{each:.9g}" for each in (note.start, note.duration, note.velocity))
        table.add_row(str(note.note_id), pitch_name(note.pitch), *numbers)
    if rows:
        print_trimmed(page.out, table)
