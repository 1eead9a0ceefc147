"""What a return reports."""

from attrs import field, frozen

from ... import MUST_HOLD


@frozen(kw_only=True)
class ReturnChecks:
    targets_safe: bool = field(metadata=MUST_HOLD)
    topology_stable: bool = field(metadata=MUST_HOLD)
    native_sources_preserved: bool = field(metadata=MUST_HOLD)
    tracks_returned: bool = field(metadata=MUST_HOLD)
    unrelated_overrides_preserved: bool = field(metadata=MUST_HOLD)
    controls_preserved: bool = field(metadata=MUST_HOLD)
    recording_off: bool = field(metadata=MUST_HOLD)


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
