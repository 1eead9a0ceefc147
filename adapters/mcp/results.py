"""Replies and failures as MCP results. Only what went as planned is free of `isError`."""

import json
from collections.abc import Mapping
from typing import Any

from mcp.types import CallToolResult, ContentBlock, TextContent

from ...core import Code, Refusal
from ...core.codec import refusal_to_wire
from ...core.history import MEANINGS
from ...core.refusals import INTERNAL_ERROR, describe
from ..client.errors import CommandError, NotConnected, OutcomeUnknown, Partial
from ..client.plan import Reply

NOT_CONNECTED = Code(
    "not_connected", "Ask the user to do what the message says, then call the same tool again."
)
ENDED_PARTIAL = Code(
    "partial",
    "Do not repeat it or undo it. See how things stand with inspect_command, and tell the user.",
    "inspect_command",
)


def success(reply: Reply, *, simulated: bool) -> CallToolResult:
    """A read that finds a partial or unknown command has itself worked, but says what it found."""
    result = _result(reply, simulated)
    if (outcome := reply.get("outcome")) in ("partial", "unknown"):
        result.content.append(_text(f"The outcome is {outcome}, not success. {MEANINGS[outcome]}"))
    return result


def failure(error: Exception, arguments: Mapping[str, Any], *, simulated: bool) -> CallToolResult:
    fault = _fault(error, arguments)
    lines = [_headline(error, fault)]
    lines += [f"- {b['message']} {b['remedy']} [{b['code']}]" for b in fault["blockers"]]
    reply = error.reply if isinstance(error, Partial) else {}
    result = _result({**reply, "error": fault}, simulated)
    result.content.insert(0, _text("(Simulated) " * simulated + "\n".join(lines)))
    result.is_error = True
    return result


def _fault(error: Exception, arguments: Mapping[str, Any]) -> Reply:
    if isinstance(error, CommandError):
        return error.error
    if isinstance(error, Refusal):
        return refusal_to_wire(error)
    if isinstance(error, Partial):
        blocker = ENDED_PARTIAL(str(error), commandId=error.command_id)
        return refusal_to_wire(Refusal(blocker, outcome="partial", command_id=error.command_id))
    absent = isinstance(error, NotConnected)
    blocker = NOT_CONNECTED(str(error)) if absent else INTERNAL_ERROR(describe(error))
    token = arguments.get("confirmationToken")
    if not isinstance(token, str):
        return refusal_to_wire(Refusal(blocker))
    # An earlier copy of this confirm may have got through.
    return refusal_to_wire(Refusal(blocker, outcome="unknown", command_id=token))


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


def _result(reply: Reply, simulated: bool) -> CallToolResult:
    data = {"simulated": True, **reply} if simulated else reply
    # Many clients show a model the text alone, so it holds everything too.
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return CallToolResult(content=[_text(text)], structured_content=data, is_error=False)


def _text(text: str) -> ContentBlock:
    return TextContent(type="text", text=text)
