"""How Live's objects and values behave, whatever they stand for.

A wrapper is a throwaway pair of an open Set and a model object.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from ..runtime.document import Document
from ..runtime.open_set import Model

M = TypeVar("M", bound=Model)


class ArgumentError(TypeError):
    """What Boost.Python raises for a wrong type, and so for a deleted object."""


class Enum(int):
    """Live's enums are int subclasses, which strict serializers refuse."""

    __slots__ = ()


class Vector:
    """A snapshot that is no list, and wraps its items afresh on every access."""

    __slots__ = ("_items", "_wrap")

    def __init__(self, items: Sequence[Any], wrap: Callable[[Any], Any] = lambda item: item):
        self._items = tuple(items)
        self._wrap = wrap

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return map(self._wrap, self._items)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return type(self)(self._items[index], self._wrap)
        return self._wrap(self._items[index])


class LiveObject(Generic[M]):
    __slots__ = ("_doc", "_model")
    __hash__: ClassVar[None] = None  # pyright: ignore[reportIncompatibleMethodOverride]
    by_name: ClassVar[dict[str, type[LiveObject[Any]]]] = {}

    def __init_subclass__(cls) -> None:
        LiveObject.by_name[cls.__name__] = cls

    def __init__(self, doc: Document, model: M) -> None:
        self._doc = doc
        self._model = model

    def __eq__(self, other: object) -> bool:
        if isinstance(other, LiveObject):
            return self._target() is other._target()
        return other is None and self._target() is None

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{type(self).__name__} object>"

    @property
    def _live_ptr(self) -> int:
        return self._doc.pointer(self._alive("_live_ptr"))

    def _target(self) -> M | None:
        return None if self._model.deleted or self._doc.closed else self._model

    def _alive(self, name: str) -> M:
        if self._model.deleted or self._doc.closed:
            raise ArgumentError(
                f"Python argument types in {name}(None) did not match C++ signature"
            )
        return self._model


def wrap(class_name: str, doc: Document, model: Model | None) -> Any:
    """Wrap by class name, since the wrappers' modules refer to each other in a ring."""
    return LiveObject.by_name[class_name](doc, model) if model else None


def wrap_all(class_name: str, doc: Document, models: Sequence[Model]) -> Vector:
    wrapper = LiveObject.by_name[class_name]
    return Vector(models, lambda model: wrapper(doc, model))


def unwrap(value: object, class_name: str) -> Any:
    if not isinstance(value, LiveObject) or type(value).__name__ != class_name:
        raise ArgumentError(f"Expected a {class_name}, not {type(value).__name__}")
    return value._alive(class_name)


def typed(value: Any, kind: type) -> Any:
    """Convert as Boost does: an int passes for a float or a bool, and nothing else converts."""
    if not isinstance(value, (kind, int) if kind in (float, bool) else kind):
        raise ArgumentError(f"Expected {kind.__name__}, not {type(value).__name__}")
    if kind is float and not math.isfinite(value):
        raise RuntimeError(f"Invalid value {value}")
    return kind(value) if kind in (float, bool, int) else value
