"""Live's own objects, for a feature's native reads and calls.

Only the functions in a feature's `native.py` use these, and they return plain values.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import Live


class Native(Protocol):
    """Tracks and clips go by ID or ref. One that is not there raises."""

    @property
    def song(self) -> Live.Song.Song: ...

    @property
    def kept(self) -> dict[str, Any]:
        """Objects that a feature holds from one call to a later one, under keys of its own."""
        ...

    def track(self, track: str) -> Live.Track.Track: ...

    def slot(self, track: str, slot: int | str) -> Live.ClipSlot.ClipSlot: ...

    def clip(self, ref: str) -> Live.Clip.Clip: ...

    def ref(self, kind: str, native: object) -> str:
        """The lasting name of a `track`, a `clip` or a `scene`."""
        ...

    def notes_just_read(self, clip: str) -> Live.Clip.MidiNoteVector | None:
        """All of a clip's notes, if they were read in this tick. Asking uses them up."""
        ...


def is_deleted(native: object) -> bool:
    return native == None  # noqa: E711 - a deleted Live object equals None without being it
