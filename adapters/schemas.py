"""JSON Schemas of what a tool takes and gives, derived from its declaration."""

from collections.abc import Mapping, Sequence
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import attrs

from ..core import Tool, Workflow
from ..core.engine.envelope import Envelope
from ..core.kernel.codec import to_wire, wire_name
from ..core.kernel.meanings import Meaning

Schema = dict[str, Any]

_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", NoneType: "null"}


def json_schema(kind: Any, *, as_input: bool = False) -> Schema:
    """The wire form of an attrs class, or of a type in one. A type unknown here allows anything.

    As input, unknown names are ruled out, and what has a default is left out rather than null.
    """
    origin, inner = get_origin(kind) or kind, get_args(kind)
    if origin in _TYPES:
        return {"type": _TYPES[origin]}
    if origin is bytes and as_input:
        return {"type": "string", "contentEncoding": "base64"}
    if origin is Literal:
        types = _either([json_schema(kind) for kind in dict.fromkeys(map(type, inner))])
        return {**types, "enum": list(inner)}
    if origin in (Union, UnionType):
        options = [each for each in inner if not (as_input and each is NoneType)]
        return _either([json_schema(each, as_input=as_input) for each in options])
    if origin in (tuple, list, Sequence):
        items = [json_schema(each, as_input=as_input) for each in inner if each is not ...]
        return {"type": "array", "items": _either(items)} if items else {"type": "array"}
    if origin in (dict, Mapping):
        return {"type": "object"}
    return _class_schema(origin, as_input) if attrs.has(origin) else {}


def input_schema(tool: Tool) -> Schema:
    """A tool's own arguments and, if it is guarded, those of plan and confirm."""
    schema = json_schema(tool.arguments, as_input=True)
    if isinstance(tool, Workflow) and tool.needs_plan:
        schema["properties"] |= json_schema(Envelope, as_input=True)["properties"]
    for name, meaning in tool.meanings.arguments.items():
        _allow_text(schema, name, meaning)
    return schema


def _allow_text(schema: Schema, name: str, meaning: Meaning) -> None:
    """Add what the client resolves: text for a number, an alias, and further arguments."""
    properties, number_or_text = schema["properties"], [json_schema(float), json_schema(str)]
    if properties[name].get("type") == "number":
        del properties[name]["type"]
        properties[name]["anyOf"] = number_or_text
    if meaning.alias:
        about = f"Instead of {name}: a bar, as 17.1.1, or a locator."
        properties[meaning.alias] = {"anyOf": number_or_text, "description": about}
        schema["required"] = [each for each in schema.get("required", ()) if each != name]
    for extra, about in meaning.extras.items():
        properties[extra] = {**json_schema(str), "description": about}


def _class_schema(kind: type, as_input: bool) -> Schema:
    hints, properties, required = get_type_hints(kind), {}, []
    for field in attrs.fields(kind):
        schema = json_schema(hints.get(field.name, field.type), as_input=as_input)
        if description := field.metadata.get("description"):
            schema["description"] = description
        if examples := field.metadata.get("examples"):
            schema["examples"] = [*map(to_wire, examples)]
        if not as_input or field.default is attrs.NOTHING:
            required.append(wire_name(field))
        elif isinstance(field.default, bool | int | float | str):
            schema["default"] = to_wire(field.default)
        properties[wire_name(field)] = schema
    whole: Schema = {"type": "object", "properties": properties}
    if required:
        whole["required"] = required
    return whole | {"additionalProperties": False} if as_input else whole


def _either(options: list[Schema]) -> Schema:
    first, *others = options
    if others == [{"type": "null"}] and isinstance(first.get("type"), str) and "enum" not in first:
        return {**first, "type": [first["type"], "null"]}
    return {"anyOf": options} if others else first
