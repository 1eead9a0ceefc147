"""What a return reports."""

from attrs import frozen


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
