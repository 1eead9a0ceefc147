"""What people pass, as what the wire carries."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from reprlib import repr as brief
from typing import Any, TypeAlias

from ...core.kernel.codec import camel_case
from ...core.kernel.records import Json
from ...core.kernel.refusals import INVALID_ARGUMENTS, Refusal
from .errors import CommandError, from_refusal

JsonObject: TypeAlias = dict[str, Json]


def plain(value: Any) -> Any:
    """A thing goes by its ref, which follows it as it moves; handles and plans go by ID."""
    if hasattr(value, "tolist"):  # numpy's numbers and arrays
        value = value.tolist()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {camel_case(key): plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | set | range):
        return [plain(inner) for inner in value]
    with suppress(ValueError, OverflowError):
        if hasattr(value, "as_integer_ratio"):  # Fraction and Decimal
            return float(value)
    names = (getattr(value, name, None) for name in ("ref", "id", "command_id"))
    return next(filter(None, names), value)


def mistaken(value: object, wanted: str, advice: str) -> CommandError:
    name = getattr(value, "name", None)
    given = f"the {type(value).__name__} {name!r}" if name else brief(value)
    return from_refusal(Refusal(INVALID_ARGUMENTS(f"This needs {wanted}, not {given}. {advice}")))


def one_by_one(given: Iterable[Any]) -> Iterator[Any]:
    """Several things may come one by one, or in a list."""
    for each in given:
        yield from each if isinstance(each, Iterable) and not isinstance(each, str) else [each]
