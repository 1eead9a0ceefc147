"""The names that people give: to Live's properties and values, and to things in a Set."""

from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from operator import attrgetter
from typing import Any, TypeVar

T = TypeVar("T")

_MOST_LISTED = 20
_LAUNCH_QUANTIZATIONS = (
    *("global", "none", "8 bars", "4 bars", "2 bars", "1 bar", "1/2", "1/2T"),
    *("1/4", "1/4T", "1/8", "1/8T", "1/16", "1/16T", "1/32"),
)
_ENUM_NAMES = {
    "launch_mode": ("trigger", "gate", "toggle", "repeat"),
    "launch_quantization": _LAUNCH_QUANTIZATIONS,
    "clip_trigger_quantization": _LAUNCH_QUANTIZATIONS[1:],
    "current_monitoring_state": ("in", "auto", "off"),
}
_SHORT_NAMES = {"armed": "arm", "frozen": "is_frozen", "monitoring": "current_monitoring_state"}


def in_lives_terms(properties: dict[str, Any]) -> dict[str, Any]:
    """Spell out short property names, and turn names such as "gate" into Live's numbers."""
    spelled = {_SHORT_NAMES.get(name, name): value for name, value in properties.items()}
    for name in spelled.keys() & _ENUM_NAMES.keys():
        value, names = spelled[name], _ENUM_NAMES[name]
        if isinstance(value, str):
            if value not in names:
                raise ValueError(f"{name} is one of {', '.join(names)}, not {value!r}")
            spelled[name] = names.index(value)
    return spelled


def by_name(
    name: str,
    candidates: Sequence[T],
    what: str,
    name_of: Callable[[T], str] = attrgetter("name"),
    place_of: Callable[[T], str] | None = None,
) -> T:
    """The one candidate with exactly this name or, failing that, with it in another letter case."""
    found = [each for each in candidates if name_of(each) == name]
    found = found or [each for each in candidates if name_of(each).casefold() == name.casefold()]
    if len(found) == 1:
        return found[0]
    choices = found or candidates
    listed = ", ".join(
        repr(name_of(each)) + (f" ({place_of(each)})" if place_of else "")
        for each in choices[:_MOST_LISTED]
    )
    if len(choices) > _MOST_LISTED:
        listed += f" and {len(choices) - _MOST_LISTED} more"
    problem = "More than one" if found else "No"
    raise LookupError(f"{problem} {what} is named {name!r}. Candidates: {listed or 'none'}")


def closest(name: str, real: Iterable[str]) -> str:
    """A sentence that offers the real names most like a wrong one, or else all of them."""
    real = sorted(real)
    near = get_close_matches(name.lower(), real, cutoff=0.5)
    return f"The closest: {', '.join(near)}" if near else f"Choose from: {', '.join(real)}"
