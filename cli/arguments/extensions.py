"""The `--with` option of the commands that load extensions."""

import click

from .paths import TypedPath

with_option = click.option(
    "--with",
    "extensions",
    type=TypedPath(),
    multiple=True,
    metavar="FILE_OR_PACKAGE",
    help="Add an extension of your own. It can be given several times.",
)
