"""The Set that a command opens in the simulator."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..render.terminal import shown
from .paths import TypedPath

if TYPE_CHECKING:
    from ...simulator import LiveSet

set_argument = click.argument("als", metavar="[SET.als]", required=False, type=TypedPath())


def read_set(als: Path | None) -> "LiveSet":
    from ...simulator import NotALiveSet
    from ...testing.simulation import open_set

    try:
        return open_set(als)
    except NotALiveSet as error:
        raise click.ClickException(shown(error)) from None


def scratch_set() -> "LiveSet":
    """What `punchin selftest` asks for: unsaved, with one short MIDI clip."""
    from ...simulator import LiveSet

    live_set = LiveSet(name="Scratch Set")
    live_set.add_track("1-MIDI").add_clip(0, "Clip", 4, [(60, 0, 1), (64, 1, 0.5), (67, 2, 0.5)])
    return live_set
