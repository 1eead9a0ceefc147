"""Notes as packed rows, and the arithmetic of reversing them.

Packed rows are cheap to compare, hash and journal, which matters on Live's main thread.
"""

import hashlib
import math
import struct
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import accumulate, pairwise, starmap
from operator import itemgetter
from typing import NamedTuple

from .limits import NOTE_TOLERANCE

_ROW = struct.Struct("<qBdddddd?")
_MOVE = struct.Struct("<qd")
# Big-endian and start first, so that notes in time order are nearly sorted as bytes.
_SOUND = struct.Struct(">dBdffff?")
_TICKS_A_BEAT = 960
# Keeps musical times away from the points where rounding to a tick flips.
_OFF_GRID = 0.63
# Live keeps velocities and probability in single precision.
_FIELD_TOLERANCE = 1e-4


class Note(NamedTuple):
    note_id: int
    pitch: int
    start: float
    duration: float
    velocity: float = 100.0
    velocity_deviation: float = 0.0
    release_velocity: float = 64.0
    probability: float = 1.0
    mute: bool = False


# Plain tuples in `Note`'s order: thousands of them are made several times faster.
Row = tuple[int, int, float, float, float, float, float, float, bool]
Moves = Mapping[int, float]


def pack(rows: Iterable[Row]) -> bytes:
    return b"".join(starmap(_ROW.pack, rows))


def unpack(packed: bytes) -> list[Note]:
    return list(map(Note._make, _ROW.iter_unpack(packed)))


@lru_cache(maxsize=4)
def rows_by_id(packed: bytes) -> Mapping[int, Row]:
    return {row[0]: row for row in _ROW.iter_unpack(packed)}


def pack_moves(moves: Moves) -> bytes:
    return b"".join(starmap(_MOVE.pack, moves.items()))


def unpack_moves(packed: bytes) -> dict[int, float]:
    return dict(_MOVE.iter_unpack(packed))


@lru_cache(maxsize=4)
def fingerprint(packed: bytes, moves: bytes = b"") -> str:
    """Every exposed field but the ID, once moved: the same for a copy, and after a restart."""
    new_start, sound, ticks, offset = unpack_moves(moves).get, _SOUND.pack, _TICKS_A_BEAT, _OFF_GRID
    sounds = [
        sound(
            (new_start(id, at) * ticks + offset) // 1, pitch, (length * ticks + offset) // 1, *rest
        )
        for id, pitch, at, length, *rest in rows_by_id(packed).values()
    ]
    return checksum(b"".join(sorted(sounds)))


def checksum(packed: bytes) -> str:
    return hashlib.sha256(packed).hexdigest()[:16]


def touching(packed: bytes, start: float, end: float) -> tuple[int, ...]:
    """The notes that reach into a window."""
    low, high = start + NOTE_TOLERANCE, end - NOTE_TOLERANCE
    return tuple(r[0] for r in rows_by_id(packed).values() if r[2] < high and r[2] + r[3] > low)


def outside(rows: Iterable[Row], start: float, end: float) -> list[Row]:
    low, high = start - NOTE_TOLERANCE, end + NOTE_TOLERANCE
    return [row for row in rows if row[2] < low or row[2] + row[3] > high]


def mirror(rows: Iterable[Row], start: float, end: float) -> dict[int, float]:
    """Each note's new start, once its whole span is reflected in the window.

    A rounded triplet can end a hair past the window. It must not start a hair before it, where a
    loop would not play it.
    """
    gaps = ((row[0], end - (row[2] + row[3])) for row in rows)
    return {id: start if -2 * NOTE_TOLERANCE <= gap < 0 else start + gap for id, gap in gaps}


def moved(packed: bytes, moves: Moves) -> list[int]:
    rows = rows_by_id(packed)
    return [id for id, start in moves.items() if abs(start - rows[id][2]) > NOTE_TOLERANCE]


def first_new_overlap(packed: bytes, moves: Moves) -> tuple[Row, Row] | None:
    """A moved note, and one of its pitch that stays and that it would newly overlap.

    Two moved notes need no check: a reflection keeps the distance between them.
    """
    rows = rows_by_id(packed)
    staying: defaultdict[int, list[Row]] = defaultdict(list)
    for row in sorted((row for id, row in rows.items() if id not in moves), key=itemgetter(2)):
        staying[row[1]].append(row)
    lanes = {
        pitch: (lane, [r[2] for r in lane], list(accumulate((r[2] + r[3] for r in lane), max)))
        for pitch, lane in staying.items()
    }
    for id, start in moves.items() if lanes else ():
        note = rows[id]
        lane, starts, latest_ends = lanes.get(note[1], ((), (), ()))
        index = bisect_left(starts, start + note[3] - NOTE_TOLERANCE) - 1
        while index >= 0 and latest_ends[index] > start + NOTE_TOLERANCE:
            other = lane[index]
            if _overlap(start, note[3], other) and not _overlap(note[2], note[3], other):
                return note, other
            index -= 1
    return None


def first_shared_start(packed: bytes, moves: Moves) -> tuple[Row, Row] | None:
    """Two notes of one pitch that overlap and would newly start together. Live deletes one."""
    if not has_overlap(packed):
        return None
    placed = sorted((row[1], moves.get(id, row[2]), row) for id, row in rows_by_id(packed).items())
    for (pitch, start, row), (next_pitch, next_start, other) in pairwise(placed):
        if pitch == next_pitch and next_start - start <= NOTE_TOLERANCE < abs(row[2] - other[2]):
            return row, other
    return None


@lru_cache(maxsize=1)
def has_overlap(packed: bytes) -> bool:
    ends: dict[int, float] = {}
    for row in sorted(rows_by_id(packed).values(), key=itemgetter(2)):
        if row[2] < ends.get(row[1], -math.inf) - NOTE_TOLERANCE:
            return True
        ends[row[1]] = row[2] + row[3]
    return False


def _overlap(start: float, duration: float, other: Row) -> bool:
    return min(start + duration, other[2] + other[3]) - max(start, other[2]) > NOTE_TOLERANCE


def same_note(found: Row | None, expected: Row, start: float) -> bool:
    """Whether `found` is `expected` at `start`, in every exposed field but the ID."""
    if found is None or found[1] != expected[1] or abs(found[2] - start) > NOTE_TOLERANCE:
        return False
    return found[3:] == expected[3:] or (
        abs(found[3] - expected[3]) <= NOTE_TOLERANCE
        and all(
            abs(a - b) <= _FIELD_TOLERANCE for a, b in zip(found[4:], expected[4:], strict=True)
        )
    )


@lru_cache(maxsize=1)
def ids_in_copy(source: bytes, copy: bytes) -> Mapping[int, int] | None:
    """Each source note's ID in a copy of the clip; None if the copy holds other notes."""
    by_content = itemgetter(slice(1, None))
    ours, theirs = (sorted(rows_by_id(each).values(), key=by_content) for each in (source, copy))
    pairs = list(zip(ours, theirs, strict=False))
    if len(ours) == len(theirs) and all(same_note(b, a, a[2]) for a, b in pairs):
        return {a[0]: b[0] for a, b in pairs}
    return None
