"""Live's enum values, and the model's units."""

from typing import Literal

Kind = Literal["midi", "audio", "group", "return", "main"]

TRIGGER, GATE, TOGGLE, REPEAT = range(4)
EXTERNAL, _, RESAMPLING, MAIN, TRACK, PARENT_GROUP, NOTHING, INVALID = range(8)
SAMPLE_RATE = 44100
EPSILON = 1e-9  # beats; absorbs the rounding of many small steps
