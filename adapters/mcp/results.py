"""Replies and failures as MCP results. Only what went as planned is free of `isError`."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import evolve
from mcp.types import CallToolResult, ContentBlock, TextContent

from ...core import Blocker, Catalogue, Code, Refusal, Tool
from ...core.builtin.history import MEANINGS
from ...core.kernel.codec import Reply, refusal_to_wire
from ...core.kernel.refusals import INTERNAL_ERROR, OUTCOME_UNKNOWN, describe
from ..client.errors import CommandError, NotConnected, OutcomeUnknown, Partial

NOT_CONNECTED = Code(
    "not_connected",
    "Call get_live_state, which looks for Live again, and check its filePath before you go on. If "
    "that fails too, ask the user to do what its message says.",
    "get_live_state",
)
ENDING_UNSEEN = evolve(
    OUTCOME_UNKNOWN,
    remedy="Do not repeat it. Read get_command_receipt, which works without Live.",
    tool="get_command_receipt",
)
ENDED_PARTIAL = Code(
    "partial",
    "Do not repeat it or undo it. See how things stand with inspect_command, and tell the user.",
    "inspect_command",
)


def success(tool: Tool, reply: Reply, *, simulated: bool) -> CallToolResult:
    """A read that finds a partial or unknown command has itself worked, but says what it found."""
    data = _labelled(reply, simulated)
    # Many clients show a model the text alone, so it holds everything too.
    texts = [_json(data)]
    if (outcome := reply.get("outcome")) in ("partial", "unknown"):
        inspected = tool.name == OUTCOME_UNKNOWN.tool
        advice = "Do not repeat it; tell the user the finding." if inspected else MEANINGS[outcome]
        texts.append(f"The outcome is {outcome}, not success. {advice}")
    return _result(texts, data, is_error=False)


def failure(
    error: Exception,
    catalogue: Catalogue,
    name: str,
    arguments: Mapping[str, Any],
    *,
    simulated: bool,
) -> CallToolResult:
    reads = (tool.follows for tool in catalogue if tool.name == name and not tool.writes)
    fault = _fault(error, arguments, next(reads, None))
    headline = "(Simulated) " * simulated + _headline(error, fault)
    if fault["commandId"]:
        replayed = ", as answered before" * bool(fault.get("replayed"))
        headline += f" Outcome of {_json(fault['commandId'])}: {fault['outcome']}{replayed}."
    reply = error.reply if isinstance(error, Partial) else {}
    texts = ["\n".join([headline, *_bullets(fault, catalogue)]), *[_json(reply)] * bool(reply)]
    return _result(texts, _labelled({**reply, "error": fault}, simulated), is_error=True)


def _fault(error: Exception, arguments: Mapping[str, Any], handle: str | None) -> Reply:
    """`handle` is the noun of what the tool reads, if it reads a take or the like."""
    if isinstance(error, CommandError):
        return error.error
    if isinstance(error, Refusal):
        return refusal_to_wire(error)
    if isinstance(error, Partial):
        blocker = ENDED_PARTIAL(str(error), commandId=error.command_id)
        return refusal_to_wire(Refusal(blocker, outcome="partial", command_id=error.command_id))
    absent = isinstance(error, NotConnected)
    blocker = NOT_CONNECTED(str(error)) if absent else INTERNAL_ERROR(describe(error))
    if absent and handle:
        return refusal_to_wire(_ending_unseen(blocker, handle, arguments.get(f"{handle}Id")))
    token = arguments.get("confirmationToken")
    if not isinstance(token, str):
        return refusal_to_wire(Refusal(blocker))
    # An earlier copy of this confirm may have got through.
    return refusal_to_wire(Refusal(blocker, outcome="unknown", command_id=token))


def _ending_unseen(absent: Blocker, handle: str, id: object) -> Refusal:
    if not isinstance(id, str):
        return Refusal(absent, ENDING_UNSEEN(f"The ending of any running {handle} is unknown."))
    unseen = ENDING_UNSEEN(f"The {handle}'s ending is unknown.", commandId=id)
    return Refusal(absent, unseen, outcome="unknown", command_id=id)


def _headline(error: Exception, fault: Reply) -> str:
    if isinstance(error, Partial):
        return f"Partial. {MEANINGS['partial']}"
    if isinstance(error, NotConnected):
        return "Not connected. This call changed nothing."
    if isinstance(error, OutcomeUnknown) or fault["outcome"] == "unknown":
        return f"Outcome unknown. {MEANINGS['unknown']}"
    if isinstance(error, CommandError | Refusal):
        return "Refused. This call changed nothing."
    return "Failed."


def _bullets(fault: Reply, catalogue: Catalogue) -> Iterator[str]:
    """The first plan can be sent as it stands. Confirming it moves the version for the rest."""
    version = fault.get("stateVersion")
    for blocker in fault["blockers"]:
        line = f"- {blocker['message']} {blocker['remedy']} [{blocker['code']}]"
        if not (call := blocker["nextCall"]):
            yield line
            continue
        arguments, lead = call["arguments"], "Next call"
        needs_version = catalogue.is_guarded(call["tool"]) and "confirmationToken" not in arguments
        if needs_version and version is None:
            lead = "Next call, with your latest stateVersion as expectedStateVersion"
        elif needs_version:
            arguments, version = {**arguments, "expectedStateVersion": version}, None
        yield f"{line} {lead}: {call['tool']} {_json(arguments)}"


def _labelled(reply: Reply, simulated: bool) -> Reply:
    return {"simulated": True, **reply} if simulated else reply


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _result(texts: list[str], data: Reply, *, is_error: bool) -> CallToolResult:
    content: list[ContentBlock] = [TextContent(type="text", text=text) for text in texts]
    return CallToolResult(content=content, structured_content=data, is_error=is_error)
