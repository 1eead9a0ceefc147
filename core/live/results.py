"""What the reading tools return. Over the wire, each also has `stateVersion`."""

from typing import Literal

from attrs import frozen

from ..kernel.refusals import NextCall, Outcome
from .observations import Choice, Port, Range, Slot, Span, Track, WarpMarker
from .properties import Readback


@frozen(kw_only=True)
class LiveState:
    tempo: float
    is_playing: bool
    file_path: str
    bridge_version: str
    live_version: str
    simulated: bool


@frozen
class Tracks:
    tracks: tuple[Track, ...]


@frozen
class Slots:
    clips: tuple[Slot, ...]


@frozen
class Spans:
    """`bars` says how the bars are known, if they are."""

    clips: tuple[Span, ...]
    bars: str | None = None


@frozen(kw_only=True)
class SongGrid:
    tempo: float
    numerator: int
    denominator: int
    launch_quantization: Choice


@frozen(kw_only=True)
class LaunchContext:
    """`slots` has each track's slot in the scene that was asked for."""

    recording: bool
    is_playing: bool
    scene_count: int
    song: SongGrid
    tracks: tuple[Track, ...]
    slots: tuple[Slot, ...]


@frozen(kw_only=True)
class ArrangementControls:
    record: bool
    overdub: bool
    punch_in: bool
    punch_out: bool
    back_to_arranger: bool


@frozen
class SessionControls:
    record: bool
    overdub: bool


@frozen
class Loop:
    enabled: bool
    start_beats: float
    end_beats: float


@frozen(kw_only=True)
class RecordingContext:
    """The meter is the one at the playhead; it does not place earlier bars."""

    current_song_time: float
    start_marker: float
    is_playing: bool
    counting_in: bool
    metronome: bool
    arrangement: ArrangementControls
    session: SessionControls
    automation_arm: bool
    loop: Loop
    tempo: float
    numerator: int
    denominator: int
    count_in_bars: int
    recording_quantization: Choice


@frozen(kw_only=True)
class ClipTiming:
    """`loop` and `markers` are in `unit`, whatever their fields are called."""

    id: str
    ref: str
    name: str
    location: Literal["session", "arrangement"]
    unit: Literal["beats", "seconds"]
    timeline: Range | None
    loop: Loop
    markers: Range
    launch_mode: Choice
    launch_quantization: Choice
    launch_legato: bool


@frozen
class NoteRow:
    note_id: int
    pitch: int
    start: float
    duration: float
    velocity: float
    velocity_deviation: float
    release_velocity: float
    probability: float
    mute: bool


@frozen(kw_only=True)
class NotePage:
    """`next_offset` is None on the last page. Pages belong together if `revision` is the same.

    Past 4,096 notes, `revision` follows only their number.
    """

    notes: tuple[NoteRow, ...]
    length_beats: float
    total: int
    next_offset: int | None
    revision: str


@frozen
class AudioSource:
    path: str
    length_samples: int
    sample_rate: float


@frozen(kw_only=True)
class AudioClipState:
    source: AudioSource
    warping: bool
    warp_markers: tuple[WarpMarker, ...]
    unit: Literal["beats", "seconds"]
    timeline: Range | None
    markers: Range
    loop: Loop


@frozen(kw_only=True)
class Side:
    """`available_channels` is None just after the type has changed."""

    type: Port | None
    channel: Port | None
    available_types: tuple[Port, ...]
    available_channels: tuple[Port, ...] | None


@frozen
class TrackRouting:
    input: Side
    output: Side
    monitoring: Choice | None


Finding = Literal["as_before", "as_intended", "neither", "cannot_identify"]


@frozen(kw_only=True)
class Inspection:
    """How Live compares with a command's plan now. It is an observation, not proof of a cause.

    `left_on` names all that it may have left on, and that is on now. `next_calls` end those.
    `still_recording` is for a take that has not ended as planned: Live is recording now.
    `still_playing` is for a hold of unknown outcome: its clip is launched now.
    `setup_left` are the controls that a take or an audition set, and that still hold its values.
    """

    command_id: str
    outcome: Outcome
    finding: Finding
    explanation: str
    left_on: tuple[str, ...] = ()
    next_calls: tuple[NextCall, ...] = ()
    still_recording: bool = False
    still_playing: bool = False
    setup_left: tuple[str, ...] = ()
    facts: tuple[Readback, ...] = ()
