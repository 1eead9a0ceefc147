"""Warp markers, which tie an audio clip's beats to the seconds of its file."""

from bisect import bisect_right
from typing import NamedTuple


class WarpMarker(NamedTuple):
    beat_time: float
    sample_time: float  # in seconds, despite Live's name for it


def with_hidden_marker(markers: list[WarpMarker], tempo: float) -> list[WarpMarker]:
    """Live ends every list with a marker that it does not draw, which sets the final tempo."""
    beat, seconds = markers[-1]
    return [*markers, WarpMarker(beat + 1 / 32, seconds + 60 / tempo / 32)]


def along_markers(markers: list[WarpMarker], value: float, *, to_seconds: bool) -> float:
    """Beats to seconds or back; the first and last segments extend for ever."""
    points = [marker if to_seconds else marker[::-1] for marker in markers]
    after = min(max(bisect_right(points, value, key=lambda point: point[0]), 1), len(points) - 1)
    (x0, y0), (x1, y1) = points[after - 1], points[after]
    return y0 + (value - x0) * (y1 - y0) / (x1 - x0) if x1 != x0 else y0
