"""Guarded transitions around a ring of six states. Each checks one condition and sets one field."""

import time

import attrs
import statemachine
import transitions
from attrs import frozen

from punchin.core import Machine, Row

from .measure import at_least, medians, rate, shown

RING = [f"s{index}" for index in range(6)]
EDGES = list(zip(RING, [*RING[1:], RING[0]], strict=True))
STEPS = 12_000


@frozen
class Advance:
    level: int


def punchin_ring(width):
    """Its data is declared as a take's is: frozen, and by keyword."""
    names = ["powered", "level", *(f"other_{number}" for number in range(width - 2))]
    lamp = attrs.make_class("Lamp", names, frozen=True, slots=True, kw_only=True)
    how = {"when": lambda lamp, _: lamp.powered, "facts": lambda _, new: {"level": new.level}}
    rows = [Row(old, Advance, "advanced", new, **how) for old, new in EDGES]
    machine = Machine("ring", lamp, rows, ended=())
    inputs = [Advance(level) for level in range(STEPS)]

    def run():
        state = machine.start(lamp(**dict.fromkeys(names, True)))
        for advance in inputs:
            state = machine.evolve(state, machine.decide(state, advance).event)
        assert (state.phase, state.data.level) == (RING[0], STEPS - 1)

    return run


class Model:
    level = 0

    def powered(self, level):
        return True

    def set_level(self, level):
        self.level = level


def transitions_ring():
    model, how = Model(), {"trigger": "advance", "conditions": "powered", "after": "set_level"}
    moves = [{"source": old, "dest": new, **how} for old, new in EDGES]
    transitions.Machine(model, RING, transitions=moves, initial=RING[0], auto_transitions=False)
    return repeat(model.advance, model)


def statemachine_ring():
    states = {name: statemachine.State(initial=name == RING[0]) for name in RING}
    how = {"cond": "powered", "on": "set_level"}
    advance = states[RING[0]].to(states[RING[1]], **how)
    for old, new in EDGES[1:]:
        advance |= states[old].to(states[new], **how)
    body, model = {**states, "advance": advance}, Model()
    ring = type(statemachine.StateMachine)("Ring", (statemachine.StateMachine,), body)
    return repeat(ring(model).advance, model)


def repeat(advance, model):
    def run():
        for level in range(STEPS):
            advance(level=level)
        assert model.level == STEPS - 1

    return run


def rows():
    rings = punchin_ring(2), punchin_ring(30), transitions_ring()
    narrow, wide, theirs = medians(*rings, clock=time.process_time)
    for width, ours, target in ((2, narrow, 4), (30, wide, 2)):
        work = f"Guarded transitions that set one of {width} fields, against `transitions`"
        measured = f"{rate(STEPS, ours)} against {rate(STEPS, theirs)}"
        yield at_least(work, measured, theirs / ours, target)
    (theirs,) = medians(statemachine_ring(), rounds=1, clock=time.process_time)
    measured = f"{rate(STEPS, wide)} against {rate(STEPS, theirs)}"
    yield shown("... of 30 fields, against python-statemachine", measured, theirs / wide)
