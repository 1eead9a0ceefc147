"""Tool declarations. Dispatch, validation, schemas and the reference all derive from these."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import attrs
from attrs import field, frozen

from .inputs import Cancel, Confirmed, Observed, Performed, Unload, Unreadable
from .machine import Effect, Machine, State
from .proposals import Claims, Proposal
from .refusals import UNKNOWN_TOOL, Blocker, Code, Outcome, Refusal

if TYPE_CHECKING:
    from .runner import Context

A = TypeVar("A")
B = TypeVar("B")
D = TypeVar("D")
S = TypeVar("S")


@frozen
class NoArguments:
    pass


def argument(description: str, **options: Any) -> Any:
    """Declare an argument with the words that its schema shows."""
    return field(metadata={"description": description, **options.pop("metadata", {})}, **options)


@frozen(kw_only=True)
class Tool:
    """A bare `Tool` runs in the client. `result` is the class of the reply, or of the receipt."""

    name: str
    description: str
    arguments: type
    result: type
    # The key and the class of the rows that it gives instead when no ID is named.
    listing: tuple[str, type] | None = None
    # The noun of the handles that it reads or finishes, such as "take".
    follows: str | None = None

    @property
    def writes(self) -> bool:
        return isinstance(self, Workflow)


@frozen(kw_only=True)
class Reader(Tool):
    """A tool that changes nothing.

    With `ready`, its arguments have `wait_seconds`, and the reply waits that long for it to hold.
    """

    read: "Callable[[Context[Any], Any], object]"
    ready: "Callable[[Context[Any], Any], bool] | None" = None


@frozen
class Snapshot(Generic[D, S]):
    """A command as it stands. `seen` is the latest observation, if there is one."""

    id: str
    phase: str
    data: D
    outcome: Outcome
    seen: S | None
    now: float


@frozen(kw_only=True)
class HandleRules:
    """Makes a workflow outlive its reply: callers get a handle to read, cancel and finish.

    `busy` refuses whoever needs what the handle holds, `full` whoever comes when no handle is
    free, and `release_guard` whoever would finish an ended handle too soon.
    """

    noun: str
    busy: Callable[[Snapshot[Any, Any]], Blocker]
    full: Code
    most_running: int
    most_retained: int = 16
    release_guard: Callable[[Snapshot[Any, Any]], Iterable[Blocker]] = lambda _: ()


def _the_data(snapshot: Snapshot[Any, Any]) -> object:
    return snapshot.data


@frozen(kw_only=True)
class Workflow(Tool, Generic[A, B, D]):
    """A tool that writes, by plan and confirm.

    Planning: `bind` reads the state that the plan depends on, `guard` lists what stands in the
    way, and `propose` describes the work. Confirming does all three again.

    Running: `machine` is fed what `observe` returns (an instance of `seen`) on every tick. If
    there is a cheaper `glance`, quiet ticks use that, and `observe` has the last word on any event.
    `report` makes the receipt. An ended run is `applied` if it `succeeded`, otherwise `partial`,
    as is one in an `attention` phase.
    """

    arguments: type[A]
    bind: "Callable[[Context[Any], A], B]"
    guard: Callable[[A, B], Iterable[Blocker]]
    propose: Callable[[A, B], Proposal[D]]
    claims: Callable[[B], Claims] = lambda _: Claims()

    machine: Machine[D]
    seen: type
    observe: "Callable[[Context[Any], State[D]], object]"
    glance: "Callable[[Context[Any], State[D]], object] | None" = None
    report: Callable[[Snapshot[D, Any]], object] = _the_data
    succeeded: Callable[[State[D]], bool]
    attention: tuple[str, ...] = ()
    handle: HandleRules | None = None

    # For commands that act on other commands, not on the world.
    perform: "Callable[[Context[Any], Effect], None] | None" = None
    # A cancel only ends things. No version, deadline, limit or failed disk refuses it.
    is_cancel: Callable[[A], bool] = lambda _: False
    needs_plan: bool = True
    replies_at_once: bool = False

    def __attrs_post_init__(self) -> None:
        if gap := next(self._unhandled(), None):
            raise ValueError(f"Workflow {self.name!r}: {gap}.")

    @property
    def reply_waits(self) -> bool:
        """Whether a confirm is answered only once the command has settled."""
        return not (self.handle or self.replies_at_once)

    def outcome(self, state: State[D]) -> Outcome:
        if state.phase in self.machine.ended:
            return "applied" if self.succeeded(state) else "partial"
        return "partial" if state.phase in self.attention else "pending"

    def inputs_in(self, phase: str) -> tuple[type, ...]:
        """The kinds of input that an engine can send in a phase."""
        if phase in self.machine.ended:
            return ()
        if phase == self.machine.initial:
            return (Confirmed,)
        if self.machine.accepts(phase, Performed):
            return (Performed,)
        looks = (Observed, Unreadable)
        if self.handle and phase in self.attention:
            # It may simply wait for a cancel.
            looks = tuple(look for look in looks if self.machine.accepts(phase, look))
        return (*looks, Cancel, Unload) if self.handle else looks

    def _unhandled(self) -> Iterator[str]:
        machine = self.machine
        own_fields = attrs.fields_dict(machine.data) if attrs.has(machine.data) else {}
        if self.handle and self.report is _the_data and own_fields.keys() & {"status", "outcome"}:
            yield "a handle's receipt has its own status and outcome, so rename those in the data"
        for row in machine.rows:
            if row.do and row.input in (Cancel, Unload) and not row.cleanup:
                yield f"{row.event!r} needs cleanup=True, so that it works on a broken disk"
            for target in [row.target] if row.target else row.source:
                if bool(row.do) != machine.accepts(target, Performed):
                    yield f"{row.event!r} must have `do` exactly if {target!r} takes Performed"
        for phase in machine.phases:
            for input in self.inputs_in(phase):
                rows = machine.rows_for(phase, input)
                if not rows:
                    yield f"phase {phase!r} has no row for {input.__name__}"
                elif input not in (Observed, Unreadable) and rows[-1].when:
                    yield f"phase {phase!r} needs a last, unguarded row for {input.__name__}"


def unknown_tool(name: str, known: Iterable[str]) -> Refusal:
    return Refusal(UNKNOWN_TOOL(f"There is no tool {name[:80]!r}. There are: {', '.join(known)}."))


class Catalogue:
    """The tools that one engine serves, by name."""

    def __init__(self, *tools: Tool):
        self._tools = {tool.name: tool for tool in tools}
        if len(self._tools) < len(tools):
            raise ValueError("Two tools in the catalogue have the same name.")
        if taken := self._tools.keys() & {"ping", "describe"}:
            raise ValueError(f"The host itself answers {min(taken)!r}, so no tool can be so named.")

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    def __contains__(self, name: object) -> bool:
        return name in self._tools

    def __getitem__(self, name: str) -> Tool:
        if name not in self._tools:
            raise unknown_tool(name, self._tools)
        return self._tools[name]

    def is_guarded(self, name: str) -> bool:
        """Whether it has a tool of that name that needs a plan."""
        tool = self._tools.get(name)
        return isinstance(tool, Workflow) and tool.needs_plan

    def describe(self) -> dict[str, Any]:
        """What a client that lacks the declarations needs, to call the tools and follow handles."""
        workflows = [tool for tool in self if isinstance(tool, Workflow)]
        followers = {(tool.follows, tool.writes): tool.name for tool in self}
        tools = [
            {
                "name": t.name,
                "description": t.description,
                "writes": t.writes,
                "guarded": self.is_guarded(t.name),
            }
            for t in self
        ]
        handles = [
            {"noun": noun, "reader": reader, "finisher": finisher, "attention": tool.attention}
            for tool in workflows
            if (noun := tool.handle and tool.handle.noun)
            and (reader := followers.get((noun, False)))
            and (finisher := followers.get((noun, True)))
        ]
        return {"tools": tools, "handles": handles}
