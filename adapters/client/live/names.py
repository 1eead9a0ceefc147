"""Finding a track or a clip by what a person would type."""

import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Protocol, TypeVar

from ....core.kernel.refusals import Code, Refusal
from ..errors import from_refusal

AMBIGUOUS_NAME = Code(
    "ambiguous_name", "Ask the user which one they mean, and give its ID, or a Session clip's slot."
)

_LISTED = 12


class Named(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def ref(self) -> str: ...

    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=Named)


def find(candidates: Sequence[T], wanted: str, what: str, missing: Code) -> T:
    """Match an ID, then the exact name, then the name in any case, spacing or Unicode form."""
    found = (
        [
            each
            for each in candidates
            if wanted in (each.id, each.ref, each.id.partition(":")[2] or None)
        ]
        or [each for each in candidates if each.name == wanted]
        or [each for each in candidates if _folded(each.name) == _folded(wanted)]
    )
    if len(found) == 1:
        return found[0]
    if found:
        blocker = AMBIGUOUS_NAME(f"{wanted!r} names {len(found)} {what}s: {_listed(found)}.")
    else:
        likely = _likely(candidates, _folded(wanted))
        hint = f"Closest: {_listed(likely)}" if likely else f"There are: {_listed(candidates)}"
        blocker = missing(f"No {what} is called {wanted!r}. {hint}.")
    raise from_refusal(Refusal(blocker))


def _likely(candidates: Sequence[T], wanted: str) -> list[T]:
    """Names that contain what was typed, then names that are spelt like it."""
    names = [(_folded(each.name), each) for each in candidates]
    close = get_close_matches(wanted, [name for name, _ in names])
    containing = [each for name, each in names if wanted and wanted in name]
    return containing + [each for name, each in names if name in close and wanted not in name]


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _listed(found: Sequence[Named]) -> str:
    shown = ", ".join(f"{each.name!r} ({each.id})" for each in found[:_LISTED]) or "none"
    return shown + (f" and {len(found) - _LISTED} more" if len(found) > _LISTED else "")
