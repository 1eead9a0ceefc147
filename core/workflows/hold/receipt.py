"""What a hold reports."""

from typing import Literal

from attrs import field, frozen

from ... import MUST_HOLD, Outcome

HoldStatus = Literal[
    "waiting",
    "active",
    "cleanup_failed",
    "complete",
    "interrupted",
    "cancelled",
    "failed",
    "missed",
]


@frozen(kw_only=True)
class HoldReceipt:
    """Live cannot say whether a button is down. `complete` means that the release call returned."""

    hold_id: str
    track_id: str | None
    clip_id: str | None
    name: str
    status: HoldStatus
    outcome: Outcome
    reason: str | None
    mode: str
    duration_seconds: float
    elapsed_seconds: float
    duration_beats: float | None = None
    line_beats: float | None = None
    press_beats: float | None = None
    release_beats: float | None = None
    press_call_returned: bool
    release_requested: bool
    release_call_returned: bool = field(metadata=MUST_HOLD)
    release_attempts: int
    release_late_seconds: float | None
    button_state_verified: bool = False
    is_playing: bool | None
    is_triggered: bool | None
    playback_observed: bool
    error: str | None
    cleanup_errors: tuple[str, ...]
    retained: bool = True
    note: str | None = None
