"""Notes as packed rows.

Packed rows are cheap to compare, hash and journal, which matters on Live's main thread.
"""

import hashlib
import struct
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

from .native import Native

_ROW = struct.Struct("<qBdddddd?")
# Big-endian and start first, so that notes in time order are nearly sorted as bytes.
_SOUND = struct.Struct(">dBdffff?")
_TICKS_A_BEAT = 960
# Keeps musical times away from the points where rounding to a tick flips.
_OFF_GRID = 0.63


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


def pack(rows: Iterable[Row]) -> bytes:
    return b"".join(starmap(_ROW.pack, rows))


def rows_of(packed: bytes) -> Iterator[Row]:
    return _ROW.iter_unpack(packed)


def unpack(packed: bytes) -> list[Note]:
    return list(map(Note._make, _ROW.iter_unpack(packed)))


@lru_cache(maxsize=4)
def rows_by_id(packed: bytes) -> Mapping[int, Row]:
    return {row[0]: row for row in _ROW.iter_unpack(packed)}


@lru_cache(maxsize=4)
def fingerprint(packed: bytes) -> str:
    return fingerprint_of(rows_by_id(packed).values())


def fingerprint_of(rows: Iterable[Row]) -> str:
    """Of every exposed field but the ID: the same for a copy, and after a restart."""
    sound, ticks, offset = _SOUND.pack, _TICKS_A_BEAT, _OFF_GRID
    sounds = [
        sound((at * ticks + offset) // 1, pitch, (length * ticks + offset) // 1, a, b, c, d, mute)
        for _, pitch, at, length, a, b, c, d, mute in rows
    ]
    return checksum(b"".join(sorted(sounds)))


def selected_ids(live: Native, clip: str) -> frozenset[int]:
    return frozenset(note.note_id for note in live.clip(clip).get_selected_notes_extended())


def checksum(packed: bytes) -> str:
    return hashlib.sha256(packed).hexdigest()[:16]
