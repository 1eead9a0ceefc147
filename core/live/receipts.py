"""What the workflows report. Requested, returned and verified are always separate facts."""

from typing import Any, Literal

from attrs import frozen

from ..kernel.proposals import Target
from ..kernel.refusals import Outcome
from .observations import Range, Setup, Span

TakeStatus = Literal[
    "starting", "start_unverified", "recording", "stopping", "cleanup_failed", "stopped",
    "cancelled", "interrupted", "start_failed", "ownership_lost",
]  # fmt: skip
OverwriteCause = Literal[
    "recorded_over", "clip_put_over_take", "recorded_twice", "punch_changed", "unaccounted"
]
HoldStatus = Literal["active", "cleanup_failed", "complete", "interrupted", "cancelled", "failed"]


@frozen(kw_only=True)
class Overwrite:
    """Material that was, or may have been, lost during a take. `clip_name` is a user's clip."""

    cause: OverwriteCause
    track_name: str
    clip_name: str | None = None
    start_beats: float
    end_beats: float


@frozen(kw_only=True)
class TakeReceipt:
    """`range_covered` compares clip spans; it says nothing of notes, signal or sound."""

    take_id: str
    track_id: str | None
    track_ref: str
    track_name: str
    status: TakeStatus
    outcome: Outcome
    reason: str | None
    start_beats: float
    end_beats: float
    position_beats: float | None
    recording_requested: bool
    recording_verified: bool
    counting_in: bool
    cancel_requested: bool
    clips: tuple[Span, ...]
    range_covered: bool
    overwritten: tuple[Overwrite, ...] = ()
    watching_record: bool = False
    empty: bool | None = None
    performance_verified: bool = False
    error: str | None
    cleanup_errors: tuple[str, ...]
    setup_requested: Setup
    retained: bool = True
    note: str | None = None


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
    press_call_returned: bool
    release_requested: bool
    release_call_returned: bool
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


@frozen
class NoteMove:
    note_id: int
    pitch: int
    duration: float
    start_before: float
    start_after: float | None


@frozen
class NotesSeen:
    """The clip's notes after a reversal, in brief."""

    note_count: int
    digest: str
    examples: tuple[NoteMove, ...]


@frozen(kw_only=True)
class ReversalReceipt:
    """A flag is None when the readback could not say."""

    write_requested: bool
    native_returned: bool
    reversal_verified: bool | None = None
    target_identity_preserved: bool | None = None
    note_ids_preserved: bool | None = None
    unrequested_notes_preserved: bool | None = None
    clip_timing_preserved: bool | None = None
    hidden_expression_verified: bool = False
    observed: NotesSeen | None = None
    error: str | None
    observation_error: str | None
    window: Range
    copy: Target | None


@frozen(kw_only=True)
class ReturnChecks:
    targets_safe: bool
    topology_stable: bool
    native_sources_preserved: bool
    tracks_returned: bool
    unrelated_overrides_preserved: bool
    controls_preserved: bool
    recording_off: bool


@frozen(kw_only=True)
class ReturnReceipt:
    """`requested_track_ids` are the tracks written to; those already returned need no write."""

    returned: bool
    partial: bool
    requested_track_ids: tuple[str, ...]
    playhead_write_requested: bool = False
    position_before_beats: float
    position_after_beats: float | None
    error: str | None
    verification: ReturnChecks | None


@frozen
class Readback:
    fact: str
    target: str | None
    before: Any
    intended: Any
    observed: Any


@frozen(kw_only=True)
class WriteReceipt:
    """The receipt of a simple write. The fields after `error` are each for a few tools.

    They are None unless it is `verified`; `setup_reached` only needs a readback.
    """

    write_requested: bool
    verified: bool
    changes: tuple[Readback, ...]
    error: str | None
    copied_clip_id: str | None = None
    track_id: str | None = None
    armed: bool | None = None
    clip_is_playing: bool | None = None
    launch_pending: bool | None = None
    setup_reached: Setup | None = None
