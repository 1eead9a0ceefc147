"""Guarded transitions around a ring of six states, each checking one condition."""

import automat
import statemachine
import transitions
from attrs import frozen
from measure import at_least, medians, rate, shown

from punchin.core import Machine, Row

RING = [f"s{index}" for index in range(6)]
EDGES = list(zip(RING, [*RING[1:], RING[0]], strict=True))
STEPS = 30_000


@frozen
class Lamp:
    powered: bool = True


@frozen
class Advance:
    pass


def punchin_ring():
    rows = [
        Row(old, Advance, "advanced", new, when=lambda lamp, _: lamp.powered) for old, new in EDGES
    ]
    machine = Machine("ring", Lamp, rows, ended=())

    def run():
        state, advance = machine.start(Lamp()), Advance()
        for _ in range(STEPS):
            state = machine.evolve(state, machine.decide(state, advance).event)
        assert state.phase == RING[STEPS % 6]

    return run


def transitions_ring():
    class Model:
        def powered(self):
            return True

    model = Model()
    moves = [
        {"trigger": "advance", "source": a, "dest": b, "conditions": "powered"} for a, b in EDGES
    ]
    transitions.Machine(model, RING, transitions=moves, initial=RING[0], auto_transitions=False)
    return repeat(model.advance)


def statemachine_ring():
    states = {name: statemachine.State(initial=name == RING[0]) for name in RING}
    advance = states[RING[0]].to(states[RING[1]], cond="powered")
    for old, new in EDGES[1:]:
        advance |= states[old].to(states[new], cond="powered")
    body = {**states, "advance": advance, "powered": lambda self: True}
    ring = type(statemachine.StateMachine)("Ring", (statemachine.StateMachine,), body)
    return repeat(ring().advance)


def automat_ring():
    class Inputs:
        def advance(self) -> None: ...

    builder = automat.TypeMachineBuilder(Inputs, Lamp)
    states = {name: builder.state(name) for name in RING}
    for old, new in EDGES:
        states[old].upon(Inputs.advance).to(states[new]).returns(None)
    return repeat(builder.build()(Lamp()).advance)


def repeat(advance):
    def run():
        for _ in range(STEPS):
            advance()

    return run


def rows():
    ours, *theirs = medians(punchin_ring(), transitions_ring(), automat_ring(), statemachine_ring())
    against = [f"{rate(STEPS, ours)} against {rate(STEPS, peer)}" for peer in theirs]
    yield at_least("Guarded transitions, against `transitions`", against[0], theirs[0] / ours, 4)
    yield shown("... against Automat, which has no guards", against[1], theirs[1] / ours)
    yield shown("... against python-statemachine", against[2], theirs[2] / ours)
