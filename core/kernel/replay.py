"""Rebuilding a command's state from its records. Nothing here can perform an effect."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import filterfalse
from typing import Any, TypeVar

import attrs

from .codec import facts_to_wire, from_wire, to_wire, wire_name
from .inputs import Observed, Restarted, Unload, input_name
from .machine import Effect, Event, Machine, State
from .ports import Record
from .records import CallBody, EventBody
from .tools import AnyWorkflow

D = TypeVar("D")


def replay(machine: Machine[D], records: Iterable[Record]) -> State[D] | None:
    """Fold one command's intent and events; None if it has no intent. Raises on an illegal one."""
    records = iter(records)
    intent = next((record for record in records if record.kind == "intent"), None)
    if start := intent and apply_record(machine, None, intent):
        events = (_event(machine, record) for record in records if record.kind == "event")
        return machine.fold(start, events)
    return None


def apply_record(machine: Machine[D], state: State[D] | None, record: Record) -> State[D] | None:
    if record.kind == "event" and state:
        return machine.evolve(state, _event(machine, record))
    if record.kind == "intent":
        phase = record.body.get("phase", machine.initial)
        return State(phase, from_wire(record.body["data"], machine.data))
    return state


class Recheck:
    """Folds one command's records, and decides each recorded input again."""

    def __init__(self, workflow: AnyWorkflow):
        self.state: State[Any] | None = None
        self._workflow = workflow
        self._input: object = None
        self._effects: Iterator[Effect] = iter(())

    def agrees_with(self, record: Record) -> bool:
        """Give it the next record. A crash can leave a decision's later calls off the record."""
        machine, kind = self._workflow.machine, record.kind
        if kind == "input":
            self._input = _input_from_wire(record.body, self._workflow)
        elif kind == "event" and (state := self.state):
            event = _event(machine, record)
            self.state = machine.evolve(state, event)
            decision = machine.decide(state, self._input)
            self._effects = iter(decision.effects if decision else ())
            stored = record.body[1]
            return decision is not None and _is_same(machine.data, decision.event, event, stored)
        elif kind == "call":
            return _is_call_of(next(self._effects, None), record.body)
        elif kind == "intent":
            self.state = apply_record(machine, None, record)
        return True


def disagreements(workflow: AnyWorkflow, records: Iterable[Record]) -> Iterator[Record]:
    """The events and calls that come out differently when their inputs are decided again."""
    return filterfalse(Recheck(workflow).agrees_with, records)


def _is_call_of(effect: Effect | None, call: CallBody) -> bool:
    if effect is None or effect.name != call["name"]:
        return False
    stored = call.get("arguments")
    return effect.arguments == stored or _listed(to_wire(effect.arguments)) == _listed(stored)


def _is_same(kind: type, decided: Event, recorded: Event, stored: object) -> bool:
    """Compared as they are stored, since some classes leave fields out of their equality."""
    facts = facts_to_wire(kind, decided.facts)
    return decided.name == recorded.name and (
        facts == stored or _listed(facts) == _listed(facts_to_wire(kind, recorded.facts))
    )


def _listed(plain: Any) -> Any:
    """Stored data does not tell tuples from lists."""
    if isinstance(plain, dict):
        return {key: _listed(value) for key, value in plain.items()}
    return [_listed(each) for each in plain] if isinstance(plain, list | tuple) else plain


@cache
def _stored_fields(kind: type) -> dict[str, tuple[str, Any]]:
    fields = attrs.fields(attrs.resolve_types(kind))
    return {wire_name(field): (field.name, field.type) for field in fields}


def _event(machine: Machine[Any], record: Record) -> Event:
    body: EventBody = record.body
    event, stored = body
    facts, fields = {}, _stored_fields(machine.data)
    # An older release may have stored fields that the data no longer has.
    for key in stored.keys() & fields:
        (name, field_type), value = fields[key], stored[key]
        facts[name] = value if type(value) is field_type else from_wire(value, field_type)
    return Event(machine.former_names.get(event, event), facts)


@cache
def inputs_by_name(machine: Machine[Any]) -> dict[str, type]:
    return {input_name(kind): kind for kind in machine.inputs}


def _input_from_wire(body: dict[str, Any], workflow: AnyWorkflow) -> object:
    kind, seen = inputs_by_name(workflow.machine)[body["input"]], workflow.seen
    if kind not in (Observed, Unload, Restarted):
        return from_wire(body, kind)
    times = {key: value for key, value in body.items() if key not in ("input", "seen")}
    return kind(None if body["seen"] is None else from_wire(body["seen"], seen), **times)
