"""Whether a decoded body has its kind's type. The checks are compiled from the types, once."""

from collections.abc import Callable, Mapping
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from ..core.kernel.records import BODIES


def _test(kind: object, value: str) -> str:
    """Python source that is true if `value` is a `kind`, as MessagePack decodes one."""
    origin, parts = get_origin(kind), get_args(kind)
    if kind is object:
        return "True"
    if origin in (Union, UnionType):
        return f"({' or '.join(_test(part, value) for part in parts)})"
    if origin is Literal:
        return f"{value} in {parts!r}"
    if origin is tuple:
        items = (_test(part, f"{value}[{index}]") for index, part in enumerate(parts))
        return _all(f"type({value}) is list", f"len({value}) == {len(parts)}", *items)
    if origin in (list, dict):
        item, items = f"_{len(value)}", value if origin is list else f"{value}.values()"
        each = _test(parts[-1], item)
        every = each if each == "True" else f"all([{each} for {item} in {items}])"
        return _all(f"type({value}) is {origin.__name__}", every)
    if is_typeddict(kind):
        return _all(f"type({value}) is dict", *_fields(kind, value))
    return f"{value} is None" if kind is NoneType else f"type({value}) is {_name(kind)}"


def _fields(kind: object, value: str) -> list[str]:
    required: frozenset[str] = getattr(kind, "__required_keys__", frozenset())
    tests = {key: _test(each, f"{value}[{key!r}]") for key, each in get_type_hints(kind).items()}
    return [
        _all(f"{key!r} in {value}", test)
        if key in required
        else f"({key!r} not in {value} or {test})"
        for key, test in tests.items()
    ]


def _name(kind: object) -> str:
    if not isinstance(kind, type) or kind not in (bool, int, float, str):
        raise TypeError(f"A record cannot hold a {kind!r}.")
    return kind.__name__


def _all(*tests: str) -> str:
    return f"({' and '.join(test for test in tests if test != 'True')})"


# One expression for each kind, since a call for each field would cost more than the decoding.
IS_WELL_FORMED: Mapping[str, Callable[[object], bool]] = {
    kind: eval(f"lambda body: {_test(body, 'body')}") for kind, body in BODIES.items()
}
