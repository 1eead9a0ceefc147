"""Finding a track, a clip or a locator by the name that a person would type."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from reprlib import Repr
from typing import Protocol, TypeVar

from ....core.live.limits import MAX_TRACKS

_LISTED = 12
_NUMBERED = re.compile("([1-9][0-9]{0,2})([- ]) ?(.+)")
# Keyboards and word processors put in typographic forms of these.
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2013\u2014", "''\"\"---")
_BRIEF = Repr()
_BRIEF.maxstring = 80
quoted = _BRIEF.repr


class Named(Protocol):
    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=Named)


def folded(name: str) -> str:
    """The same for any letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().translate(_PLAIN_MARKS).split())


def called(candidates: Sequence[T], wanted: str, *, numbered: bool = False) -> list[T]:
    """Those of exactly that name, or else all whose whole name is a way of writing it.

    `numbered` candidates are tracks in order, whose names may start with Live's number for them.
    """
    if exact := [each for each in candidates if each.name == wanted]:
        return exact
    key, names = folded(wanted), [folded(each.name) for each in candidates]
    return [
        each
        for number, (each, name) in enumerate(zip(candidates, names, strict=True), 1)
        if key == name or (numbered and key == _without_number(name, number))
    ]


def _without_number(name: str, position: int) -> str:
    """`7-Bass` is Live's own form. In `808-Bass` or `12 String`, the number is part of the name."""
    if match := _NUMBERED.fullmatch(name):
        number = int(match[1])
        if number == position or (match[2] == "-" and number <= MAX_TRACKS):
            return match[3]
    return name


def hint(candidates: Sequence[T], wanted: str, show: Callable[[T], str]) -> str:
    """Names that contain what was typed, then those spelt like it; or else what there is."""
    key, names = folded(wanted), [(folded(each.name), each) for each in candidates]
    close = get_close_matches(key, [name for name, _ in names])
    likely = [each for name, each in names if key and key in name]
    likely += [each for name, each in names if name in close and key not in name]
    return f"{'Closest' if likely else 'There are'}: {listed(likely or candidates, show)}."


def listed(found: Sequence[T], show: Callable[[T], str]) -> str:
    shown = ", ".join(map(show, found[:_LISTED])) or "none"
    return shown + (f" and {len(found) - _LISTED} more" if len(found) > _LISTED else "")
