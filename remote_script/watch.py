"""Live's listeners. They mark and count what changed, and read only what a stall would hide."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from .playback import Playback
from .refs import Refs
from .witness import PUNCH, Witness

if TYPE_CHECKING:
    import Live

_MAKES_A_TRACK_RECORD = ("arm", "implicit_arm", "playing_slot_index", "fired_slot_index")
_TRACK_STATE = (
    "is_frozen", "back_to_arranger", "input_routing_channel", "output_routing_channel",
    "current_monitoring_state",
)  # fmt: skip

Listener = tuple[object, str, Callable[[], None]]


class Watch:
    """`changes` rises with every change to tracks, scenes, arms, Session state or routing."""

    def __init__(
        self,
        song: Live.Song.Song,
        refs: Refs,
        playback: Playback,
        witness: Witness,
        rerouted: Callable[[str], None],
    ):
        self.changes = 0
        self.timeline_changes = 0
        self.deaf = False
        self._song, self._refs, self._rerouted = song, refs, rerouted
        self._witness = witness
        self._renumberings = 0
        self._tracks_changed = True
        self._edited_timelines: set[str] = set()
        self._timelines: dict[str, tuple[str, ...]] = {}
        self._on_tracks: dict[str, list[Listener]] = {}
        self._on_song = self._add(
            song,
            tracks=self._on_tracks_changed,
            scenes=self._on_renumbered,
            is_playing=playback.on_playing,
            record_mode=playback.on_record,
            tempo=playback.on_tempo,
            **dict.fromkeys(PUNCH, witness.on_punch),
        )
        self._on_song += self._add(
            song, **dict.fromkeys(("is_playing", "is_counting_in"), witness.on_transport)
        )
        self.follow_tracks()

    def follow_tracks(self) -> None:
        """Listen to tracks that are new, and forget those that have gone."""
        if not self._tracks_changed:
            return
        tracks = {self._refs.of("track", track): track for track in self._song.tracks}
        for ref in self._on_tracks.keys() - tracks.keys():
            _remove(self._on_tracks.pop(ref))
            self._timelines.pop(ref, None)
        for ref, track in tracks.items():
            if ref not in self._on_tracks:
                self._on_tracks[ref] = [] if track.is_foldable else self._listen_to(ref, track)
        self._tracks_changed = False
        self.changes += 1

    def version(self) -> int:
        """Rises when a positional ID changes meaning, but not while a clip merely grows."""
        for ref in tuple(self._edited_timelines):
            clips = None
            with suppress(Exception):
                natives = self._refs.native("track", ref).arrangement_clips
                clips = tuple([self._refs.of("clip", clip) for clip in natives])
            self._renumberings += clips is None or clips != self._timelines.get(ref)
            self._timelines[ref] = clips or ()
        self._edited_timelines.clear()
        return self._renumberings

    def close(self) -> None:
        for listeners in (self._on_song, *self._on_tracks.values()):
            _remove(listeners)
        self._on_tracks.clear()

    def _listen_to(self, ref: str, track: Live.Track.Track) -> list[Listener]:
        rerouted = partial(self._on_rerouted, ref)
        return self._add(
            track,
            **dict.fromkeys(_TRACK_STATE, self._on_change),
            **dict.fromkeys(_MAKES_A_TRACK_RECORD, partial(self._on_armed_or_launched, ref)),
            input_routing_type=rerouted,
            output_routing_type=rerouted,
            arrangement_clips=partial(self._on_timeline_edited, ref),
        )

    def _add(self, subject: object, **callbacks: Callable[[], None]) -> list[Listener]:
        added: list[Listener] = []
        for name, callback in callbacks.items():
            try:
                getattr(subject, f"add_{name}_listener")(callback)
                added.append((subject, name, callback))
            except Exception:
                # Silence would now pass for "unchanged", so nothing may be kept between ticks.
                self.deaf = True
        return added

    def _on_change(self) -> None:
        self.changes += 1

    def _on_armed_or_launched(self, ref: str) -> None:
        self.changes += 1
        self._witness.on_track(ref)

    def _on_renumbered(self) -> None:
        self.changes += 1
        self._renumberings += 1

    def _on_tracks_changed(self) -> None:
        self._tracks_changed = True
        self._on_renumbered()

    def _on_rerouted(self, ref: str) -> None:
        self.changes += 1
        self._rerouted(ref)

    def _on_timeline_edited(self, ref: str) -> None:
        self.timeline_changes += 1
        self._edited_timelines.add(ref)
        self._witness.on_track(ref)


def _remove(listeners: list[Listener]) -> None:
    for subject, name, callback in listeners:
        # A deleted object has taken its listeners with it.
        with suppress(Exception):
            getattr(subject, f"remove_{name}_listener")(callback)
