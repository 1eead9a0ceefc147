"""Output. Text from a Set or a journal is shown as text: no markup, no control characters."""

import json
from typing import Any

import click
from rich.console import Console, RenderableType
from rich.text import Text

from ...core.text import printable, shortened, with_names_shortened

_LONGEST_NAME = 300
_LONGEST_MESSAGE = 8_000


def console(*, stderr: bool = False) -> Console:
    """Style comes only from `style=` and `Text`, never from brackets in a string."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def shown(message: object) -> str:
    """A message that is safe to print, with any enormous name in it cut."""
    text = shortened(str(message), _LONGEST_MESSAGE)
    return printable(with_names_shortened(text, _LONGEST_NAME))


def short_name(name: str) -> str:
    """For a name that is printed without quotes."""
    return one_line(shortened(name, _LONGEST_NAME))


def one_line(text: object) -> str:
    return shown(text).replace("\n", "\\n").replace("\t", " ")


def print_trimmed(out: Console, content: RenderableType) -> None:
    """Without the spaces that pad a table's rows."""
    for segments in out.render_lines(content, pad=False):
        line = Text.assemble(*((each.text, each.style or "") for each in segments))
        line.rstrip()
        out.print(line, soft_wrap=True)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2))
