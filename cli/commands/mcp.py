"""`punchin mcp`: Punchin's tools for an AI agent."""

import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from ...adapters.host.home import home
from ..arguments.extensions import with_option
from ..arguments.sets import read_set
from ..failures import require_extra
from ..render.terminal import print_json

if TYPE_CHECKING:
    from ...simulator import LiveSet

_BUILT_IN = ""


@click.command()
@click.option(
    "--profile",
    type=click.Choice(["all", "read-only"], case_sensitive=False),
    default="all",
    show_default=True,
    help="Which tools to serve.",
)
@click.option(
    "--simulate",
    is_flag=False,
    flag_value=_BUILT_IN,
    metavar="[SET.als]",
    help="Serve a simulated Live, with the built-in Set or this one, which is only read.",
)
@with_option
@click.option("--print-config", is_flag=True, help="Print an MCP client's configuration, and exit.")
def mcp(
    profile: str, simulate: str | None, extensions: tuple[Path, ...], print_config: bool
) -> None:
    """Serve the tools to an AI agent: MCP on stdin and stdout."""
    require_extra("mcp", "mcp")
    if extensions and simulate is None:
        raise click.UsageError("--with needs --simulate. For Live, use `punchin install --with`.")
    set_file = Path(simulate).expanduser().absolute() if simulate else None
    live_set = None if simulate is None else read_set(set_file)
    if not print_config:
        _serve(profile, live_set, extensions)
        return
    options = ["--profile", profile] * (profile != "all")
    options += (word for each in extensions for word in ("--with", str(each.absolute())))
    if live_set:
        options += ["--simulate", *[str(set_file)] * bool(set_file)]
    # A desktop client has its own PATH and working folder; -P keeps that folder out of imports.
    server = {
        "command": sys.executable,
        "args": ["-P", "-m", "punchin", "mcp", *options],
        "env": {"PUNCHIN_HOME": str(home())},
    }
    print_json({"mcpServers": {"punchin-simulated" if live_set else "punchin": server}})


def _serve(profile: str, live_set: "LiveSet | None", extensions: tuple[Path, ...]) -> None:
    from ...adapters.client.live import connect
    from ...adapters.mcp import serve
    from ...core.workflows.catalogue import CATALOGUE

    # Clients end a server with SIGTERM, which must not leave the temporary folder behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        if live_set:
            from ...testing.server import serve_simulator

            folder = Path(stack.enter_context(TemporaryDirectory(prefix="punchin-")))
            stack.enter_context(serve_simulator(folder, live_set, extensions=extensions))
            # The empty choice overrules PUNCHIN_LIVE, which names some other Live.
            client = connect(home=folder, instance="", lazy=True)
        else:
            client = connect(lazy=True, rejoin=True)
        stack.enter_context(client)
        simulated = live_set is not None
        serve(CATALOGUE, client, profile=profile, simulated=simulated)
