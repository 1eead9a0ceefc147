"""The Set that a command opens in the simulator."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .terminal import printable

if TYPE_CHECKING:
    from ..simulator import LiveSet

set_argument = click.argument(
    "als", metavar="[SET.als]", required=False, type=click.Path(path_type=Path)
)


def read_set(als: Path | None) -> "LiveSet":
    from ..simulator import NotALiveSet
    from ..testing.simulation import open_set

    try:
        return open_set(als)
    except NotALiveSet as error:
        raise click.ClickException(printable(error)) from None
