"""`punchin sim`: a simulated Live to point clients at."""

import os
import signal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..arguments.extensions import with_option
from ..arguments.paths import TypedPath
from ..arguments.sets import read_set, scratch_set, set_argument
from ..arguments.switches import switches_option
from ..render.terminal import console, one_line, shown

if TYPE_CHECKING:
    from ...simulator import LiveSet


@click.command()
@set_argument
@click.option(
    "--script",
    type=TypedPath(exists=True, file_okay=False),
    help="Host this Remote Script folder, in a bare interpreter like Live's.",
)
@click.option("--scratch", is_flag=True, help="Open a Set that `punchin selftest` accepts.")
@with_option
@switches_option
def sim(
    als: Path | None,
    script: Path | None,
    scratch: bool,
    extensions: tuple[Path, ...],
    switches: dict[str, Any] | None,
) -> None:
    """Serve a simulated Live until stopped.

    It opens SET.als, which it never writes to, or the built-in Set. Clients find it as they would
    find Live, and its commands go in the same journal, labelled simulated.
    """
    if scratch and (als or script):
        raise click.UsageError("--scratch takes neither a Set nor --script.")
    if script and extensions:
        raise click.UsageError("A --script folder has the extensions that were installed in it.")
    if script:
        from ...testing.isolated import serve_script

        raise SystemExit(serve_script(script, als, switches=switches))
    live_set = scratch_set() if scratch else read_set(als)
    _serve(live_set, switches or {}, extensions)


def _serve(live_set: "LiveSet", switches: dict[str, Any], extensions: tuple[Path, ...]) -> None:
    from ...adapters.host.home import home
    from ...adapters.host.resources import HostResources
    from ...remote_script.process import Process
    from ...simulator import Simulator, Switches
    from ...testing.extensions import load_extensions
    from ...testing.simulation import load_punchin

    # An exception from a handler could land between a write to Live and its record.
    stops: list[int] = []
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda number, _: stops.append(number))

    out = console()
    with Simulator(live_set, Switches(**switches)) as simulator:
        loaded = load_extensions(extensions, simulator.live)
        try:
            load_punchin(simulator, Process(HostResources.at(home()), loaded))
        except ValueError as error:
            raise click.ClickException(shown(error)) from None
        opened = f"{one_line(live_set.name)}, pid {os.getpid()}"
        out.print(f"Simulated Live is ready: {opened}.", style="bold", soft_wrap=True)
        out.print("Try `punchin status` in another terminal. Ctrl-C stops it.", style="dim")
        simulator.serve(lambda: stops)
    out.print("Stopped.")
