"""Reading a caller's choice from one of Live's lists, by name or by value."""

from ..kernel.refusals import INVALID_ARGUMENTS, Refusal
from .observations import Choice


def choose(argument: str, names: tuple[str, ...], wanted: int | str | None) -> Choice | None:
    if wanted is None:
        return None
    for value, name in enumerate(names):
        if wanted == value or str(wanted).strip().lower().replace(" ", "_") == name.lower():
            return Choice(value, name)
    options = f"{', '.join(names)}, or 0 to {len(names) - 1}"
    found = f"{argument} must be one of {options}; not {wanted!r}."
    raise Refusal(INVALID_ARGUMENTS(found).about(argument))
