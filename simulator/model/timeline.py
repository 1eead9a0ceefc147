"""Markers on the Arrangement's timeline."""

import math
from dataclasses import dataclass

from ...als import MeterChange


@dataclass(eq=False, slots=True)
class Locator:
    name: str
    time: float
    deleted: bool = False


def meter_change(beat: float, numerator: float, denominator: float) -> MeterChange:
    if numerator not in range(1, 100) or denominator not in (1, 2, 4, 8, 16):
        raise ValueError(f"Live has no {numerator:g}/{denominator:g} meter")
    return MeterChange(song_position(beat), int(numerator), int(denominator))


def song_position(beat: float) -> float:
    if not 0 <= beat < math.inf:
        raise ValueError(f"A song position is a finite beat from 0, not {beat}")
    return float(beat)
