"""`punchin follow`: print what happens in the show, as it happens."""

import json

import click

from ...core.kernel.codec import to_wire
from ...core.workflows.show.receipt import ShowChange
from ..confirmation import connected
from ..render.page import Page
from ..render.terminal import console


@click.command()
@click.option("--count", type=click.IntRange(min=1), help="End after this many changes.")
@click.option("--idle", type=click.FloatRange(min=0), help="End after this many quiet seconds.")
@click.option("--json", "as_json", is_flag=True, help="Print each change as a line of JSON.")
def follow(count: int | None, idle: float | None, as_json: bool) -> None:
    """Print play, stop, tempo changes and launches as they happen."""
    page = Page(console())
    with connected(as_json=as_json) as live:
        for number, change in enumerate(live.follow_show(idle=idle), 1):
            if as_json:
                click.echo(json.dumps(to_wire(change)))
            else:
                page.say(change.kind.removeprefix("clip_"), _in_words(change))
            if number == count:
                return


def _in_words(change: ShowChange) -> str:
    if change.kind == "missed":
        return "Some changes may have gone unseen."
    when = "at an unknown beat" if change.beats is None else f"at beat {change.beats:.2f}"
    if change.clip_id:
        return f"{change.clip_name!r} on {change.track_name!r} {when}"
    return f"{change.tempo:g} BPM {when}"
