"""The transport, the Session's buttons, and what reaches the inputs."""

import math
from collections.abc import Iterable
from typing import Any

from ..model import LiveSet, NoteLike, as_note
from ..runtime import (
    session_record_button,
    timeline,
)
from . import lookup
from .actions import UNDOABLE, Actions, action
from .lookup import SlotLike, TrackLike


class PlaybackActions(Actions):
    @action
    def play(self) -> None:
        self._doc.playback.start()

    @action
    def stop(self) -> None:
        self._doc.playback.stop()

    @action
    def locate(self, beat: float) -> None:
        """Move the playhead and, while stopped, the start marker."""
        self._doc.playback.locate(lookup.number(beat, "beat"))

    @action
    def set(self, **properties: Any) -> None:
        """Set Song properties in the order given, free of the API's song-length limits."""
        doc, playback = self._doc, self._doc.playback
        for name, value in lookup.properties(LiveSet, properties, back_to_arranger="bool").items():
            if name in UNDOABLE:
                doc.ledger.undo_step_open = False
            if name == "is_playing":
                if value != doc.set.is_started:
                    (playback.start if value else playback.stop)()
            elif name == "is_counting_in":
                if value != doc.set.is_counting_in:
                    (playback.begin_count_in if value else playback.stop)()
            elif name == "record_mode":
                playback.set_record(value)
            elif name in ("session_record", "overdub"):
                session_record_button.switch(doc, value)
            elif name in timeline.SIGNATURE:
                timeline.set_signature(doc, name, value)
            elif name == "current_song_time":
                playback.jump(float(value))
            elif name == "back_to_arranger" and not value:
                doc.launcher.back_to_arrangement(doc.set.tracks)
            elif name == "loop_length":
                doc.assign(doc.set, name, max(value, 1.0))
            else:
                doc.assign(doc.set, name, value)

    @action
    def launch(self, track: TrackLike, slot: SlotLike) -> None:
        """Click a slot. Launch quantization applies while the playback runs."""
        self._doc.launcher.fire(lookup.slot(self._track(track), slot))

    @action
    def stop_clips(self, track: TrackLike | None = None, *, quantized: bool = True) -> None:
        self._doc.launcher.stop_all(quantized, self._one_or_all(track))

    @action
    def back_to_arrangement(self, track: TrackLike | None = None) -> None:
        self._doc.launcher.back_to_arrangement(self._one_or_all(track))

    @action
    def press_session_record(self, length: float | None = None) -> None:
        """Record on every armed track, for `length` beats or until it is pressed again."""
        beats = math.inf if length is None else lookup.number(length, "length")
        session_record_button.press(self._doc, beats)

    def play_notes(self, notes: Iterable[NoteLike]) -> None:
        """From now on, play these notes at their song beats whenever the playhead passes."""
        self._doc.studio.midi_input = [as_note(note) for note in notes]

    def set_input_level(self, level: float) -> None:
        """The peak of the tone at the audio input, from 0 (silence) to 1."""
        if not 0 <= lookup.number(level, "level") <= 1:
            raise ValueError(f"An input level runs from 0 to 1, not {level}")
        self._doc.studio.input_level = level
