"""A tool's arguments as `punchin call` takes them: KEY=VALUE words, or one JSON object."""

import json
import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..adapters.coercion import coerced, from_json_text
from ..adapters.host.messages import MAX_NESTING, MAX_REQUEST_BYTES
from ..adapters.schemas import Schema, input_schema, json_schema
from ..core.engine.envelope import Envelope
from ..core.workflows.catalogue import CATALOGUE

_EXAMPLE = "trackId=track-0"


def from_words(tool: str, words: Sequence[str], learned: Schema | None = None) -> dict[str, Any]:
    """JSON is taken as it is; a VALUE gets the type that the tool declares. Raises ValueError.

    `learned` is the schema of an extension's tool.
    """
    is_json = len(words) == 1 and (words[0] == "-" or words[0].lstrip().startswith("{"))
    with suppress(RecursionError):
        arguments = (
            _from_json(words[0]) if is_json else _from_pairs(words, learned or _schema(tool))
        )
        if _depth(arguments) <= MAX_NESTING:
            return arguments
    raise ValueError(f"one nests over {MAX_NESTING} deep")


def to_words(tool: str, arguments: Mapping[str, Any]) -> list[str]:
    """KEY=VALUE words, or JSON if they would be read back as something else."""
    plain = json.loads(json.dumps(dict(arguments)))
    pairs = [pair for key, value in plain.items() for pair in _pairs(key, value)]
    with suppress(ValueError):
        if from_words(tool, pairs) == plain:
            return pairs
    return [json.dumps(plain)]


def _pairs(key: str, value: object) -> Iterator[str]:
    """A list or an object is taken apart if its JSON would need quotes."""
    text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
    if isinstance(value, dict | list) and '"' in text:
        for name, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _pairs(f"{key}.{name}", each)
    else:
        yield f"{key}={text}"


def _schema(tool: str) -> Schema:
    """Of a machine of the user's own, only the arguments of plan and confirm are known."""
    if tool in CATALOGUE:
        return input_schema(CATALOGUE[tool])
    return json_schema(Envelope, as_input=True)


def _from_json(word: str) -> dict[str, Any]:
    source = sys.stdin.buffer.read(MAX_REQUEST_BYTES + 1) if word == "-" else word
    if len(source) > MAX_REQUEST_BYTES:
        raise ValueError(f"the JSON is longer than {MAX_REQUEST_BYTES} bytes")
    try:
        value = json.loads(source, parse_float=_finite, parse_constant=_finite)
    except json.JSONDecodeError as error:
        advice = f"If your shell removes quotes, give KEY=VALUE words, such as {_EXAMPLE}"
        raise ValueError(f"{error}. {advice}") from None
    if not isinstance(value, dict):
        raise ValueError("the JSON must be an object")
    return value


def _from_pairs(words: Sequence[str], schema: Schema) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for word in words:
        key, equals, text = word.partition("=")
        if not (key and equals):
            raise ValueError(f"{word!r} is not KEY=VALUE, such as {_EXAMPLE}")
        *parents, name = key.split(".")
        branch = tree
        for parent in parents:
            if not isinstance(branch := branch.setdefault(parent, {}), dict):
                break
        if not isinstance(branch, dict) or name in branch:
            raise ValueError(f"{key!r} is given twice")
        branch[name] = text
    return _typed_members(tree, schema)


def _typed_members(branch: dict[str, Any], schema: Schema) -> dict[str, Any]:
    known = schema.get("properties", {})
    return {name: _typed(each, known.get(name, {})) for name, each in branch.items()}


def _typed(node: str | dict[str, Any], schema: Schema) -> Any:
    if isinstance(node, str):
        return coerced(node, schema) if schema else from_json_text(node)
    if not all(name.isdecimal() for name in node):
        return _typed_members(node, schema)
    indices = [str(index) for index in range(len(node))]
    if node.keys() != set(indices):
        raise ValueError("a list's items must be numbered from 0, with no gap")
    return [_typed(node[index], schema.get("items", {})) for index in indices]


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:40]} is not a finite number")
    return number


def _depth(value: object) -> int:
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)
