"""Noting changes as Live reports them, for as long as someone keeps asking."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from ...live.native import Listener, or_none, text
from ...live.world import LiveWorld
from .receipt import ChangeKind, ShowChange

MOST_KEPT = 4096
PATIENCE_SECONDS = 600.0


class _Named(NamedTuple):
    ref: str
    name: str


class _Session(NamedTuple):
    playing: _Named | None = None
    queued: _Named | None = None


class ShowListener(Listener):
    """Changes are numbered from 1, and `count` is the latest. One that is not kept is a gap."""

    def __init__(self, world: LiveWorld):
        self.count = 0
        self._live = world.native
        self._kept = deque[ShowChange](maxlen=MOST_KEPT)
        self._stop_listening: Callable[[], None] | None = None
        self._asked_at, self._run = 0.0, ""
        self._playing, self._tempo = False, 0.0
        self._tracks: dict[str, _Session] = {}

    def listen(self, run: str) -> None:
        """Begin, or carry on for a while longer."""
        live = self._live
        self._asked_at, self._run = live.now(), run
        if self._stop_listening is None:
            self._playing, self._tempo = live.song.is_playing, live.song.tempo
            self._tracks = {live.ref("track", t): self._session(t) for t in live.song.tracks}
            self._stop_listening = live.listen(live.song, {"tempo": self._tempo_changed})

    def cursor(self, number: int) -> str:
        return f"{self._run}:{number}"

    @property
    def forgotten(self) -> int:
        """The number of the last change that is no longer kept."""
        return self.count - len(self._kept)

    def after(self, number: int, most: int) -> tuple[ShowChange, ...]:
        first = number - self.forgotten
        return tuple(islice(self._kept, first, first + most))

    def tick(self) -> None:
        if self._stop_listening and self._live.now() - self._asked_at > PATIENCE_SECONDS:
            self._stop_listening()
            self._stop_listening = None
            self._note("missed")

    def transport_changed(self) -> None:
        if self._stop_listening:
            playing = or_none(self._live.song, "is_playing")
            if playing is None:
                self._note("missed")
            elif playing != self._playing:
                self._playing = playing
                self._note("play" if playing else "stop")

    def track_changed(self, track: str) -> None:
        if self._stop_listening and (native := self._live.find("track", track)) is not None:
            try:
                self._compare(track, native)
            except Exception:
                self._note("missed")

    def _compare(self, track: str, native: Any) -> None:
        was, now = self._tracks.get(track, _Session()), self._session(native)
        self._tracks[track] = now
        changes: list[tuple[ChangeKind, _Named | None, _Named | None]] = [
            ("clip_queued", now.queued, was.queued),
            ("clip_stopped", was.playing, now.playing),
            ("clip_started", now.playing, was.playing),
        ]
        for kind, clip, other in changes:
            if clip and clip.ref != (other and other.ref):
                names = {"track_name": text(native.name), "clip_name": clip.name}
                self._note(kind, track_id=track, clip_id=clip.ref, **names)

    def _session(self, track: Any) -> _Session:
        """By clip and not by slot, so that adding a scene is no launch."""
        if track.is_foldable:
            return _Session()
        playing, queued = (self._clip(track, f"{each}_slot_index") for each in ("playing", "fired"))
        return _Session(playing, queued)

    def _clip(self, track: Any, index_name: str) -> _Named | None:
        with suppress(IndexError):
            if (index := getattr(track, index_name)) >= 0 and track.clip_slots[index].has_clip:
                clip = track.clip_slots[index].clip
                return _Named(self._live.ref("clip", clip), text(clip.name))
        return None

    def _tempo_changed(self) -> None:
        if (tempo := or_none(self._live.song, "tempo")) is None:
            self._note("missed")
        elif tempo != self._tempo:
            self._tempo = tempo
            self._note("tempo")

    def _note(self, kind: ChangeKind, **where: str) -> None:
        self.count += 1
        beats, cursor = or_none(self._live.song, "current_song_time"), self.cursor(self.count)
        self._kept.append(
            ShowChange(kind=kind, beats=beats, tempo=self._tempo, cursor=cursor, **where)
        )
