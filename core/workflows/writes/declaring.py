"""The words in which a simple write is declared. They all run on the one `WRITE` machine."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from attrs import evolve

from ... import Blocker, Change, Claims, Effect, Proposal, Workflow
from ...live import controls, properties
from ...live.observations import Setup, Transport
from ...live.undo import undo_step
from ...live.world import LiveContext
from .machine import WRITE, Step, Writes, WritesSeen, next_step, observe, once_landed, report
from .receipt import WriteReceipt

A = TypeVar("A")
B = TypeVar("B")

NOT_RECORDING = Change("transport.recording", False, False)


def write(effects: Iterable[Effect], *shows: Change, patience: float = 0.0) -> Step:
    """If all the facts already hold there is no write, but they are still read back."""
    return Step(() if properties.already_so(shows) else tuple(effects), shows, patience=patience)


def together(steps: Iterable[Step]) -> Step:
    """Several writes in one tick."""
    steps = tuple(steps)
    effects = tuple(effect for step in steps for effect in step.effects)
    return Step(effects, tuple(change for step in steps for change in step.shows))


def edit(*steps: Step) -> Step:
    """Writes in one tick that the user can undo together, and apart from any other."""
    step = together(steps)
    return evolve(step, effects=undo_step(step.effects))


def set_controls(now: Setup, wanted: Setup, names: Iterable[str]) -> Step:
    values = ((name, getattr(now, name), getattr(wanted, name)) for name in names)
    return together(
        write([controls.set_control(name, value)], Change(f"setup.{name}", before, value))
        for name, before, value in values
    )


def walk_brace(now: Setup, wanted: Setup) -> Step:
    return Step(shows=set_controls(now, wanted, controls.BRACE).shows, brace=wanted)


def writing(
    *steps: Step,
    transport: Transport | None = None,
    conditions: Iterable[Change] = (),
    timely: bool = False,
    reports: Mapping[str, Change] | None = None,
    warnings: Mapping[str, object] | None = None,
    **proposal: Any,
) -> Proposal[Writes]:
    """Propose some steps, a tick each. `transport` is for those that set its controls.

    `warnings` are given where their value is true.
    """
    changes = together(steps).shows
    # With nothing to write it still waits for the facts, as a stop does that joins another.
    first, later = next_step(steps, transport or Transport()) or (Step(shows=changes), ())
    # What the user changes while we work is theirs, and is never written over.
    untouched = [evolve(change, intended=change.before) for change in changes]
    data = Writes(
        step=first,
        later=later,
        changes=changes,
        conditions=once_landed(first, [*conditions, *untouched]) if later else (),
        timely=timely,
        reports=tuple((reports or {}).items()),
        setup=transport and transport.setup,
    )
    given = [warning for warning, applies in (warnings or {}).items() if applies]
    if properties.already_so(changes):
        given = ["Live is already as asked, so nothing will be written."]
    return Proposal(changes=changes, data=data, warnings=tuple(given), **proposal)


def in_words(settings: Mapping[str, object]) -> str:
    """Such as "launch mode to gate and launch legato to off"."""

    def word(value: Any) -> str:
        return ("on" if value else "off") if isinstance(value, bool) else repr(value.name)

    return " and ".join(f"{name.replace('_', ' ')} to {word(v)}" for name, v in settings.items())


def simple_write(
    *,
    name: str,
    description: str,
    arguments: type[A],
    bind: Callable[[LiveContext, A], B],
    guard: Callable[[A, B], Iterable[Blocker]],
    propose: Callable[[A, B], Proposal[Writes]],
    claims: Callable[[B], Claims],
) -> Workflow[A, B, Writes]:
    return Workflow(
        name=name,
        description=description,
        arguments=arguments,
        result=WriteReceipt,
        bind=bind,
        guard=guard,
        propose=propose,
        claims=claims,
        machine=WRITE,
        seen=WritesSeen,
        observe=observe,
        report=report,
        succeeded=lambda state: state.data.verified and not state.data.error,
    )
