"""Results and records as data that JSON can hold."""

import math
from datetime import datetime
from typing import Any

import attrs

from ...core.kernel.codec import wire_name

_DEEPEST = 64


def plain(value: object, depth: int = 0) -> Any:
    """Fields get their camelCase names, times become ISO 8601, and bytes become hexadecimal."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if depth > _DEEPEST:
        return "(nested too deeply to show)"
    if isinstance(value, dict):
        return {str(key): plain(each, depth + 1) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each, depth + 1) for each in value]
    if isinstance(value, datetime):
        return value.astimezone().isoformat(timespec="milliseconds")
    if attrs.has(kind := type(value)):
        return {wire_name(f): plain(getattr(value, f.name), depth + 1) for f in attrs.fields(kind)}
    return value.hex() if isinstance(value, bytes) else repr(value)
