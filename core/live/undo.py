"""Giving an edit an undo step of its own."""

from collections.abc import Iterable

from ..kernel.machine import Effect

_END = Effect("end_undo_step", always=True)


def undo_step(edits: Iterable[Effect]) -> tuple[Effect, ...]:
    """After a matched end Live keeps the step open, for later writes to join. A second ends it."""
    edits = tuple(edits)
    return (Effect("begin_undo_step"), *edits, _END, _END) if edits else ()
