"""The writes that features share. An effect names one method, and makes one call.

A feature's own calls are in its folder.
"""

import math

from ..core.live.properties import same
from . import reading
from .finder import reaching_into
from .native import NativeSet
from .playback import Playback
from .settling import Settling

_SONG_CONTROLS = {
    "automation_arm": "session_automation_record",
    "start_marker": "start_time",
    "playhead": "current_song_time",
}


class Writer:
    def __init__(self, native: NativeSet, settling: Settling, playback: Playback):
        self._native, self._song = native, native.song
        self._settling, self._playback = settling, playback

    def set_control(self, control: str, value: float | bool) -> None:
        setattr(self._song, _SONG_CONTROLS.get(control, control), value)

    def set_record(self, on: bool) -> None:
        self._playback.record_sent(on)
        self._song.record_mode = on

    def end_session_record(self) -> None:
        self._song.session_record = False

    def start_playing(self) -> None:
        self._song.start_playing()

    def continue_playing(self) -> None:
        self._song.continue_playing()

    def stop_playing(self) -> None:
        self._playback.own_stop_due = True
        self._settling.stop_sent(returned=False)
        self._song.stop_playing()
        self._settling.stop_sent(returned=True)

    def set_input(self, track: str, part: str, port: str) -> None:
        native = self._native.track(track)
        choices = getattr(native, f"available_input_routing_{part}s")
        (choice,) = (each for each in choices if reading.port(each, self._native.refs).id == port)
        if part == "type":
            self._settling.rerouted(track)
        setattr(native, f"input_routing_{part}", choice)

    def copy_clip(self, clip: str, track: str, slot: int | None, beat: float | None) -> None:
        native, source = self._native.track(track), self._native.clip(clip)
        if beat is None:
            source.canonical_parent.duplicate_clip_to(self._native.slot(track, slot or 0))
        else:
            native.duplicate_clip_to_arrangement(source, beat)

    def name_clip(self, track: str, slot: int | None, beat: float | None, name: str) -> None:
        native = self._native.track(track)
        if beat is None:
            found = self._native.slot(track, slot or 0)
            copy = found.clip if found.has_clip else None
        else:
            ahead = (clip for _, clip in reaching_into(native, beat, math.inf, 1))
            copy = next((clip for clip in ahead if same(clip.start_time, beat)), None)
        if copy is None:
            raise LookupError("the copy is not there")
        copy.name = name

    def begin_undo_step(self) -> None:
        self._song.begin_undo_step()

    def end_undo_step(self) -> None:
        self._song.end_undo_step()
