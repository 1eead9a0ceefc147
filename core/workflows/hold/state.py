"""What a hold knows, and what it sees."""

from typing import Literal

from attrs import frozen

from ... import Observed, Target
from ...live.observations import Clip, Track, Transport

Ending = Literal["complete", "cancelled", "failed", "interrupted"]


@frozen(kw_only=True)
class Hold:
    track: Target
    clip: Target
    mode: str
    duration: float
    # The transport's count of stops, as it was at the press.
    stops: int = 0

    pressed_at: float = 0.0
    press_returned: bool = False
    playback_observed: bool = False
    clip_deleted: bool = False

    release_attempts: int = 0
    released_at: float | None = None
    release_returned: bool = False
    # The status to give once the release call returns.
    ending: Ending | None = None
    reason: str | None = None
    error: str | None = None
    cleanup_errors: tuple[str, ...] = ()

    @property
    def due(self) -> float:
        return self.pressed_at + self.duration


@frozen
class HoldSeen:
    """The track or the clip is None once it has been deleted."""

    transport: Transport
    track: Track | None
    clip: Clip | None


Look = Observed[HoldSeen]
