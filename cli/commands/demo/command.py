"""`punchin demo`: a take, a hold, a return and a reversal on a simulated Live."""

from pathlib import Path

import click

from ...arguments.sets import read_set, set_argument
from ...render.terminal import console


@click.command()
@set_argument
def demo(als: Path | None) -> None:
    """Watch a whole job, and more, on a simulated Live.

    It opens SET.als, which it never writes to, or the built-in Set. It does not touch your
    journal, or a Live that you have running.
    """
    from .tour import give_tour

    give_tour(read_set(als), console())
