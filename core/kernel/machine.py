"""The kernel: a state machine is a table, and deciding and evolving are pure functions of it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar, cast

import attrs
from attrs import field, frozen

from .copying import copier
from .refusals import ILLEGAL_INPUT, Refusal

D = TypeVar("D")
I = TypeVar("I")  # noqa: E741
# The fields of a machine's data that an event sets, by name.
Facts = dict[str, object]


@frozen
class Effect:
    """One call on the world. After a call raises, only those marked `always` are still tried."""

    name: str
    arguments: Mapping[str, Any] = field(factory=dict)
    always: bool = False


@frozen
class Adjustment(Effect):
    """An effect that moves no ID, such as one step of a fade. It leaves the state version alone."""


# Every transition builds the next three, and a tuple is built several times faster than a class.
class Event(NamedTuple):
    """What happened, under its stored name, and the fields of the data that it sets."""

    name: str
    facts: Mapping[str, Any] = {}


class State(NamedTuple, Generic[D]):
    phase: str
    data: D


class Decision(NamedTuple):
    """An event, and the effects to perform for it.

    `cleanup` effects undo nothing and start nothing: they end what an earlier intent began, so
    they need not wait for the journal.
    """

    event: Event
    effects: tuple[Effect, ...] = ()
    cleanup: bool = False


_build = tuple.__new__


def _phases(source: str | Iterable[str]) -> tuple[str, ...]:
    return (source,) if isinstance(source, str) else tuple(source)


@frozen
class Row(Generic[D, I]):
    """In a `source` phase, an `input` that passes `when` causes `event` and leads to `target`.

    `when`, `facts` and `do` each take the data and the input. With no `target` the phase stays.
    """

    source: tuple[str, ...] = field(converter=_phases)
    input: type[I]
    event: str
    target: str | None = None
    when: Callable[[D, I], object] | None = field(default=None, kw_only=True)
    facts: Callable[[D, I], Mapping[str, object]] | None = field(default=None, kw_only=True)
    do: Callable[[D, I], Iterable[Effect]] | None = field(default=None, kw_only=True)
    cleanup: bool = field(default=False, kw_only=True)


class Machine(Generic[D]):
    """A validated table of rows. It holds no state, so one machine serves every run.

    The first row starts from the initial phase. Of the rows for a phase and an input, the first
    whose guard passes wins. `former_names` gives today's name for each event that older journals
    store under another.
    """

    def __init__(
        self,
        name: str,
        data: type[D],
        rows: Iterable[Row[D, Any]],
        *,
        ended: Iterable[str],
        former_names: Mapping[str, str] | None = None,
    ):
        self.former_names = former_names or {}
        self.name = name
        self.data = data
        self.rows = tuple(rows)
        self.ended = frozenset(ended)
        if not self.rows:
            raise ValueError(f"Machine {name!r} has no rows.")
        self.initial = self.rows[0].source[0]
        self._choices: dict[tuple[str, type], list[Row[D, Any]]] = {}
        self._targets: dict[tuple[str, str], str] = {}
        for row in self.rows:
            for phase in row.source:
                self._add(phase, row)
        self.inputs = frozenset(row.input for row in self.rows)
        self.phases = tuple(
            dict.fromkeys(p for (old, _), new in self._targets.items() for p in (old, new))
        )
        self._check_paths()

    def start(self, data: D) -> State[D]:
        return State(self.initial, data)

    def decide(self, state: State[D], input: object) -> Decision | None:
        """Say what `input` causes: None if no guard passes, a `Refusal` if no row takes it."""
        phase, data = state
        try:
            choices = self._choices[phase, type(input)]
        except KeyError:
            found = f"A {self.name} in phase {phase!r} takes no {type(input).__name__}."
            raise Refusal(ILLEGAL_INPUT(found)) from None
        for row in choices:
            if row.when is None or row.when(data, input):
                event = _build(Event, (row.event, row.facts(data, input) if row.facts else {}))
                effects = tuple(row.do(data, input)) if row.do else ()
                return _build(Decision, (event, effects, row.cleanup))
        return None

    def evolve(self, state: State[D], event: Event) -> State[D]:
        """Apply an event. Replay calls only this, so it can never cause an effect."""
        (phase, data), (name, facts) = state, event
        try:
            target = self._targets[phase, name]
        except KeyError:
            raise self._illegal(phase, event) from None
        if facts:
            data = copier(type(data), tuple(facts))(data, facts)
        return _build(State, (target, data))

    def fold(self, state: State[D], events: Iterable[Event]) -> State[D]:
        """Evolve by many events. Later facts replace earlier ones, so the data is built once."""
        phase, facts = state.phase, Facts()
        for event in events:
            if (target := self._targets.get((phase, event.name))) is None:
                raise self._illegal(phase, event)
            phase = target
            facts.update(event.facts)
        return State(phase, attrs.evolve(cast(Any, state.data), **facts))

    def rows_for(self, phase: str, input: type) -> tuple[Row[D, Any], ...]:
        return tuple(self._choices.get((phase, input), ()))

    def accepts(self, phase: str, input: type) -> bool:
        return (phase, input) in self._choices

    def rows_after(self, input: type) -> tuple[Row[D, Any], ...]:
        """The rows for an input, and every row that can follow one of them."""
        first = [row for row in self.rows if row.input is input]
        phases = _reach({row.target or old for row in first for old in row.source}, self._edges())
        return tuple(row for row in self.rows if row in first or phases.intersection(row.source))

    def mermaid(self) -> str:
        """Draw the table as a Mermaid state diagram."""
        events: dict[tuple[str, str], list[str]] = {}
        for (old, event), new in self._targets.items():
            events.setdefault((old, new), []).append(event)
        edges = [f"{old} --> {new}: {', '.join(names)}" for (old, new), names in events.items()]
        exits = [f"{phase} --> [*]" for phase in self.phases if phase in self.ended]
        return "\n    ".join(["stateDiagram-v2", f"[*] --> {self.initial}", *edges, *exits])

    def _add(self, phase: str, row: Row[D, Any]) -> None:
        earlier = self._choices.setdefault((phase, row.input), [])
        target = row.target or phase
        if phase in self.ended:
            self._reject(f"{phase!r} is ended, yet event {row.event!r} leaves it")
        if any(other.when in (None, row.when) for other in earlier):
            self._reject(f"an earlier row always wins over {row.event!r} in {phase!r}")
        if self._targets.setdefault((phase, row.event), target) != target:
            self._reject(f"event {row.event!r} leads from {phase!r} to two phases")
        earlier.append(row)

    def _edges(self) -> set[tuple[str, str]]:
        return {(old, new) for (old, _), new in self._targets.items()}

    def _check_paths(self) -> None:
        edges = self._edges()
        if stranded := {*self.phases, *self.ended} - _reach({self.initial}, edges):
            self._reject(f"nothing leads to {sorted(stranded)}")
        # A machine with no ended phase runs for ever, which is fine while it can always move.
        goals = set(self.ended) or {old for old, _ in edges}
        if stuck := set(self.phases) - _reach(goals, {(new, old) for old, new in edges}):
            self._reject(f"{sorted(stuck)} can never end")

    def _illegal(self, phase: str, event: Event) -> ValueError:
        return ValueError(f"A {self.name} in phase {phase!r} has no event {event.name!r}.")

    def _reject(self, why: str) -> None:
        raise ValueError(f"Machine {self.name!r}: {why}.")


def _reach(reached: set[str], edges: set[tuple[str, str]]) -> set[str]:
    while more := {new for old, new in edges if old in reached} - reached:
        reached = reached | more
    return reached
