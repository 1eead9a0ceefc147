"""Results and records as data that JSON can hold."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

import attrs

from ...core import Catalogue
from ...core.kernel.codec import wire_name
from ...core.kernel.records import Json

Unpackers = Mapping[str, Callable[[bytes], object]]

_DEEPEST = 64
_NONE: Unpackers = {}


def unpackers(catalogue: Catalogue) -> Unpackers:
    declared = (workflow.explanation.unpack for workflow in catalogue.workflows.values())
    return {name: unpack for each in declared for name, unpack in each.items()}


def plain(value: object, unpack: Unpackers = _NONE) -> Json:
    """Fields get their camelCase names, times become ISO 8601, and bytes become hexadecimal.

    Bytes under a name that is in `unpack` become what that makes of them.
    """
    return _plain(value, unpack, 0)


def plain_object(value: object, unpack: Unpackers = _NONE) -> dict[str, Json]:
    return found if isinstance(found := plain(value, unpack), dict) else {}


def _plain(value: object, unpack: Unpackers, depth: int) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if (depth := depth + 1) > _DEEPEST:
        return "(nested too deeply to show)"
    if isinstance(value, dict):
        return {
            str(key): _plain(_unpacked(key, each, unpack), unpack, depth)
            for key, each in value.items()
        }
    if isinstance(value, list | tuple):
        return [_plain(each, unpack, depth) for each in value]
    if isinstance(value, datetime):
        return value.astimezone().isoformat(timespec="milliseconds")
    if attrs.has(kind := type(value)):
        fields = attrs.fields(kind)
        return {wire_name(f): _plain(getattr(value, f.name), unpack, depth) for f in fields}
    return value.hex() if isinstance(value, bytes) else repr(value)


def _unpacked(key: str, value: object, unpack: Unpackers) -> object:
    if type(value) is bytes and key in unpack:
        # Rows that were stored cut short are still shown, as they are.
        with suppress(Exception):
            return unpack[key](value)
    return value
