"""Replies and failures as MCP results. Only what went as planned is free of `isError`."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import evolve
from mcp.types import CallToolResult, ContentBlock, TextContent

from ...core import Blocker, Catalogue, Code, NextCall, Reader, Refusal, Tool
from ...core.builtin.history import MEANINGS
from ...core.kernel.codec import Reply, from_wire, refusal_to_wire
from ...core.kernel.refusals import INTERNAL_ERROR, OUTCOME_UNKNOWN, describe_error
from ..client.errors import CommandError, NotConnected, OutcomeUnknown, Partial
from ..client.spelling import respelled

NOT_CONNECTED = Code(
    "not_connected",
    "Try again, which looks for it afresh. If that fails too, do what the message says.",
)
ENDED_PARTIAL = evolve(
    OUTCOME_UNKNOWN,
    name="partial",
    remedy="Do not repeat it or undo it. Check how things stand now.",
)
_ONLY_IF_WANTED = "Each remedy is a step of its own: take it only if the user wants it."
# The summary says these in words.
_SAID_IN_SUMMARY = ("targets", "changes")


def success(tool: Tool | None, reply: Reply, *, simulated: bool) -> CallToolResult:
    """A read that finds a partial or unknown command has itself worked, but says what it found."""
    data = _labelled(_without_the_plan_again(reply), simulated)
    # Many clients show a model the text alone, so it holds all that a model needs.
    texts = [_json({**data, "plan": _as_reviewed(data["plan"])} if data.get("dryRun") else data)]
    if (outcome := reply.get("outcome")) in ("partial", "unknown"):
        inspected = isinstance(tool, Reader) and tool.evidence
        advice = "Do not repeat it; tell the user the finding." if inspected else MEANINGS[outcome]
        texts.append(f"The outcome is {outcome}, not success. {advice}")
    return _result(texts, data, is_error=False)


def _without_the_plan_again(reply: Reply) -> Reply:
    """Whoever confirms has just read the plan, and the command's receipt keeps it whole."""
    if reply.get("dryRun") is not False:
        return reply
    return {
        **reply,
        "requested": {key: reply["requested"].get(key) for key in ("method", "summary")},
    }


def _as_reviewed(plan: Reply) -> Reply:
    """A plan's words and lists, without the settings that it read."""
    return {
        key: value
        for key, value in plan.items()
        if key not in _SAID_IN_SUMMARY and not isinstance(value, dict)
    }


def failure(
    error: Exception,
    catalogue: Catalogue,
    name: str,
    arguments: Mapping[str, Any],
    *,
    simulated: bool,
) -> CallToolResult:
    reads = (tool.follows for tool in catalogue if tool.name == name and not tool.writes)
    fault = _fault(error, arguments, next(reads, None), catalogue.inspector)
    headline = "(Simulated) " * simulated + _headline(error, fault)
    if fault["commandId"]:
        replayed = ", as answered before" * bool(fault.get("replayed"))
        headline += f" Outcome of {_json(fault['commandId'])}: {fault['outcome']}{replayed}."
    reply = _without_the_plan_again(error.reply) if isinstance(error, Partial) else {}
    texts = ["\n".join([headline, *_bullets(fault, catalogue)]), *[_json(reply)] * bool(reply)]
    return _result(texts, _labelled({**reply, "error": fault}, simulated), is_error=True)


def _fault(
    error: Exception, arguments: Mapping[str, Any], handle: str | None, inspector: Tool | None
) -> Reply:
    """`handle` is the noun of what the tool reads, if it reads handles."""
    if isinstance(error, CommandError):
        return _with_its_fix_ready(error.error)
    if isinstance(error, Refusal):
        return refusal_to_wire(error)
    if isinstance(error, Partial):
        code = evolve(ENDED_PARTIAL, tool=inspector.name) if inspector else ENDED_PARTIAL
        blocker = code(str(error), commandId=error.command_id)
        return refusal_to_wire(Refusal(blocker, outcome="partial", command_id=error.command_id))
    absent = isinstance(error, NotConnected)
    blocker = NOT_CONNECTED(str(error)) if absent else INTERNAL_ERROR(describe_error(error))
    if absent and handle:
        return refusal_to_wire(_ending_unseen(blocker, handle, arguments.get(f"{handle}Id")))
    token = arguments.get("confirmationToken")
    if not isinstance(token, str):
        return refusal_to_wire(Refusal(blocker))
    # An earlier copy of this confirm may have got through.
    return refusal_to_wire(Refusal(blocker, outcome="unknown", command_id=token))


def _with_its_fix_ready(fault: Reply) -> Reply:
    """A fix can name a slot, which is a position, so it is sent at the version of its refusal."""
    fix, version = fault.get("fixAll"), fault.get("stateVersion")
    if not fix or version is None:
        return fault
    arguments = {**fix["arguments"], "expectedStateVersion": version}
    return {**fault, "fixAll": {**fix, "arguments": arguments}}


def _ending_unseen(absent: Blocker, handle: str, id: object) -> Refusal:
    if not isinstance(id, str):
        return Refusal(absent, OUTCOME_UNKNOWN(f"The ending of any running {handle} is unknown."))
    unseen = OUTCOME_UNKNOWN(f"The {handle}'s ending is unknown.", commandId=id)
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
    """A fix for all stands in for the blockers' own calls, which the structure still has."""
    version, fix = fault.get("stateVersion"), fault.get("fixAll")
    blockers = from_wire(fault["blockers"], tuple[Blocker, ...])
    for blocker in blockers:
        line = f"- {blocker.message} {blocker.remedy} [{blocker.code}]"
        _, arguments = respelled(blocker, {name: name for name in blocker.arguments})
        for name, value in arguments.items():
            line += f" See {name}." if value is None else f" Pass {name}: {_json(value)}."
        if (call := blocker.next_call) and not fix:
            line += f" Next call{_ready(call, catalogue, version)}"
            # Confirming the first plan moves the version for the rest.
            version = None if catalogue.is_guarded(call.tool) else version
        yield line
    if fix:
        ready = _ready(NextCall(**fix), catalogue, version)
        yield f"One call gets past all of this, if the user wants what it adds. fixAll{ready}"
    elif any(_plans(each.next_call, catalogue) for each in blockers):
        yield _ONLY_IF_WANTED


def _plans(call: NextCall | None, catalogue: Catalogue) -> bool:
    return bool(
        call and catalogue.is_guarded(call.tool) and "confirmationToken" not in call.arguments
    )


def _ready(call: NextCall, catalogue: Catalogue, version: int | None) -> str:
    if not _plans(call, catalogue):
        return f": {call.tool} {_json(call.arguments)}"
    if version is None:
        lead = ", with your latest stateVersion as expectedStateVersion"
        return f"{lead}: {call.tool} {_json(call.arguments)}"
    return f": {call.tool} {_json({**call.arguments, 'expectedStateVersion': version})}"


def _labelled(reply: Reply, simulated: bool) -> Reply:
    return {"simulated": True, **reply} if simulated else reply


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _result(texts: list[str], data: Reply, *, is_error: bool) -> CallToolResult:
    content: list[ContentBlock] = [TextContent(type="text", text=text) for text in texts]
    return CallToolResult(content=content, structured_content=data, is_error=is_error)
