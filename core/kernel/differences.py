"""Naming what changed between a plan and its confirmation."""

from collections.abc import Iterator
from reprlib import repr as brief
from typing import Any

import attrs

from .codec import wire_name


def differences(old: Any, new: Any, path: str = "") -> Iterator[str]:
    """Describe each field that differs. Fields declared `eq=False` are not bound."""
    if old == new:
        return
    if attrs.has(type(old)) and type(old) is type(new):
        for field in attrs.fields(type(old)):
            if field.eq:
                inner = f"{path}.{wire_name(field)}".lstrip(".")
                yield from differences(getattr(old, field.name), getattr(new, field.name), inner)
    elif isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            yield from differences(before, after, f"{path}[{getattr(before, 'name', index)!r}]")
    elif isinstance(old, tuple) and isinstance(new, tuple):
        yield f"{path} had {len(old)} entries and now has {len(new)}"
    elif isinstance(old, bytes):
        yield f"{path} changed"
    else:
        yield f"{path or 'the state'} was {_spoken(old)} and is now {_spoken(new)}"


def _spoken(value: Any) -> str:
    if attrs.has(type(value)):
        return brief(value.name) if hasattr(value, "name") else "set"
    return "nothing" if value is None else brief(value)
