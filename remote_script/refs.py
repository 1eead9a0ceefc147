"""Lasting names for Live's objects, whose wrappers, positions and pointers all change."""

from itertools import count
from typing import Any

from attrs import define

from ..core.live.native import is_deleted

_FIRST_SWEEP = 1024


@define
class _Known:
    native: Any
    ref: str
    position: int = 0


class Refs:
    """A ref is never reused: `prefix` differs from run to run."""

    def __init__(self, prefix: str):
        self._prefix = prefix
        self._numbers = count(1)
        self._by_pointer: dict[int, _Known] = {}
        self._by_ref: dict[str, _Known] = {}
        self._sweep_at = _FIRST_SWEEP

    def of(self, kind: str, native: Any) -> str:
        return self._known(kind, native).ref

    def native(self, kind: str, ref: str) -> Any:
        """The object, or None if it was deleted or is not of this kind and run."""
        known = self._by_ref.get(ref) if ref.startswith(kind) else None
        return None if known is None or is_deleted(known.native) else known.native

    def of_another_run(self, ref: str) -> bool:
        kind, _, rest = ref.partition("@")
        return kind in ("track", "clip") and "." in rest and not rest.startswith(self._prefix)

    def position(self, kind: str, native: Any, among: Any) -> int | None:
        """Where it is in a Live collection. Its last position is tried first."""
        known = self._known(kind, native)
        if known.position >= len(among) or among[known.position] != native:
            found = next((index for index, each in enumerate(among) if each == native), None)
            if found is None:
                return None
            known.position = found
        return known.position

    def seen_at(self, kind: str, native: Any, position: int) -> str:
        known = self._known(kind, native)
        known.position = position
        return known.ref

    def _known(self, kind: str, native: Any) -> _Known:
        pointer = native._live_ptr
        known = self._by_pointer.get(pointer)
        # A deleted object's pointer can be given to a new one.
        if known is None or known.native != native:
            if len(self._by_ref) >= self._sweep_at:
                self._sweep()
            known = _Known(native, f"{kind}@{self._prefix}.{next(self._numbers)}")
            self._by_pointer[pointer] = self._by_ref[known.ref] = known
        return known

    def _sweep(self) -> None:
        self._by_pointer = {p: k for p, k in self._by_pointer.items() if not is_deleted(k.native)}
        self._by_ref = {known.ref: known for known in self._by_pointer.values()}
        self._sweep_at = max(_FIRST_SWEEP, 4 * len(self._by_ref))
