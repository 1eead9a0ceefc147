"""How tools and prompts are listed. A model pays for every byte of this in every conversation."""

from mcp import types

from ...core import Prompt, Tool, Workflow
from ...core.kernel.prompts import PromptEntry
from ..schemas import Schema, input_schema, json_schema

_OBJECT = {"type": "object"}
_PLAN = {"plan": _OBJECT, "confirmCall": _OBJECT, "warnings": {"type": "array"}}
# A receipt can be incomplete, or from an earlier release. A client that rejected it would report a
# write that happened as one that failed.
_RESULT = {"commandId": {"type": "string"}, "outcome": {"type": "string"}, "observed": {}}


def output_schema(tool: Tool) -> Schema:
    """The top level of a tool's replies. No field is required, since some clients check errors too.

    The reference spells out what lies deeper.
    """
    if isinstance(tool, Workflow):
        fields = _PLAN | _RESULT if tool.needs_plan else _RESULT
    else:
        declared = json_schema(tool.result).get("properties", {}).items()
        fields = {name: {"type": each["type"]} if "type" in each else {} for name, each in declared}
        fields |= {tool.listing[0]: {"type": "array"}} if tool.listing else {}
    return {"type": "object", "properties": {**fields, "error": {}}}


def listed_tool(tool: Tool) -> types.Tool:
    takes, gives = input_schema(tool), output_schema(tool)
    return listed_as(tool.name, tool.description, takes, gives, writes=tool.writes)


def listed_as(
    name: str, description: str, takes: Schema, gives: Schema = _OBJECT, *, writes: bool
) -> types.Tool:
    # A plan writes nothing and a confirm runs once, so any call is safe to repeat. MCP gives the
    # two hints about writes no meaning on a tool that only reads.
    writing = True if writes else None
    return types.Tool(
        name=name,
        description=description,
        input_schema=takes,
        output_schema=gives,
        annotations=types.ToolAnnotations(
            read_only_hint=not writes,
            destructive_hint=writing,
            idempotent_hint=writing,
            open_world_hint=False,
        ),
    )


def listed_prompt(prompt: Prompt) -> types.Prompt:
    arguments = [
        types.PromptArgument(name=each.name, description=each.description, required=each.required)
        for each in PromptEntry.of(prompt).arguments
    ]
    return types.Prompt(name=prompt.name, description=prompt.description, arguments=arguments)
