"""Every write that Punchin can make to Live. An effect names one method, and makes one call."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from ..core import Effect
from ..core.live import notes
from ..core.live.properties import same
from . import reading
from .finder import Finder, reaching_into
from .playback import Playback
from .refs import Refs, is_deleted
from .settling import Settling

if TYPE_CHECKING:
    import Live

_SONG_CONTROLS = {
    "automation_arm": "session_automation_record",
    "start_marker": "start_time",
    "playhead": "current_song_time",
}
_TRACK_SETTINGS = {"monitoring": "current_monitoring_state"}
_CLIP_SETTINGS = {"launch_legato": "legato"}


class Writer:
    def __init__(
        self, song: Live.Song.Song, refs: Refs, find: Finder, settling: Settling, playback: Playback
    ):
        self.notes_just_read: tuple[str, Live.Clip.MidiNoteVector] | None = None
        self._song, self._refs, self._find, self._settling = song, refs, find, settling
        self._playback = playback
        # A release goes to the very object that was pressed, even if it has moved or gone.
        self._pressed: dict[str, Live.Clip.Clip] = {}

    def perform(self, effect: Effect) -> None:
        getattr(self, effect.name)(**effect.arguments)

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
        self._settling.stop_sent(returned=False)
        self._song.stop_playing()
        self._settling.stop_sent(returned=True)

    def create_track(self, type: str, index: int) -> None:
        create = self._song.create_midi_track if type == "midi" else self._song.create_audio_track
        create(index)

    def set_track(self, track: str, setting: str, value: object) -> None:
        setattr(self._find.track(track), _TRACK_SETTINGS.get(setting, setting), value)

    def set_input(self, track: str, part: str, port: str) -> None:
        native = self._find.track(track)
        choices = getattr(native, f"available_input_routing_{part}s")
        (choice,) = (each for each in choices if reading.port(each, self._refs).id == port)
        if part == "type":
            self._settling.rerouted(track)
        setattr(native, f"input_routing_{part}", choice)

    def return_track(self, track: str) -> None:
        self._find.track(track).back_to_arranger = False

    def stop_track(self, track: str, quantized: bool) -> None:
        self._find.track(track).stop_all_clips(quantized)

    def set_clip(self, clip: str, setting: str, value: object) -> None:
        setattr(self._clip(clip), _CLIP_SETTINGS.get(setting, setting), value)

    def fire_clip(self, clip: str) -> None:
        self._clip(clip).fire()

    def press_clip(self, clip: str) -> None:
        native = self._pressed[clip] = self._clip(clip)
        native.set_fire_button_state(True)

    def release_clip(self, clip: str) -> None:
        if (native := self._pressed.pop(clip, None)) is None:
            raise LookupError("the clip has been deleted")
        try:
            native.set_fire_button_state(False)
        except Exception:
            if not is_deleted(native):
                self._pressed[clip] = native
            raise

    def copy_clip(self, clip: str, track: str, slot: int | None, beat: float | None) -> None:
        native, source = self._find.track(track), self._clip(clip)
        if beat is None:
            source.canonical_parent.duplicate_clip_to(self._find.slot(native, slot or 0)[0])
        else:
            native.duplicate_clip_to_arrangement(source, beat)

    def name_clip(self, track: str, slot: int | None, beat: float | None, name: str) -> None:
        native = self._find.track(track)
        if beat is None:
            found = self._find.slot(native, slot or 0)[0]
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

    def move_notes(self, clip: str, moves: bytes) -> None:
        """Live takes only a vector that it made itself, and only the selected notes go in it."""
        native, starts = self._clip(clip), notes.unpack_moves(moves)
        read, self.notes_just_read = self.notes_just_read, None
        whole = read and read[0] == clip and len(read[1]) == len(starts)
        vector = read[1] if read and whole else native.get_notes_by_id(list(starts))
        for note in vector:
            note.start_time = starts[note.note_id]
        native.apply_note_modifications(vector)

    def _clip(self, ref: str) -> Live.Clip.Clip:
        if (native := self._refs.native("clip", ref)) is None:
            raise LookupError("the clip has been deleted")
        return native
