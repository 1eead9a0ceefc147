"""`Live.Song.Song`."""

import math
from functools import partial
from typing import Any

from .. import model
from ..model import LiveSet
from ..runtime import automation, selection, session_record_button, timeline, track_edits
from ..runtime.document import Document
from .members import command, member, query
from .native import Enum, LiveObject, typed, wrap, wrap_all
from .scene import Scene
from .timeline import BeatTime, beat_time
from .view import View


def _check_within_song(doc: Document, beat: float, end: float, message: str) -> None:
    if beat < 0:
        raise RuntimeError(f"Invalid song position {beat}")
    if end > doc.playback.song_length():
        raise RuntimeError(message)


def _write_song_time(doc: Document, song: LiveSet, beat: float) -> None:
    _check_within_song(doc, beat, beat, "Cannot set the Songtime behind the Songlength")
    doc.defer("song time", partial(doc.playback.write_song_time, beat))


def _write_start_time(doc: Document, song: LiveSet, beat: float) -> None:
    _check_within_song(doc, beat, beat, "Cannot set the start time after the song length")
    doc.assign(song, "start_time", beat)


def _write_loop_start(doc: Document, song: LiveSet, beat: float) -> None:
    end = beat + song.loop_length
    _check_within_song(doc, beat, end, "Cannot set the Loopstart behind the Songlength")
    doc.assign(song, "loop_start", beat)
    doc.listeners.notify(song, "song_length")


def _write_loop_length(doc: Document, song: LiveSet, beats: float) -> None:
    beats = max(beats, 1.0)
    end = song.loop_start + beats
    _check_within_song(doc, beats, end, "Cannot set the Loop behind the song length")
    doc.assign(song, "loop_length", beats)
    doc.listeners.notify(song, "song_length")


def _write_denominator(doc: Document, song: LiveSet, value: int) -> None:
    if value not in (1, 2, 4, 8, 16):
        raise RuntimeError(f"Invalid signature denominator {value}")
    timeline.set_signature(doc, "signature_denominator", value)


def _write_numerator(doc: Document, song: LiveSet, value: int) -> None:
    timeline.set_signature(doc, "signature_numerator", value)


def _write_is_playing(doc: Document, song: LiveSet, on: bool) -> None:
    doc.defer("transport", doc.playback.start if on else doc.playback.stop)


def _write_record_mode(doc: Document, song: LiveSet, on: bool) -> None:
    doc.defer("record", partial(doc.playback.set_record, on))


def _write_session_record(doc: Document, song: LiveSet, on: bool) -> None:
    if on and not song.session_record:
        doc.assign(song, "session_record_status", 2)
    doc.defer("session record", partial(session_record_button.switch, doc, on))


def _write_back_to_arranger(doc: Document, song: LiveSet, overridden: bool) -> None:
    if not overridden:
        doc.defer("return", partial(doc.launcher.back_to_arrangement, song.tracks))


def _position(index: object, count: int) -> int:
    """Where to insert; -1 means the end."""
    position = count if index is None or index == -1 else typed(index, int)
    if not 0 <= position <= count:
        raise RuntimeError(f"Invalid index {position}")
    return position


def _existing(items: list[Any], index: object) -> Any:
    position = typed(index, int)
    if not 0 <= position < len(items):
        raise RuntimeError(f"Invalid index {position}")
    return items[position]


class Song(LiveObject[LiveSet]):
    __slots__ = ()

    View = View

    name = member(observable=False, since=(11, 3, 25))
    file_path = member(observable=False, since=(11, 3, 25))
    canonical_parent = member(read=lambda doc, song: None, observable=False)
    tracks = member(read=lambda doc, song: wrap_all("Track", doc, song.tracks))
    return_tracks = member(read=lambda doc, song: wrap_all("Track", doc, song.return_tracks))
    master_track = member(
        read=lambda doc, song: wrap("Track", doc, song.master_track), observable=False
    )
    scenes = member(read=lambda doc, song: wrap_all("Scene", doc, song.scene_list))
    view = member(read=lambda doc, song: wrap("View", doc, song), observable=False)
    cue_points = member(read=lambda doc, song: wrap_all("CuePoint", doc, song.cue_points))

    is_playing = member(bool, write=_write_is_playing)
    current_song_time = member(
        float, read=lambda doc, song: doc.playback.song_time(), write=_write_song_time
    )
    start_time = member(float, write=_write_start_time, since=(11, 2))
    song_length = member(float, read=lambda doc, song: doc.playback.song_length())
    loop = member(bool, deferred=True)
    loop_start = member(float, write=_write_loop_start, edit=True)
    loop_length = member(float, write=_write_loop_length, edit=True)
    tempo = member(float, within=(20, 999), edit=True)
    signature_numerator = member(int, write=_write_numerator, within=(1, 99), edit=True)
    signature_denominator = member(int, write=_write_denominator, edit=True)
    metronome = member(bool, writable=True)
    clip_trigger_quantization = member(Enum, within=(0, 13))
    back_to_arranger = member(bool, write=_write_back_to_arranger)

    record_mode = member(bool, write=_write_record_mode)
    punch_in = member(bool, deferred=True)
    punch_out = member(bool, deferred=True)
    arrangement_overdub = member(bool, writable=True)
    overdub = member(bool, write=_write_session_record)
    session_record = member(bool, write=_write_session_record)
    session_record_status = member(Enum)
    session_automation_record = member(bool, deferred=True)
    midi_recording_quantization = member(Enum, within=(0, 8))
    count_in_duration = member()
    is_counting_in = member()
    exclusive_arm = member()
    re_enable_automation_enabled = member(read=lambda doc, song: automation.is_any_overridden(doc))

    is_ableton_link_enabled = member(bool, writable=True, since=(11, 1))
    is_ableton_link_start_stop_sync_enabled = member(bool, writable=True, since=(11, 1))
    tempo_follower_enabled = member(bool, writable=True)

    @command()
    def start_playing(self) -> None:
        self._doc.defer("transport", self._doc.playback.start)

    @command()
    def continue_playing(self) -> None:
        self._doc.defer("transport", self._doc.playback.resume)

    @command()
    def stop_playing(self) -> None:
        self._doc.defer("transport", self._doc.playback.stop)

    @command()
    def stop_all_clips(self, quantized: bool = True, /) -> None:
        stop = partial(self._doc.launcher.stop_all, typed(quantized, bool), self._model.tracks)
        self._doc.defer("stop all", stop)

    @command()
    def trigger_session_record(self, record_length: float = math.inf, /) -> None:
        beats = record_length if record_length == math.inf else typed(record_length, float)
        self._doc.defer("session record", partial(session_record_button.press, self._doc, beats))

    @command()
    def re_enable_automation(self) -> None:
        automation.re_enable(self._doc)

    @query
    def get_current_beats_song_time(self) -> BeatTime:
        return beat_time(self._model, self._doc.playback.song_time())

    @query
    def get_beats_loop_start(self) -> BeatTime:
        return beat_time(self._model, self._model.loop_start)

    @query
    def get_beats_loop_length(self) -> BeatTime:
        return beat_time(self._model, self._model.loop_length, first=0)

    @command(edit=True)
    def set_or_delete_cue(self) -> None:
        doc, song = self._doc, self._model
        beat = doc.playback.snapped(song.current_song_time)
        if locator := song.locator_at(beat):
            timeline.delete_locator(doc, locator)
        else:
            timeline.add_locator(doc, beat, str(len(song.cue_points) + 1))

    @command()
    def begin_undo_step(self) -> None:
        self._doc.ledger.begin_undo_step()

    @command()
    def end_undo_step(self) -> None:
        self._doc.ledger.end_undo_step()

    @command(edit=True)
    def create_midi_track(self, index: int | None = None, /) -> Any:
        return self._create_track("midi", "MIDI", index, self._doc.switches.new_midi_tracks_armed)

    @command(edit=True)
    def create_audio_track(self, index: int | None = None, /) -> Any:
        return self._create_track("audio", "Audio", index, False)

    @command(edit=True)
    def delete_track(self, index: int, /) -> None:
        track_edits.delete_track(self._doc, _existing(self._model.tracks, index))

    @command(edit=True)
    def create_scene(self, index: int, /) -> Any:
        scene = track_edits.add_scene(self._doc, _position(index, self._model.scenes))
        return Scene(self._doc, scene)

    @command(edit=True)
    def delete_scene(self, index: int, /) -> None:
        track_edits.delete_scene(self._doc, _existing(self._model.scene_list, index))

    def _create_track(self, kind: model.Kind, label: str, index: int | None, armed: bool) -> Any:
        position = _position(index, len(self._model.tracks))
        track = self._model.add_track(f"{position + 1}-{label}", kind, armed=armed)
        track_edits.track_added(self._doc, track)
        track_edits.move_track(self._doc, track, position)
        selection.select_track(self._doc, track)
        return wrap("Track", self._doc, track)
