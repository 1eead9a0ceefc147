"""The `punchin` command: parsing, wiring and display. Each command loads only when it is run."""

import io
import sys
from importlib import import_module

import click

from ..core.version import VERSION
from .failures import reporting_failures

# Name: its module in commands/, and the function in it.
_COMMANDS = {
    "demo": "demo.command.demo",
    "sim": "sim.sim",
    "status": "status.status",
    "notes": "notes.notes",
    "take": "take.take",
    "hold": "hold.hold",
    "reverse": "reverse.reverse",
    "return": "return_tracks.return_tracks",
    "cancel": "cancel.cancel",
    "arm": "writes.arm",
    "launch": "writes.launch",
    "play": "writes.play",
    "stop": "writes.stop",
    "restore": "writes.restore",
    "call": "call.call",
    "journal": "journal.command.journal",
    "mcp": "mcp.mcp",
    "check": "check.check",
    "install": "install.install",
    "uninstall": "install.uninstall",
    "doctor": "doctor.doctor",
    "selftest": "selftest.selftest",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, function = _COMMANDS[cmd_name].rsplit(".", 1)
        return getattr(import_module(f".commands.{module}", __name__), function)

    def invoke(self, ctx: click.Context) -> object:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        with reporting_failures():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="punchin")
def main() -> None:
    """Drive Ableton Live safely: every change is planned, confirmed, tried once and journaled."""
