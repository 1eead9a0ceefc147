"""How a blocker's data is written in Python: its next call, and the arguments that it is about."""

import re
from collections.abc import Callable, Mapping
from string import Formatter
from typing import Any, TypeVar

from ...core.kernel.refusals import Blocker, NextCall

M = TypeVar("M")

# By a tool and the exact names of the arguments that the spelling takes.
_SPELLINGS: dict[tuple[str, frozenset[str]], str] = {}
_BY_CODE: dict[str, str] = {}
_GUARDED: dict[str, bool] = {}


def spells(tool: str, spelling: str) -> Callable[[M], M]:
    """Mark the method that makes a call of `tool`. The spelling's `{fields}` are wire names."""
    names = frozenset(name for _, name, _, _ in Formatter().parse(spelling) if name)
    _SPELLINGS[tool, names] = spelling
    return lambda method: method


def clears(code: str, spelling: str) -> Callable[[M], M]:
    """Mark a method that carries out a remedy for which there is no tool."""
    _BY_CODE[code] = spelling
    return lambda method: method


def spells_generically(guarded: Mapping[str, bool]) -> None:
    """Name the tools that `live.plan` (the guarded ones) and `live.call` reach."""
    _GUARDED.update(guarded)


def remedy_in_python(blocker: Blocker) -> str | None:
    return _call(blocker.next_call) if blocker.next_call else _BY_CODE.get(blocker.code)


def _call(call: NextCall) -> str:
    tool, arguments = call.tool, dict(call.arguments)
    if spelling := _SPELLINGS.get((tool, frozenset(arguments))):
        return spelling.format_map({name: repr(value) for name, value in arguments.items()})
    keywords = [f"{snake_case(name)}={value!r}" for name, value in arguments.items()]
    if tool not in _GUARDED:
        return f"The tool {tool}" + f", with {', '.join(keywords)}" * bool(keywords)
    if _GUARDED[tool]:
        return f"live.plan({', '.join([repr(tool), *keywords])})"
    return f"live.call({tool!r}, {arguments!r})"


def snake_case(name: str) -> str:
    return re.sub("(?=[A-Z])", "_", name).lower()


def respelled(blocker: Blocker, names: Mapping[str, str]) -> tuple[str, dict[str, Any]]:
    """Its message, and the arguments that the message leaves unnamed, under a caller's `names`.

    An argument that the caller has no name for is left out.
    """
    first = re.split(r"\W", blocker.message, maxsplit=1)[0]
    led = first in blocker.arguments and first in names
    message = names[first] + blocker.message.removeprefix(first) if led else blocker.message
    rest = {
        names[name]: value
        for name, value in blocker.arguments.items()
        if name in names and (name != first or value is not None)
    }
    return message, rest
