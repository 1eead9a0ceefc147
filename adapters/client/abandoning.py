"""How a blocking call learns that nobody waits for its result any more."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Waits are cut into slices to notice this, close(), and Ctrl-C, which cannot wake them on Windows.
SLICE_SECONDS = 0.05
_LAST_LOOK_SECONDS = 0.25

_is_abandoned: ContextVar[Callable[[], bool]] = ContextVar("abandoned", default=lambda: False)


class Abandoned(BaseException):
    """Unwinds a call that nobody waits for."""


def stop_if_abandoned() -> None:
    if _is_abandoned.get()():
        raise Abandoned


@contextmanager
def abandoned_when(condition: Callable[[], bool]) -> Iterator[None]:
    earlier = _is_abandoned.set(condition)
    try:
        yield
    finally:
        _is_abandoned.reset(earlier)


@contextmanager
def no_later_than(moment: float, now: Callable[[], float]) -> Iterator[None]:
    """Leave a block of reads quietly soon after a moment, even in the middle of one."""
    outer = _is_abandoned.get()
    try:
        with abandoned_when(lambda: outer() or now() > moment + _LAST_LOOK_SECONDS):
            yield
    except Abandoned:
        if outer():
            raise
