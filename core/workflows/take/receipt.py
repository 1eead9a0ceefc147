"""What a take reports. Requested, returned and verified are always separate facts."""

from typing import Literal

from attrs import field, frozen

from ... import MUST_HOLD, Outcome
from ...live.observations import Setup, Span

TakeStatus = Literal[
    "starting", "start_unverified", "recording", "stopping", "cleanup_failed", "stopped",
    "cancelled", "interrupted", "start_failed", "ownership_lost",
]  # fmt: skip
OverwriteCause = Literal[
    "recorded_over", "clip_put_over_take", "recorded_twice", "punch_changed", "unaccounted",
    "take_not_in_lane",
]  # fmt: skip


@frozen(kw_only=True)
class Overwrite:
    """Material that was, or may have been, lost during a take. `clip_name` is a user's clip."""

    cause: OverwriteCause
    track_name: str
    clip_name: str | None = None
    start_beats: float
    end_beats: float


@frozen(kw_only=True)
class LaneTake:
    """A take that read back whole from a take lane. A track's lanes count from 1."""

    take_id: str
    track_ref: str
    lane: int
    lane_name: str
    start_beats: float
    end_beats: float


@frozen(kw_only=True)
class TrackResult:
    """What a take made on one of its tracks."""

    track_id: str | None
    track_ref: str
    track_name: str
    clips: tuple[Span, ...]
    range_covered: bool
    empty: bool | None


@frozen(kw_only=True)
class TakeReceipt:
    """`range_covered` compares clip spans; it says nothing of notes, signal or sound.

    It names the first track, and sums up all of `tracks`. `lanes` are this take and Punchin's
    earlier ones in its range, oldest first, as they were when it ended.
    """

    take_id: str
    track_id: str | None
    track_ref: str
    track_name: str
    status: TakeStatus
    outcome: Outcome
    reason: str | None
    start_beats: float
    end_beats: float
    pre_roll_beats: float = 0.0
    position_beats: float | None
    recording_requested: bool
    recording_verified: bool
    counting_in: bool
    cancel_requested: bool
    clips: tuple[Span, ...]
    range_covered: bool = field(metadata=MUST_HOLD)
    tracks: tuple[TrackResult, ...] = ()
    lanes: tuple[LaneTake, ...] = ()
    overwritten: tuple[Overwrite, ...] = ()
    watching_record: bool = False
    empty: bool | None = None
    performance_verified: bool = False
    error: str | None
    cleanup_errors: tuple[str, ...]
    setup_requested: Setup
    retained: bool = True
    note: str | None = None
