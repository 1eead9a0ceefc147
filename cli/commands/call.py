"""`punchin call`: any tool, with its reply as JSON."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click
from rich.table import Table

from ...adapters.client.errors import NotConnected, PunchinError, from_refusal
from ...core.kernel.codec import Reply
from ..confirmation import interruptible
from ..render.command_lines import call_line
from ..render.json_errors import reporting_as_json
from ..render.page import Page
from ..render.terminal import console, one_line, print_json, print_trimmed
from ..streams import ignore_output_failures, is_terminal

if TYPE_CHECKING:
    from ...adapters.client.live import Live
    from ...adapters.schemas import Schema


@click.command()
@click.argument("tool", required=False)
@click.argument("words", metavar="[KEY=VALUE... | JSON]", nargs=-1)
@click.option(
    "--confirm", "--yes", "-y", "confirm", is_flag=True, help="Plan and confirm in one go."
)
def call(tool: str | None, words: tuple[str, ...], confirm: bool) -> None:
    """Call any tool and print its JSON reply.

    Give the arguments as KEY=VALUE words, such as trackId=track-0 or trackIds.0=track-0, or as one
    JSON object; - reads that from standard input. A tool that writes only plans, unless you pass
    --confirm. With no TOOL, this lists the tools.
    """
    from ...adapters.client.live import connect
    from ..tool_arguments import from_words

    if tool is None:
        with connect(lazy=True) as live:
            _list_tools(_served(live))
        return
    try:
        arguments = from_words(tool, words, _learned_schema(tool) if words else None)
    except ValueError as error:
        raise click.UsageError(one_line(f"Bad arguments: {error}.")) from None
    if confirm and arguments.get("dryRun") is True:
        raise click.UsageError("dryRun=true and --confirm ask for opposite things.")
    with reporting_as_json(), connect(lazy=True) as live:
        print_json(_answer(live, tool, arguments, confirm=confirm))


def _learned_schema(tool: str) -> "Schema | None":
    """An extension's tool is known only to the script. Without that, the call itself says so."""
    from ...adapters.client.live import connect
    from ...core.workflows.catalogue import CATALOGUE

    if tool not in CATALOGUE:
        with suppress(PunchinError), connect(lazy=True) as live:
            for extension in live.call("describe").get("extensions", ()):
                if tool in extension["schemas"]:
                    return extension["schemas"][tool]
    return None


def _answer(live: "Live", tool: str, arguments: dict[str, Any], *, confirm: bool) -> Any:
    declared = _declaration(live, tool)
    if not declared["guarded"]:
        if declared["writes"]:
            ignore_output_failures()
        return live.call(tool, arguments)
    if confirm and "confirmationToken" in arguments:
        arguments = {"dryRun": False, **arguments}
    if "confirmationToken" in arguments or arguments.get("dryRun", True) is not True:
        ignore_output_failures()
        now = {} if "expectedStateVersion" in arguments else live.call("ping")
        return live.call(tool, {"expectedStateVersion": now.get("stateVersion"), **arguments})
    plan = live.plan(tool, **arguments)
    if confirm:
        ignore_output_failures()
        with interruptible(tool, plan.command_id):
            return live.call(tool, plan.confirmation)
    if is_terminal(sys.stdout):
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


def _declaration(live: "Live", name: str) -> Reply:
    from ...core.kernel.catalogue import unknown_tool
    from ...core.workflows.catalogue import CATALOGUE

    # Live's own tools are known without asking, and some work with it absent.
    described = CATALOGUE.describe() if name in CATALOGUE else live.call("describe")
    tools = {tool["name"]: tool for tool in described["tools"]}
    if name not in tools:
        raise from_refusal(unknown_tool(name, tools))
    return tools[name]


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
