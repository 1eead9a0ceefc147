"""Features, and the catalogue that gathers them for one engine."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import ModuleType
from typing import Any, TypeVar

from attrs import field, frozen

from .codec import to_wire
from .context import Context
from .prompts import Prompt, prompt_reader
from .refusals import UNKNOWN_TOOL, Blocker, Code, NextCall, Refusal
from .tools import AnyWorkflow, Reader, Tool, Workflow

T = TypeVar("T")

_HOSTS_OWN = ("ping", "describe")


@frozen(kw_only=True)
class Feature:
    """Everything that one folder adds. Hosts, clients and the audit learn of it only from this.

    `subcommands` are workflows that only other commands may start. Each of the `calls` performs the
    effect of its own name, and `properties` read what its plans change, by the name in each
    `Change`. `listeners` hear of the world's changes between ticks. The world says what all three
    are called with.

    `offer` is asked about any tool's refused plan, for one call that gets past all of its blockers.

    An agent is offered the `prompts`, and is told the `instructions` if it is served all the tools.
    """

    name: str
    tools: tuple[Tool, ...]
    subcommands: tuple[AnyWorkflow, ...] = ()
    codes: tuple[Code, ...] = ()
    calls: tuple[Callable[..., object], ...] = ()
    properties: Mapping[str, Callable[..., object]] = field(factory=dict)
    listeners: tuple[Callable[..., Any], ...] = ()
    offer: Callable[[Context[Any], NextCall, Sequence[Blocker]], NextCall | None] = lambda *_: None
    prompts: tuple[Prompt, ...] = ()
    instructions: str = ""


def declared_in(kind: type[T], *modules: ModuleType) -> tuple[T, ...]:
    """Every tool, or every code, of some modules, in the order that they were written."""
    found = {id(each): each for module in modules for each in vars(module).values()}
    return tuple(each for each in found.values() if isinstance(each, kind))


def unknown_tool(name: str, known: Iterable[str]) -> Refusal:
    return Refusal(UNKNOWN_TOOL(f"There is no tool {name[:80]!r}. There are: {', '.join(known)}."))


class Catalogue:
    """The tools that one engine serves, by name. Give it features, single tools, or both."""

    def __init__(self, *parts: Feature | Tool):
        features = [
            p if isinstance(p, Feature) else Feature(name=p.name, tools=(p,)) for p in parts
        ]
        self.features = tuple(features)
        self.prompts = tuple(prompt for each in features for prompt in each.prompts)
        tools: list[Tool] = [prompt_reader(self.prompts)] if self.prompts else []
        tools += (tool for each in features for tool in each.tools)
        declared = [*tools, *(tool for each in features for tool in each.subcommands)]
        _require_distinct("prompts", (prompt.name for prompt in self.prompts))
        _require_distinct("tools", (tool.name for tool in declared))
        _require_distinct("calls", (call.__name__ for each in features for call in each.calls))
        _require_distinct("properties", (name for each in features for name in each.properties))
        self._tools = {tool.name: tool for tool in tools}
        if taken := self._tools.keys() & _HOSTS_OWN:
            raise ValueError(f"The host itself answers {min(taken)!r}, so no tool can be so named.")
        self.workflows: Mapping[str, AnyWorkflow] = {
            tool.name: tool for tool in declared if isinstance(tool, Workflow)
        }
        self.calls = {call.__name__: call for each in features for call in each.calls}
        self.properties = {name: read for f in features for name, read in f.properties.items()}

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    def __contains__(self, name: object) -> bool:
        return name in self._tools

    def __getitem__(self, name: str) -> Tool:
        if name not in self._tools:
            raise unknown_tool(name, self._tools)
        return self._tools[name]

    @property
    def inspector(self) -> Reader | None:
        """The tool that compares the world with a recorded command, if it has one."""
        return next((tool for tool in self if isinstance(tool, Reader) and tool.evidence), None)

    def is_guarded(self, name: str) -> bool:
        """Whether it has a tool of that name that needs a plan."""
        tool = self._tools.get(name)
        return isinstance(tool, Workflow) and tool.needs_plan

    def describe(self) -> dict[str, Any]:
        """What a client that lacks the declarations needs, to call the tools and follow handles."""
        followers = {(tool.follows, tool.writes): tool.name for tool in self if not tool.sends}
        tools = [
            {
                "name": t.name,
                "description": t.description,
                "writes": t.writes,
                "guarded": self.is_guarded(t.name),
                "meanings": to_wire(t.meanings),
            }
            for t in self
        ]
        handles = [
            {"noun": noun, "reader": reader, "finisher": finisher, "attention": tool.attention}
            for tool in self.workflows.values()
            if (noun := tool.handle and tool.handle.noun)
            and (reader := followers.get((noun, False)))
            and (finisher := followers.get((noun, True)))
        ]
        return {"tools": tools, "handles": handles}


def _require_distinct(what: str, names: Iterable[str]) -> None:
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"Two {what} in the catalogue have the same name, {twice[0]!r}.")
