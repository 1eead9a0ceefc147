"""Copying an attrs instance with some fields set, as `attrs.evolve` does but sooner."""

from collections.abc import Callable, Mapping
from functools import cache
from types import MemberDescriptorType
from typing import Any

import attrs

_HOOKS = ("__attrs_pre_init__", "__attrs_post_init__", "__attrs_init__", "_attrs_cached_hash")


@cache
def copier(kind: Any, names: tuple[str, ...]) -> Callable[[Any, Mapping[str, object]], Any]:
    """A function of an instance and new values for `names`, written out for these fields."""
    fields = attrs.fields(kind)
    if not _only_stores(kind) or set(names) - {each.alias for each in fields}:
        return lambda old, values: attrs.evolve(old, **values)
    scope: dict[str, Any] = {"kind": kind, "blank": kind.__new__}
    lines = ["def copy(old, values):", "new = blank(kind)"]
    for each in fields:
        scope[f"set_{each.name}"] = getattr(kind, each.name).__set__
        value = f"values[{each.alias!r}]" if each.alias in names else f"old.{each.name}"
        lines.append(f"set_{each.name}(new, {value})")
    exec("\n    ".join([*lines, "return new"]), scope)
    return scope["copy"]


def _only_stores(kind: Any) -> bool:
    """Whether its `__init__` does nothing but put each argument in a slot."""
    plain = (
        each.init
        and not (each.converter or each.validator)
        and isinstance(getattr(kind, each.name, None), MemberDescriptorType)
        for each in attrs.fields(kind)
    )
    declared = "__attrs_attrs__" in vars(kind)
    return declared and all(plain) and not any(hasattr(kind, hook) for hook in _HOOKS)
