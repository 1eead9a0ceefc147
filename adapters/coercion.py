"""Giving arguments the types that their schema asks for, where a caller could send only text.

Nothing is refused here. What still does not fit is passed on, for the engine to refuse.
"""

import json
from collections.abc import Mapping
from typing import Any

from .schemas import Schema

_DECODED_TYPES = {
    "boolean": (bool,),
    "integer": (int, float),
    "number": (int, float),
    "array": (list,),
    "object": (dict,),
}


def coerced(value: Any, schema: Schema) -> Any:
    """`value` with JSON text decoded and blank optional members left out, at every depth.

    Where the schema takes only text, text stays as it is: a track can be named "2" or "null".
    """
    options = {_type_of(each): each for each in schema.get("anyOf", [schema])}
    if isinstance(value, str):
        wanted = [kind for name in options for kind in _DECODED_TYPES.get(name, ())]
        decoded = from_json_text(value) if wanted else None
        # Where text is allowed too, "17.1" is not for us to turn into a number.
        is_fraction = type(decoded) is float and not decoded.is_integer()
        if type(decoded) in wanted and not (is_fraction and "string" in options):
            value = decoded
    if isinstance(value, list) and "array" in options:
        return [coerced(each, options["array"].get("items", {})) for each in value]
    if isinstance(value, dict) and "object" in options:
        return _coerced_members(value, options["object"])
    return value


def from_json_text(text: str) -> Any:
    """The value that `text` spells in JSON, or the text itself if it is not JSON."""
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text


def _coerced_members(members: Mapping[str, Any], schema: Schema) -> dict[str, Any]:
    known = schema.get("properties", {})
    optional = known.keys() - schema.get("required", ())
    return {
        name: coerced(value, known.get(name, {}))
        for name, value in members.items()
        if not (name in optional and _is_blank(value, known[name]))
    }


def _is_blank(value: object, schema: Schema) -> bool:
    only_text = {*map(_type_of, schema.get("anyOf", [schema]))} == {"string"}
    return value in (None, "") or (value == "null" and not only_text)


def _type_of(schema: Schema) -> str:
    """A schema that names no type allows text, among all else."""
    return schema.get("type", "string")
