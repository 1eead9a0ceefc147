"""The open Set's own objects, as features' native reads and calls get them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .finder import Finder
from .refs import Refs

if TYPE_CHECKING:
    import Live


class NativeSet:
    def __init__(self, song: Live.Song.Song, refs: Refs, find: Finder):
        self.song, self.refs, self._find = song, refs, find
        self.kept: dict[str, Any] = {}
        self.last_notes: dict[str, Live.Clip.MidiNoteVector] = {}

    def track(self, track: str) -> Live.Track.Track:
        return self._find.track(track)

    def slot(self, track: str, slot: int | str) -> Live.ClipSlot.ClipSlot:
        return self._find.slot(self.track(track), slot)[0]

    def clip(self, ref: str) -> Live.Clip.Clip:
        if (native := self.refs.native("clip", ref)) is None:
            raise LookupError("the clip has been deleted")
        return native

    def ref(self, kind: str, native: object) -> str:
        return self.refs.of(kind, native)

    def notes_just_read(self, clip: str) -> Live.Clip.MidiNoteVector | None:
        return self.last_notes.pop(clip, None)
