"""What the selftest's steps leave behind to measure Live by."""

import math
from collections.abc import Callable, Iterable

from attrs import define, field

from ....core.live.observations import Track
from ....core.live.results import AudioClipState, NoteRow
from ...sampling import Sample
from .scratch import Scratch

Trace = list[Sample]

# Past the end of a new Set, so that the take has to lengthen it.
TAKE_START, TAKE_END = 256.0, 260.0
# Where the take that is cut short begins.
CUT_START = 264.0

_LONGEST_GAP_SECONDS = 0.12
_ROUND_SECONDS = (0.05, 0.025, 0.01, 0.005, 0.001)


class NotMeasured(Exception):
    """The evidence does not settle the question. The message says why."""


@define
class Evidence:
    """`traces` has the samples of each step, and `grid` is the holds' quantization in beats."""

    scratch: Scratch
    grid: float
    traces: dict[str, Trace] = field(factory=dict)
    read_seconds: list[float] = field(factory=list)
    copied_notes: tuple[NoteRow, ...] | None = None
    new_midi_track: Track | None = None
    audio: AudioClipState | None = None

    def trace(self, step: str) -> Trace:
        if not self.traces.get(step):
            raise NotMeasured(f"The {step} step did not get far enough.")
        return self.traces[step]

    def seconds(self, beats: float) -> float:
        return beats * 60 / self.scratch.context.tempo

    def to_line(self, position: float) -> float:
        """Seconds from a position to the next grid line."""
        return self.seconds(self.grid - position % self.grid)


def split(trace: Trace, found: Callable[[Sample], object], otherwise: str) -> tuple[Trace, Trace]:
    """The samples before the first one that is `found`, and those from it on."""
    for index, sample in enumerate(trace):
        if found(sample):
            return trace[:index], trace[index:]
    raise NotMeasured(otherwise)


def split_after(trace: Trace, effect: str) -> tuple[Trace, Trace]:
    """The samples up to our first such effect, and those that could show its result."""
    before, rest = split(trace, lambda s: effect in s.effects, f"Punchin never sent {effect}.")
    return [*before, rest[0]], rest[1:]


def last(samples: Iterable[Sample], otherwise: str) -> Sample:
    if found := list(samples):
        return found[-1]
    raise NotMeasured(otherwise)


def require_prompt(before: Sample, after: Sample, seconds: float = _LONGEST_GAP_SECONDS) -> None:
    if after.at - before.at >= seconds:
        raise NotMeasured("Live held the script up at the moment that mattered.")


def roundest(low: float, high: float) -> float:
    """Samples place a moment only between two ticks, so give the plainest time between them."""
    low = max(low, 0.0)
    candidates = (math.ceil(low / step - 1e-6) * step for step in _ROUND_SECONDS)
    return round(next((each for each in candidates if each <= high + 1e-7), low), 3)
