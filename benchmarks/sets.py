"""Sets to measure on."""

from random import Random
from typing import NamedTuple

from punchin.simulator import LiveSet


class Size(NamedTuple):
    """The arguments of `studio`. The tempo is high, so that takes are soon over."""

    tracks: int
    scenes: int
    clips: int
    notes: int
    tempo: int = 960


SMALL = Size(8, 8, 4, 16)
LARGE = Size(140, 80, 230, 400)
LIMITS = Size(255, 64, 4090, 4096)


def phrase(count, seed=0):
    """Loosely played notes over 1,024 beats, none overlapping."""
    chance, step = Random(seed), 1024 / count
    return [(36 + n % 48, n * step + chance.random() * step / 4, step / 2) for n in range(count)]


def studio(tracks=8, scenes=8, clips=4, notes=16, tempo=120):
    """Track 0 is armed, and has `clips` one-beat clips. Every other has a Gate clip; 2 is audio."""
    live_set = LiveSet(tempo=tempo, scenes=scenes)
    armed = live_set.add_track("Armed", armed=True)
    for beat in range(clips):
        armed.add_arrangement_clip(beat, beat + 1)
    for number in range(1, tracks):
        track = live_set.add_track(f"Track {number}", kind="audio" if number == 2 else "midi")
        track.add_clip(0, "Gate", launch_mode="gate", launch_quantization="none")
        for beat in range(0, 16, 4):
            track.add_arrangement_clip(beat, beat + 4)
    live_set.tracks[-1].add_clip(1, "Phrase", length=1024, notes=phrase(notes))
    return live_set
