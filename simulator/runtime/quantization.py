"""Launch and record quantization."""

from ..model import EPSILON, LiveSet, Note

UNQUANTIZED = 1  # as a clip's `launch_quantization`, where 0 follows the Song

_LAUNCH_BARS = {1: 8, 2: 4, 3: 2, 4: 1}
_LAUNCH_BEATS = dict(enumerate((2, 4 / 3, 1, 2 / 3, 1 / 2, 1 / 3, 1 / 4, 1 / 6, 1 / 8), start=5))
_RECORD_BEATS = (
    *((), (1,), (1 / 2,), (1 / 3,), (1 / 2, 1 / 3)),
    *((1 / 4,), (1 / 6,), (1 / 4, 1 / 6), (1 / 8,)),
)


def beats_to_grid(live_set: LiveSet, launch_quantization: int, beat: float) -> float:
    """From `beat` to the next grid line. A line just reached has been missed."""
    value = launch_quantization - 1 if launch_quantization else live_set.clip_trigger_quantization
    if not value:
        return 0.0
    grid = _LAUNCH_BEATS.get(value) or _LAUNCH_BARS[value] * live_set.beats_per_bar
    return grid - (beat + EPSILON) % grid + EPSILON


def as_recorded(live_set: LiveSet, note: Note) -> Note:
    grids = _RECORD_BEATS[live_set.midi_recording_quantization]
    shifts = (round(note.start / grid) * grid - note.start for grid in grids)
    return note.copy(0, min(shifts, key=abs, default=0.0))
