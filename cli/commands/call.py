"""`punchin call`: any tool, with JSON in and JSON out."""

import json
import math
import sys
from typing import TYPE_CHECKING, Any

import click
from rich.table import Table

from ...adapters.client.errors import NotConnected, from_refusal
from ...core.codec import Reply
from ...core.text import printable
from ..confirmation import interruptible
from ..render.command_lines import call_line
from ..render.json_errors import reporting_as_json
from ..render.page import Page
from ..render.terminal import console, one_line, print_json, print_trimmed

if TYPE_CHECKING:
    from ...adapters.client.live import Live


@click.command()
@click.argument("tool", required=False)
@click.argument("text", metavar="[JSON]", default="{}")
@click.option(
    "--confirm", "--yes", "-y", "confirm", is_flag=True, help="Plan and confirm in one go."
)
def call(tool: str | None, text: str, confirm: bool) -> None:
    """Call any tool and print its JSON reply.

    JSON holds the tool's arguments; - reads them from standard input. A tool that writes only
    plans, unless you pass --confirm. With no TOOL, this lists the tools.
    """
    from ...adapters.client.live import connect

    if tool is None:
        with connect(lazy=True) as live:
            _list_tools(_served(live))
        return
    arguments = _parse(text)
    if confirm and arguments.get("dryRun") is True:
        raise click.UsageError('"dryRun": true and --confirm ask for opposite things.')
    with reporting_as_json(), connect(lazy=True) as live:
        print_json(_answer(live, tool, arguments, confirm=confirm))


def _answer(live: "Live", tool: str, arguments: dict[str, Any], *, confirm: bool) -> Any:
    if not _is_guarded(live, tool):
        return live.call(tool, arguments)
    if confirm and "confirmationToken" in arguments:
        arguments = {"dryRun": False, **arguments}
    if "confirmationToken" in arguments or arguments.get("dryRun", True) is not True:
        now = {} if "expectedStateVersion" in arguments else live.call("ping")
        return live.call(tool, {"expectedStateVersion": now.get("stateVersion"), **arguments})
    plan = live.plan(tool, **arguments)
    if confirm:
        with interruptible(tool, plan.command_id):
            return live.call(tool, plan.confirmation)
    if sys.stdout.isatty():
        line = call_line(tool, plan.confirmation, confirm=False)
        Page(console(stderr=True)).suggest("This only plans. To confirm this very plan:", line)
    return plan.reply


def _served(live: "Live") -> list[Reply]:
    """The tools of whatever answers, which may be a machine of the user's own; else Live's."""
    from ...core.workflows.catalogue import CATALOGUE

    try:
        return live.call("describe")["tools"]
    except NotConnected:
        return CATALOGUE.describe()["tools"]


def _is_guarded(live: "Live", name: str) -> bool:
    from ...core.tools import unknown_tool
    from ...core.workflows.catalogue import CATALOGUE

    # Live's own tools are known without asking, and some work with it absent.
    if name in CATALOGUE:
        return CATALOGUE.is_guarded(name)
    guarded = {tool["name"]: tool["guarded"] for tool in live.call("describe")["tools"]}
    if name not in guarded:
        raise from_refusal(unknown_tool(name, guarded))
    return guarded[name]


def _parse(text: str) -> dict[str, Any]:
    from ...adapters.host.messages import MAX_NESTING, MAX_REQUEST_BYTES

    source = sys.stdin.buffer.read(MAX_REQUEST_BYTES + 1) if text == "-" else text
    try:
        if len(source) > MAX_REQUEST_BYTES:
            raise ValueError(f"it is longer than {MAX_REQUEST_BYTES} bytes")
        value = json.loads(source, parse_float=_finite, parse_constant=_finite)
        if not isinstance(value, dict):
            raise ValueError("""it must be an object, such as '{"trackId": "track-0"}'""")
        if _depth(value) > MAX_NESTING:
            raise RecursionError
    except RecursionError:
        raise click.BadParameter(f"it nests over {MAX_NESTING} deep", param_hint="JSON") from None
    except ValueError as error:
        raise click.BadParameter(printable(error), param_hint="JSON") from None
    return value


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:40]} is not a finite number")
    return number


def _depth(value: object) -> int:
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)


def _list_tools(tools: list[Reply]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(style="yellow")
    table.add_column()
    for tool in tools:
        first_sentence = one_line(tool["description"]).partition(". ")[0].rstrip(".")
        table.add_row(
            one_line(tool["name"]), "writes" if tool["writes"] else "", f"{first_sentence}."
        )
    print_trimmed(console(), table)
