"""Sharing a reply's room fairly among lists that may be far too long for it."""

import json
from collections.abc import Sequence
from typing import TypeVar

from ... import to_wire

T = TypeVar("T")

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def size(value: object) -> int:
    """Its bytes in an MCP result, which holds it twice: as data, and as text in a string."""
    text = _encode(value if isinstance(value, tuple) else to_wire(value))
    return len(text.encode(errors="replace")) + len(_encode(text).encode(errors="replace"))


def fair_share(counts: Sequence[int], total: int) -> int:
    """The most that any one may have, so that short lists are whole and all fit in `total`."""
    for index, count in enumerate(sorted(counts)):
        if count > (share := total // (len(counts) - index)):
            return share
        total -= count
    return max(counts, default=0)


def fitted(
    lists: Sequence[Sequence[T]], room: float, opening: Sequence[int]
) -> list[tuple[T, ...]]:
    """The start of each list, taking one row from each in turn while there is room.

    `opening` is what each list costs beside its rows, once it has one.
    """
    kept = [0] * len(lists)
    turns = sorted((rank, index) for index, rows in enumerate(lists) for rank in range(len(rows)))
    for rank, index in turns:
        room -= size(lists[index][rank]) + (0 if rank else opening[index])
        if room < 0:
            break
        kept[index] += 1
    return [tuple(rows[:count]) for rows, count in zip(lists, kept, strict=True)]
