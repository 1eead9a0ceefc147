"""The layout that the commands share: a label in the margin, and its text beside it."""

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from .terminal import one_line, print_trimmed

_MARGIN = 9
_STYLES = {
    "plan": "bold cyan",
    "done": "bold green",
    "warning": "bold yellow",
    "partial": "bold red",
    "lost": "bold red",
    "journal": "bold green",
}


class Page:
    def __init__(self, out: Console):
        self.out = out

    def say(self, label: str, text: object, style: str = "") -> None:
        self.show(label, Text(one_line(text), style))

    def show(self, label: str, content: RenderableType) -> None:
        row = Table.grid()
        row.add_column(width=_MARGIN, style=_STYLES.get(label, "dim"))
        row.add_column(overflow="fold")
        row.add_row(label, content)
        print_trimmed(self.out, row)

    def suggest(self, why: str, command_line: str) -> None:
        """The line is never wrapped, so that it can be copied whole."""
        self.say("next", why)
        self.out.print(" " * _MARGIN + command_line, style="cyan", soft_wrap=True)


def beats(start: float, end: float) -> str:
    return f"{start:.9g} to {end:.9g}"
