"""Run the demo on the built-in Set, and save what it prints as demo.svg."""

import io
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import TerminalTheme

from punchin.cli.commands.demo.tour import give_tour
from punchin.simulator import builtin_set

# Rich's own template fetches a font.
TEMPLATE = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
text {{ font-family: Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: {char_height}px }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}{matrix}</g>
</svg>
"""
COLOURS = ["1e2127", "f47067", "8ddb8c", "e5c07b", "6cb6ff", "dcbdfb", "76d6e3", "dcdfe4"]

palette = [(rgb[0], rgb[1], rgb[2]) for rgb in map(bytes.fromhex, COLOURS)]
theme = TerminalTheme(palette[0], palette[-1], palette)
out = Console(file=io.StringIO(), record=True, width=84, markup=False, highlight=False)
give_tour(builtin_set(), out)
picture = str(Path(__file__).with_name("demo.svg"))
out.save_svg(picture, title="punchin demo", theme=theme, code_format=TEMPLATE, unique_id="demo")
