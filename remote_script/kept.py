"""Readings of the Set that are kept for as long as they must still be true."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from ..core import Effect
from ..core.live.observations import Routing, Span, Track
from ..core.live.world import LiveWorld
from .watch import Watch

T = TypeVar("T")


def all_read(tracks: tuple[Track, ...]) -> bool:
    """Nothing says when a flag that raised can be read again, so those are not kept."""
    return not any(track.unread for track in tracks)


class ThisTick:
    """While a tick holds Live's main thread, only our writes edit the Set. One read serves all."""

    def __init__(self, watch: Watch):
        self._watch = watch
        self._read: dict[str, Any] = {}
        self._changes = (-1, -1)
        self._is_open = False

    def begin(self) -> None:
        self._is_open = True

    def end(self) -> None:
        self._is_open = False
        self._read.clear()

    @contextmanager
    def writing(self, effect: Effect) -> Iterator[None]:
        """The loop, the punch switches and the playhead belong to no track."""
        was_open, self._is_open = self._is_open, False
        try:
            yield
        finally:
            self._is_open = was_open
            if effect.name != "set_control":
                self._read.clear()

    def once(self, key: str, read: Callable[[], T], whole: Callable[[T], bool] = bool) -> T:
        if key in (kept := self._kept()):
            return kept[key]
        if whole(value := read()):
            kept[key] = value
        return value

    def track(self, name: str) -> Track | None:
        """The track of that ID or ref, if all have been read."""
        tracks = self._kept().get("tracks", ())
        return next((each for each in tracks if name in (each.ref, each.id)), None)

    def _kept(self) -> dict[str, Any]:
        if not self._is_open or self._watch.deaf:
            return {}
        if self._changes != (changes := (self._watch.changes, self._watch.timeline_changes)):
            self._changes = changes
            self._read.clear()
        return self._read


class KeptLayout:
    """Keeps the layout between ticks for as long as no listener has marked a change."""

    def __init__(self, fresh: LiveWorld, watch: Watch):
        self._fresh, self._watch = fresh, watch
        self._kept: dict[str, Any] = {}
        self._changes = -1
        self._spans: dict[tuple[object, ...], tuple[Span, ...]] = {}
        self._spans_changes = (-1, -1)

    def forget(self) -> None:
        self._kept.clear()
        self._spans.clear()

    def spans(self, track: str, start: float, end: float, most: int = -1) -> tuple[Span, ...]:
        changes, key = (
            (self._watch.changes, self._watch.timeline_changes),
            (track, start, end, most),
        )
        if self._watch.deaf or changes != self._spans_changes:
            self._spans_changes = changes
            self._spans.clear()
        if key not in self._spans:
            self._spans[key] = self._fresh.spans(*key)
        return self._spans[key]

    def tracks(self) -> tuple[Track, ...]:
        return self.keep("tracks", self._fresh.tracks, all_read)

    def scenes(self) -> tuple[str, ...]:
        return self.keep("scenes", self._fresh.scenes)

    def routing(self, track: str) -> Routing:
        return self.keep(track, lambda: self._fresh.routing(track))

    def keep(
        self, key: str, read: Callable[[], T], whole: Callable[[T], bool] = lambda _: True
    ) -> T:
        if self._watch.deaf or self._changes != self._watch.changes:
            self._changes = self._watch.changes
            self.forget()
        if key in self._kept:
            return self._kept[key]
        if whole(value := read()):
            self._kept[key] = value
        return value
