"""The switches that a command gives the simulator."""

from pathlib import Path
from typing import Any

import click

from ..render.terminal import shown
from .paths import TypedPath


def _read(_: click.Context, __: click.Parameter, report: Path | None) -> dict[str, Any] | None:
    if report is None:
        return None
    from ...testing.selftest_reports import NotAReport, read_switches

    try:
        return read_switches(report)
    except NotAReport as error:
        raise click.BadParameter(shown(error)) from None


switches_option = click.option(
    "--switches",
    metavar="REPORT.json",
    type=TypedPath(),
    callback=_read,
    help="Behave like the Live that `punchin selftest` measured in this report.",
)
