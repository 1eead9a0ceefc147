"""The words in which a simple write is declared. They all run on the one `WRITE` machine."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from ... import Blocker, Change, Claims, Effect, Proposal, Workflow
from ...live import properties
from ...live.undo import undo_step
from ...live.world import LiveContext
from .machine import WRITE, Write, Writes, WritesSeen, observe, report, succeeded
from .receipt import WriteReceipt

A = TypeVar("A")
B = TypeVar("B")


def write(effects: Iterable[Effect], *shows: Change, patience: float = 0.0) -> Write:
    """If all the facts already hold there is no write, but they are still read back."""
    return Write(() if properties.already_so(shows) else tuple(effects), shows, patience=patience)


def edit(*writes: Write) -> Write:
    """Writes in one tick that the user can undo together, and apart from any other."""
    effects = (effect for each in writes for effect in each.effects)
    return Write(undo_step(effects), tuple(change for each in writes for change in each.shows))


def writing(
    write: Write,
    *,
    reports: Mapping[str, Change] | None = None,
    warnings: Mapping[str, object] | None = None,
    **proposal: Any,
) -> Proposal[Writes]:
    """Propose one write. `warnings` are given where their value is true."""
    data = Writes(
        effects=write.effects,
        patience=write.patience,
        changes=write.shows,
        reports=tuple((reports or {}).items()),
    )
    given = warnings_for(write.shows, warnings or {})
    return Proposal(changes=write.shows, data=data, warnings=given, **proposal)


def warnings_for(changes: Iterable[Change], warnings: Mapping[str, object]) -> tuple[str, ...]:
    if properties.already_so(changes):
        return ("Live is already as asked, so nothing will be written.",)
    return tuple(warning for warning, applies in warnings.items() if applies)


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
    **more: Any,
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
        succeeded=succeeded,
        **more,
    )
