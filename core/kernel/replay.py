"""Rebuilding a command's state from its records. Nothing here can perform an effect."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, TypeVar

import attrs

from .codec import facts_to_wire, from_wire, to_wire, wire_name
from .inputs import Observed, Restarted, Unload, input_name
from .machine import Effect, Event, Machine, State
from .ports import Record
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


def disagreements(workflow: AnyWorkflow, records: Iterable[Record]) -> Iterator[Record]:
    """Decide each recorded input again; yield the events and calls that come out differently.

    A crash or a failed journal can leave a decision's later calls off the record.
    """
    machine, state, input = workflow.machine, None, None
    effects: Iterator[Effect] = iter(())
    for record in records:
        if record.kind == "input":
            input = _input_from_wire(record.body, workflow)
        elif record.kind == "event" and state:
            decision = machine.decide(state, input)
            recorded = _stored(machine.data, _event(machine, record))
            if not decision or _stored(machine.data, decision.event) != recorded:
                yield record
            effects = iter(decision.effects if decision else ())
        elif record.kind == "call" and not _is_call_of(next(effects, None), record.body):
            yield record
        state = apply_record(machine, state, record)


def _is_call_of(effect: Effect | None, call: dict[str, Any]) -> bool:
    decided = effect and (effect.name, _listed(to_wire(effect.arguments)))
    return decided == (call["name"], _listed(call.get("arguments")))


def _stored(kind: type, event: Event) -> object:
    return event.name, _listed(facts_to_wire(kind, event.facts))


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
    event, stored = record.body
    facts, fields = {}, _stored_fields(machine.data)
    # An older release may have stored fields that the data no longer has.
    for key in filter(fields.__contains__, stored):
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
