"""What the engine tells a machine. `now` is seconds on a clock that never goes back."""

from collections.abc import Callable
from typing import Generic, TypeVar

from attrs import field, frozen

from .codec import SPARSE
from .refusals import Blocker

D = TypeVar("D")
S = TypeVar("S")

# Both must run out before a wait is overdue, so that a stalled host cannot use it up.
SETTLE_SECONDS = 3.0
SETTLE_TICKS = 20


def is_overdue(seconds: float, ticks: int) -> bool:
    return seconds >= SETTLE_SECONDS and ticks >= SETTLE_TICKS


@frozen
class Confirmed:
    """The plan was confirmed, and everything that it bound is unchanged."""

    now: float = 0.0


@frozen
class Observed(Generic[S]):
    """One look at the world, `waited` seconds and `ticks` ticks after the last event.

    `stall` is the longest wait for a tick since the command, or a subcommand, last had an effect.
    """

    seen: S
    now: float = 0.0
    waited: float = 0.0
    ticks: int = 0
    stall: float = field(default=0.0, metadata=SPARSE)

    @property
    def overdue(self) -> bool:
        return is_overdue(self.waited, self.ticks)


@frozen
class Unreadable:
    """Looking at the world has raised, without a break, for `waited` seconds and `ticks` ticks."""

    error: str
    now: float = 0.0
    waited: float = 0.0
    ticks: int = 0

    @property
    def overdue(self) -> bool:
        return is_overdue(self.waited, self.ticks)


@frozen
class Elapsed:
    """The machine has been in its phase for `seconds`. It comes even if the world is unreadable."""

    seconds: float
    now: float = 0.0


@frozen
class Call:
    """How one effect went. A call that raised may still have taken effect."""

    name: str
    error: str | None = None
    attempted: bool = True

    @property
    def returned(self) -> bool:
        return self.attempted and self.error is None


@frozen
class Started:
    """A subcommand's ID. It has none if it was refused, or was to start with one that was."""

    command_id: str | None
    blockers: tuple[Blocker, ...] = ()


@frozen
class Performed:
    """The results of a decision's effects, one for each, in order."""

    calls: tuple[Call, ...] = ()
    now: float = 0.0
    started: tuple[Started, ...] = field(default=(), metadata=SPARSE)

    @property
    def errors(self) -> tuple[str, ...]:
        return tuple(f"{call.name}: {call.error}" for call in self.calls if call.error)

    @property
    def error(self) -> str | None:
        return "; ".join(self.errors) or None


@frozen
class Cancel:
    """Someone asked for an early end. In an `emergency`, nothing is tidied up afterwards."""

    now: float = 0.0
    emergency: bool = field(default=False, metadata=SPARSE)


@frozen
class Unload(Generic[S]):
    """The host is going away. `seen` is None if the world has gone first."""

    seen: S | None = None
    now: float = 0.0


@frozen
class Restarted(Generic[S]):
    """Its run died, and a later one has folded it from the journal. `seen` is None if unreadable.

    A machine with rows for this may look and clean up. It never continues or repeats.
    """

    seen: S | None = None
    now: float = 0.0


ENGINE_INPUTS = (Confirmed, Observed, Unreadable, Elapsed, Performed, Cancel, Unload, Restarted)


def input_name(kind: type) -> str:
    """As the journal stores it."""
    return kind.__name__.lower()


def after(seconds: float | Callable[[D], float]) -> Callable[[D, Elapsed], bool]:
    """The guard of a row that fires after a time, which may depend on the data."""

    def time_is_up(data: D, elapsed: Elapsed) -> bool:
        return elapsed.seconds >= (seconds(data) if callable(seconds) else seconds)

    return time_is_up


def a_call_failed(_: object, performed: Performed) -> bool:
    return bool(performed.errors)


def overdue(_: object, input: Observed[S] | Unreadable) -> bool:
    return input.overdue
