"""What a take knows, and what it sees."""

from collections.abc import Iterable
from typing import Literal

from attrs import field, frozen

from ... import Observed, Target
from ...live.bars import Meter
from ...live.limits import MAX_SONG_BEATS
from ...live.observations import Setup, Span, Transport
from .receipt import LaneTake, Overwrite

Ending = Literal["stopped", "cancelled", "interrupted", "start_failed"]

RECORD_TOOL = "record_arrangement_take"
UNKNOWN = "?"
# How far what Live has recorded may lead the playhead as read, or trail it.
LEAD_SECONDS = 0.1
TRAIL_SECONDS = 0.4


def is_unfinished(clip: Span) -> bool:
    """Live may give a clip that it is still recording an end beyond any song's."""
    return clip.end_beats > MAX_SONG_BEATS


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
    # Recorded in the same pass.
    more_tracks: tuple[Target, ...] = ()
    start: float
    end: float
    # The earlier takes that it records over, as they read back from their lanes beforehand.
    replaces: tuple[LaneTake, ...] = ()
    # How many clips each track's take lanes held in the range, for a job to plan later steps on.
    lane_clips: tuple[int, ...] = ()
    # What we have asked of the controls so far, on the way to `wanted`.
    setup: Setup
    wanted: Setup
    surroundings: Surroundings = Surroundings()
    count_in_seconds: float = 0.0
    link_wait_seconds: float = 0.0
    # How long to play on past the end, since what is recorded trails the playhead.
    overrun_seconds: float = 0.0
    # Those by which its plan counted bars, as far as the punch-in.
    meters: tuple[Meter, ...] = ()

    # Where we last sent the playhead, and where it stood then.
    aimed: tuple[float, float] | None = None
    # Where it came to rest: where playback starts, or on a grid line before that.
    playhead: float | None = None

    # The transport's counts, as they were when we asked for record.
    stops: int = 0
    record_starts: int = 0
    rewinds: int = 0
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
    withdrawal_raised: bool = False
    # Whether playback may have jumped back before record was turned off. None until then.
    jumped: bool | None = None

    # Refs: of the clips being recorded, of clips that the user put in the range, and of the take's
    # own once it has ended.
    clips_begun: tuple[str, ...] = ()
    users_clips: tuple[str, ...] = ()
    clips: tuple[str, ...] | None = None
    range_covered: bool = False
    overwritten: tuple[Overwrite, ...] = ()
    # By track ref, for MIDI tracks that have a clip.
    notes_recorded: dict[str, int] = field(factory=dict)
    lanes: tuple[LaneTake, ...] = ()

    @property
    def tracks(self) -> tuple[Target, ...]:
        return (self.track, *self.more_tracks)

    @property
    def track_refs(self) -> tuple[str, ...]:
        return tuple([track.ref for track in self.tracks])

    @property
    def play_from(self) -> float:
        """The punch-in, less any run-up."""
        return self.wanted.start_marker


@frozen(kw_only=True)
class Sighting:
    """A clip as it was first listed on a track that Live could record on, and the transport then.

    `reached` is how far recording had got: None until playback began. `intact` is about now.
    `stalled`: the seconds since the last tick. `was_a_take`: it is an earlier take that may no
    longer be replaced. The recording has since been seen to go on: it `grew`, or it `stood_still`.
    `unlike`: the earlier clips at the punch-in whose contents it lacks. `unlike_its_lane`: the take
    lane shows that Live recorded something else.
    """

    track: str
    track_name: str
    clip: Span
    is_recording: bool
    position: float
    reached: float | None
    tempo: float
    record_starts: int
    was_a_take: bool = False
    stalled: float = 0.0
    intact: bool = True
    grew: bool = False
    stood_still: bool = False
    unlike: tuple[str, ...] = ()
    unlike_its_lane: bool = False

    @property
    def is_growing(self) -> bool:
        return self.is_recording or is_unfinished(self.clip)


@frozen(kw_only=True)
class Evidence:
    """What has been noticed since our last record request, during stalls too.

    `ended_at`: the position at which the recording was found to be over. `just_ended`: that was so
    recently that Live may not have listed its clips yet. `resumed`: it has since recorded again.
    `slipped`: playback got less far than the time that passed. `unwatched`: there was a stall
    while a listener was not working.
    """

    tempo: float
    sightings: tuple[Sighting, ...] = ()
    reached: float | None = None
    ended_at: float | None = None
    just_ended: bool = False
    resumed: bool = False
    punch_changed_at: float | None = None
    slipped: bool = False
    unwatched: bool = False


@frozen
class TakeSeen:
    """`clips` are those in the take's range, but for the earlier takes that a retake replaces.

    `unread` says what could not be read beside the transport. That ends a recording.
    `other_clips` are the next few on the other armed tracks. With no `evidence`, as when a take is
    driven by hand, the clip at the punch-in is taken to be its own. `lanes` are read only once
    record is off.
    """

    transport: Transport
    surroundings: Surroundings = Surroundings()
    clips: tuple[Span, ...] = ()
    # By ref: the IDs of the take's tracks, and the track of each clip that is not on the first.
    track_ids: dict[str, str] = field(factory=dict, kw_only=True)
    clip_tracks: dict[str, str] = field(factory=dict, kw_only=True)
    unread: str | None = field(default=None, kw_only=True)
    session_active: bool = field(default=False, kw_only=True)
    other_clips: tuple[Span, ...] = field(default=(), kw_only=True)
    evidence: Evidence | None = field(default=None, kw_only=True)
    note_counts: dict[str, int] = field(factory=dict, kw_only=True)
    lanes: tuple[LaneTake, ...] | None = field(default=None, kw_only=True)
    awaits_lane: bool = field(default=False, kw_only=True)
    # Such as "3/4". It is read only until the punch-in.
    meter: str | None = field(default=None, kw_only=True)

    def on_track(self, take: Take, track: str, clips: Iterable[Span]) -> tuple[Span, ...]:
        return tuple(c for c in clips if self.clip_tracks.get(c.ref, take.track.ref) == track)

    def beats(self, seconds: float) -> float:
        return seconds * (self.evidence.tempo if self.evidence else 120.0) / 60


Look = Observed[TakeSeen]
