"""What can be seen of Live, as values.

A plan binds every field but those marked `eq=False`, which move by themselves or only say where
a thing is. A flag is None if Live would not give it; that never counts as false.
"""

from typing import Literal

from attrs import field, frozen

from ..kernel.codec import SPARSE
from ..kernel.proposals import Target

NOTHING_FIRED = -1
STOP_FIRED = -2

# Live's own values are the positions in these lists.
LAUNCH_MODES = ("trigger", "gate", "toggle", "repeat")
MONITORING = ("in", "auto", "off")
SONG_QUANTIZATION = (
    "none", "8_bars", "4_bars", "2_bars", "1_bar", "1/2", "1/2T", "1/4", "1/4T", "1/8", "1/8T",
    "1/16", "1/16T", "1/32",
)  # fmt: skip
CLIP_QUANTIZATION = ("global", *SONG_QUANTIZATION)
RECORDING_QUANTIZATION = (
    "none", "1/4", "1/8", "1/8T", "1/8+T", "1/16", "1/16T", "1/16+T", "1/32",
)  # fmt: skip


@frozen
class Choice:
    value: int
    name: str

    @classmethod
    def of(cls, names: tuple[str, ...], value: int) -> "Choice":
        return cls(int(value), names[value] if 0 <= value < len(names) else "unknown")


@frozen
class About:
    live_version: str
    simulated: bool


@frozen(kw_only=True)
class Setup:
    """The controls that a take or an audition sets. The loop brace is also the punch range."""

    loop: bool = False
    loop_start: float = 0.0
    loop_length: float = 16.0
    punch_in: bool = False
    punch_out: bool = False
    arrangement_overdub: bool = False
    automation_arm: bool = False
    start_marker: float = 0.0

    @property
    def loop_end(self) -> float:
        return self.loop_start + self.loop_length


@frozen(kw_only=True)
class Transport:
    """`stops` and `record_starts` count what listeners noticed, so a stall hides neither.

    `rewinds` counts readings that found playback further back than the one before. `stop_pending`
    is a stop of ours that has not read back. `standing_still` is playback whose position has not
    moved for some seconds. `played` counts beats of playback, through loops and jumps.
    While it is `starting`, the position may still be where it last stopped. It has `just_started`
    for a quarter of a second.
    `users_stops` are the `stops` that were not ours, and `plain_stops` those that were not just
    inferred. `slot_record` is a Session slot that records while neither record button shows it.
    """

    playing: bool = False
    counting_in: bool = False
    record: bool = False
    session_record: bool = False
    slot_record: bool = False
    setup: Setup = Setup()
    position: float = field(default=0.0, eq=False)
    song_length: float = field(default=0.0, eq=False)
    stops: int = field(default=0, eq=False)
    users_stops: int = field(default=0, eq=False)
    plain_stops: int = field(default=0, eq=False)
    record_starts: int = field(default=0, eq=False)
    rewinds: int = field(default=0, eq=False)
    stop_pending: bool = field(default=False, eq=False)
    standing_still: bool = field(default=False, eq=False)
    played: float = field(default=0.0, eq=False)
    starting: bool = field(default=False, eq=False)
    just_started: bool = field(default=False, eq=False)

    @property
    def moving(self) -> bool:
        return self.playing or self.counting_in

    @property
    def recording(self) -> bool:
        return self.record or self.session_record or self.slot_record or self.counting_in


@frozen(kw_only=True)
class Motion:
    """The little of the transport that a stop needs, so that no other property can hinder one."""

    playing: bool | None
    counting_in: bool | None
    record: bool | None
    session_record: bool | None
    slot_record: bool = False
    stops: int
    stop_pending: bool

    @property
    def recording(self) -> bool | None:
        flags = (self.record, self.session_record, self.slot_record, self.counting_in)
        return any(flags) or (None if None in flags else False)

    @property
    def at_worst(self) -> Transport:
        """What cannot be read is taken to be on. Live counts in only for a recording."""
        record, session_record = self.record is not False, self.session_record is not False
        unread = self.counting_in is None
        return Transport(
            playing=self.playing is not False,
            counting_in=(record or session_record) if unread else bool(self.counting_in),
            record=record,
            session_record=session_record,
            stops=self.stops,
            stop_pending=self.stop_pending,
        )


@frozen(kw_only=True)
class Music:
    """The Song's musical controls. The meter is the one at the playhead."""

    tempo: float
    numerator: int
    denominator: int
    metronome: bool
    count_in_bars: int
    launch_quantization: Choice
    recording_quantization: Choice
    # Sources disagree on what Live's `overdub` is, so no plan depends on it.
    session_overdub: bool = field(eq=False)
    follows_others: bool
    link: bool = field(default=False, eq=False)

    @property
    def count_in_seconds(self) -> float:
        return self.count_in_bars * self.bar_length * 60 / self.tempo

    @property
    def bar_length(self) -> float:
        return 4 * self.numerator / self.denominator


@frozen(kw_only=True)
class Track:
    """An ordinary track or a Group. `armed` includes a controller's implicit arm."""

    id: str = field(eq=False)
    ref: str
    name: str
    type: Literal["midi", "audio", "group"] = "midi"
    armed: bool | None = False
    implicit_arm: bool | None = False
    frozen: bool | None = False
    is_group: bool = False
    is_grouped: bool = False
    group_track_id: str | None = field(default=None, eq=False)
    arrangement_override: bool | None = False
    playing_slot_index: int | None = -1
    fired_slot_index: int | None = NOTHING_FIRED

    @property
    def unread(self) -> list[str]:
        """The flags that Live would not give."""
        flags = (self.armed, self.frozen, self.arrangement_override)
        flags += (self.playing_slot_index, self.fired_slot_index)
        if None not in flags:
            return []
        names = ("arm", "freeze", "Arrangement override", "playing slot", "fired slot")
        return [name for name, flag in zip(names, flags, strict=True) if flag is None]

    @property
    def waits_to_launch(self) -> bool:
        return self.fired_slot_index is not None and self.fired_slot_index >= 0

    def has_launched(self, slot: int | None) -> bool:
        """Whether that slot plays or waits to, and is not waiting to stop."""
        fired = self.fired_slot_index
        return slot in (self.playing_slot_index, fired) and fired != STOP_FIRED

    @property
    def target(self) -> Target:
        return Target(self.id, self.ref, self.name)


@frozen
class Port:
    """A routing type or channel. Names can repeat, so another track's ID is its ref."""

    id: str
    # Renaming a track does not change where the signal goes.
    name: str = field(eq=False)


@frozen(kw_only=True)
class Routing:
    """A Group has no input or monitoring."""

    input_type: Port | None = None
    input_channel: Port | None = None
    output_type: Port
    output_channel: Port
    monitoring: Choice | None = None
    resampling: bool = False
    no_input: bool = False


@frozen
class Ports:
    """What one side of a track can be routed to.

    `channels` is None just after Live has reported a routing change. A new track can list no
    `types` for some seconds.
    """

    types: tuple[Port, ...]
    channels: tuple[Port, ...] | None


@frozen
class Range:
    start_beats: float
    end_beats: float


@frozen
class Timing:
    """A clip's loop and markers in its own time, and an Arrangement clip's place in the song."""

    looping: bool
    loop: Range
    markers: Range
    timeline: Range | None = None
    in_seconds: bool = False


@frozen(kw_only=True)
class Clip:
    """A Session clip, which has a `slot`, or an Arrangement clip, which has a timeline."""

    id: str = field(eq=False)
    ref: str
    track: str
    slot: int | None = field(eq=False)
    name: str
    type: Literal["midi", "audio"]
    timing: Timing
    launch_mode: Choice
    launch_quantization: Choice
    launch_legato: bool
    is_recording: bool = False
    notes_editable: bool = True
    is_playing: bool = field(default=False, eq=False)
    is_triggered: bool = field(default=False, eq=False)

    @property
    def target(self) -> Target:
        return Target(self.id, self.ref, self.name)


@frozen(kw_only=True)
class Slot:
    """A Session slot. `ref` and `name` are its clip's."""

    id: str = field(eq=False)
    index: int
    ref: str | None = None
    name: str | None = None
    has_clip: bool = False
    length_beats: float | None = None
    is_playing: bool = False
    is_recording: bool = False
    is_triggered: bool = False


@frozen(kw_only=True)
class Span:
    """An Arrangement clip's place in the song. Only a listing gives bars and its locator."""

    id: str = field(eq=False)
    ref: str
    name: str
    start_beats: float
    end_beats: float
    length_beats: float
    type: Literal["midi", "audio"]
    start_bar: str | None = field(default=None, eq=False, metadata=SPARSE)
    end_bar: str | None = field(default=None, eq=False, metadata=SPARSE)
    locator: str | None = field(default=None, eq=False, metadata=SPARSE)


@frozen
class Timeline:
    """Every Arrangement clip of a track, in columns, since there can be thousands.

    `identity` is a digest of which clips they are, and where.
    """

    starts: tuple[float, ...] = field(default=(), repr=False)
    ends: tuple[float, ...] = field(default=(), repr=False)
    identity: str = ""


@frozen
class WarpMarker:
    beat_time: float
    seconds: float


@frozen(kw_only=True)
class Audio:
    path: str
    length_samples: int
    sample_rate: float
    warping: bool
    warp_markers: tuple[WarpMarker, ...]
