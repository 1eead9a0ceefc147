"""What a move is asked for, what it knows, what it sees and what it reports."""

from typing import Literal

from attrs import field, frozen

from ... import Outcome, Target, argument
from ...live.meanings import LENGTH, TRACK

Ending = Literal["complete", "cancelled", "interrupted", "failed"]


@frozen(kw_only=True)
class MoveRequest:
    """The arguments of every move. Inherit from it to add your own."""

    track_id: str = argument("An ordinary track or a Group.", means=TRACK)
    duration_beats: float = argument("Up to 512, at the tempo that it starts in.", means=LENGTH)
    allow_in_session: bool = argument(
        "Go ahead on a track in the Session, where Live hides automation.", default=False
    )


@frozen(kw_only=True)
class Move:
    """The parameter goes `to` a value, at once or by a `ramp`, and stays there unless it `returns`.

    `at` are whole numbers that say which parameter, such as a send's index.
    """

    summary: str
    to: float
    ramp: bool = False
    returns: bool = False
    at: tuple[int, ...] = ()


@frozen(kw_only=True)
class Parameter:
    ref: str
    name: str
    value: float
    lowest: float = field(eq=False)
    highest: float = field(eq=False)
    stepped: bool
    enabled: bool
    automated: bool


@frozen(kw_only=True)
class Moving:
    """`ours` are the values that we may have left: two, after a write that raised."""

    track: Target
    parameter: Parameter
    move: Move
    seconds: float

    began_at: float = 0.0
    ours: tuple[float, ...] = ()
    ending: Ending | None = None
    reason: str | None = None
    puts_back: bool = False
    left_at: float | None = None
    error: str | None = None

    @property
    def before(self) -> float:
        return self.parameter.value


@frozen(kw_only=True)
class MoveReceipt:
    """`left_at` is the value that was read at the end."""

    status: Literal["active", "cleanup_failed", Ending]
    outcome: Outcome
    reason: str | None
    track_name: str
    before: float
    to: float
    left_at: float | None
    error: str | None
    retained: bool = True
    note: str | None = None
