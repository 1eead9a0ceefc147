"""What a take knows, and what it sees."""

from typing import Literal

from attrs import field, frozen

from ... import Observed, Target
from ...live.observations import Evidence, Setup, Span, Transport
from .receipt import Overwrite

Ending = Literal["stopped", "cancelled", "interrupted", "start_failed"]

UNKNOWN = "?"


@frozen
class Surroundings:
    """Digests of what must stay the same for the transport to be ours.

    A part has a word for each flag that it covers. One that cannot be read is `UNKNOWN`, which is
    neither changed nor unchanged.
    """

    topology: str = ""
    arms: str = ""
    session: str = ""
    routing: str = ""


@frozen(kw_only=True)
class Take:
    track: Target
    start: float
    end: float
    # What we have asked of the controls so far, on the way to `wanted`.
    setup: Setup
    wanted: Setup
    surroundings: Surroundings = Surroundings()
    count_in_seconds: float = 0.0
    link_wait_seconds: float = 0.0
    # How long to play on past the end, since what is recorded trails the playhead.
    overrun_seconds: float = 0.0

    # Where we last sent the playhead, and where it stood then.
    aimed: tuple[float, float] | None = None
    # Where it came to rest: on the start, or on a grid line before it.
    playhead: float | None = None

    # The transport's counts, as they were when we asked for record.
    stops: int = 0
    record_starts: int = 0
    rewinds: int = 0
    # The count of record starts once ours are all in. Any more are the user's.
    last_own_record_start: int | None = None
    recording_requested: bool = False
    play_requested: bool = False
    # A request that has neither read back nor been given up.
    awaiting: Literal["record", "play"] | None = None
    # When we last asked the transport to start or to stop.
    asked_at: float = 0.0
    # Until when Link may be holding back a start of ours.
    link_holds_until: float = 0.0
    record_landed: bool = False
    recording_verified: bool = False
    past_count_in: bool = False

    cancel_requested: bool = False
    stop_requested: bool = False
    # Whether there was playback of ours to stop, and whether this attempt has called stop on it.
    owns_playback: bool = False
    stop_sent: bool = False
    # The status to give once the stop is seen.
    ending: Ending | None = None
    reason: str | None = None
    error: str | None = None
    cleanup_errors: tuple[str, ...] = ()

    # Playback is no longer ours, though the record request is until it is seen off.
    disowned: bool = False
    record_seen_off: bool = False
    # How often record alone has been turned off since the last cancel.
    withdrawals: int = 0
    # Whether playback may have jumped back before record was turned off. None until then.
    jumped: bool | None = None

    # Refs: of the clip being recorded, of clips that the user put in the range, and of the take's
    # own once it has ended.
    growing: str | None = None
    users_clips: tuple[str, ...] = ()
    clips: tuple[str, ...] | None = None
    range_covered: bool = False
    overwritten: tuple[Overwrite, ...] = ()
    empty: bool | None = None


@frozen
class TakeSeen:
    """`clips` are those in the take's range, which was empty when it began.

    `unread` says what could not be read beside the transport. That holds up a start, not a stop.
    `other_clips` are the next few on the other armed tracks. With no `evidence`, as when a take is
    driven by hand, the clip at the punch-in is taken to be its own.
    """

    transport: Transport
    surroundings: Surroundings = Surroundings()
    clips: tuple[Span, ...] = ()
    track_id: str | None = field(default=None, kw_only=True)
    unread: str | None = field(default=None, kw_only=True)
    session_active: bool = field(default=False, kw_only=True)
    other_clips: tuple[Span, ...] = field(default=(), kw_only=True)
    evidence: Evidence | None = field(default=None, kw_only=True)
    note_counts: dict[str, int] = field(factory=dict, kw_only=True)

    def beats(self, seconds: float) -> float:
        return seconds * (self.evidence.tempo if self.evidence else 120.0) / 60


Look = Observed[TakeSeen]
