"""Command lines that a person can paste."""

from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from inspect import signature
from pkgutil import walk_packages
from typing import Any, TypeVar

from .. import commands
from ..quoting import joined

C = TypeVar("C")

_SPELLINGS: dict[str, list[Callable[..., Iterable[str]]]] = {}
# The option that turns a command's own call into a call of another tool, by that tool's name.
OPTION_FOR_TOOL: dict[str, str] = {}


def pasted(*words: str) -> str:
    return f"punchin {joined(words)}"


def spells(tool: str, words: Callable[..., Iterable[str]]) -> Callable[[C], C]:
    """Mark the command that makes a call of `tool`. `words` takes the call's wire arguments.

    Tracks go by ref, not name: pasted after another Set has been opened, the line must refuse.
    """
    _SPELLINGS.setdefault(tool, []).append(words)
    return lambda command: command


def step_line(tool: str, arguments: Mapping[str, Any]) -> str:
    """A call as the command that takes just those arguments, or else as `punchin call`."""
    _load_every_command()
    for words in _SPELLINGS.get(tool, ()):
        if signature(words).parameters.keys() == arguments.keys():
            return pasted(*words(**arguments))
    return call_line(tool, arguments)


def _load_every_command() -> None:
    """Commands load only when run, and each declares its spellings as it loads."""
    for module in walk_packages(commands.__path__, f"{commands.__name__}."):
        import_module(module.name)


def call_line(tool: str, arguments: Mapping[str, Any], *, confirm: bool = True) -> str:
    """The `punchin call` for a tool. It ends in --confirm only if that tool needs a plan."""
    from ...core.workflows.catalogue import CATALOGUE
    from ..tool_arguments import to_words

    confirming = confirm and CATALOGUE.is_guarded(tool)
    return pasted("call", tool, *to_words(tool, arguments), *["--confirm"] * confirming)
