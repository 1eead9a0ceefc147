"""Output. Text from a Set or a journal is shown as text: no markup, no control characters."""

import json
import re
from typing import Any

import click
from rich.console import Console

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def console(*, stderr: bool = False) -> Console:
    """Style comes only from `style=` and `Text`, never from brackets in a string."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def printable(text: object) -> str:
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], str(text))


def one_line(text: object) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", " ")


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2))
