"""Session recording: new clips in empty slots, and overdubs of the MIDI clips that play."""

import math
from dataclasses import dataclass, field

from ..model import EPSILON, Clip, Note, Slot, Track
from .capture import AudioCapture, notes_played, write_notes
from .open_set import OpenSet

_SHORTEST = 1.0  # beats


@dataclass(slots=True)
class _Recording:
    clip: Clip
    asked: float  # its `record_length`
    audio: AudioCapture | None
    beats: float = 0.0
    notes: list[Note] = field(default_factory=list)


class SessionRecorder:
    def __init__(self, doc: OpenSet) -> None:
        self._doc = doc
        self.recordings: dict[Track, _Recording] = {}
        self._button_on = doc.set.session_record  # by itself, and not just lit by a recording

    def begin(self, slot: Slot, beats: float) -> Clip:
        doc, track = self._doc, slot.track
        clip = track.add_clip(slot.index, track.name, _SHORTEST, sample_length=-1)
        clip.is_recording = clip.is_growing = True
        audio = AudioCapture(doc, clip) if track.kind == "audio" else None
        clip.loop_start = clip.start_marker
        self._set_length(clip, _SHORTEST)
        self.recordings[track] = _Recording(clip, beats, audio)
        doc.listeners.notify(slot, "has_clip")
        if doc.switches.slot_recording_moves_detail_clip:
            doc.assign(doc.set, "detail_clip", clip)
        self._show()
        return clip

    def roll(self, here: float, there: float, playing: list[Track]) -> None:
        doc = self._doc
        for track, recording in tuple(self.recordings.items()):
            if not track.records_input:
                self.end(track)
                continue
            if recording.audio:
                recording.audio.extend(there - here)
            else:
                played = notes_played(doc, track, here, there)
                recording.notes += (note.copy(0, recording.beats - here) for note in played)
            recording.beats += there - here
            self._set_length(recording.clip, max(recording.beats, _SHORTEST))
        for track in playing:
            if (clip := track.playing_clip) and self.overdubs(clip):
                self._overdub(clip, here, there)

    @property
    def is_active(self) -> bool:
        return self._button_on or bool(self.recordings)

    def overdubs(self, clip: Clip) -> bool:
        spills = self._doc.switches.slot_recording_overdubs_others and bool(self.recordings)
        ready = clip.is_midi_clip and clip.is_playing and clip.track.records_input
        return ready and not clip.is_recording and (self._button_on or spills)

    def end(self, track: Track) -> None:
        recording = self.recordings.pop(track, None)
        if not recording:
            return
        doc, clip = self._doc, recording.clip
        is_whole = recording.beats >= recording.asked - 1e-6
        length = recording.asked if is_whole else self._early_length(recording)
        self._set_length(clip, length)
        clip.is_growing = False
        if recording.audio:
            recording.audio.finish()
        else:
            write_notes(doc, clip, recording.notes, min(length, recording.beats))
            self._button_on |= is_whole and doc.switches.fixed_length_ends_in_overdub
        doc.assign(clip, "is_recording", False)
        if clip.scene:
            doc.listeners.notify(track.slot_in(clip.scene), "playing_status")
        self._show()

    def set_button(self, on: bool) -> None:
        self._button_on = on
        self._show()

    def _early_length(self, recording: _Recording) -> float:
        rule, bar = self._doc.switches.early_end_length, self._doc.set.beats_per_bar
        beats = max(round(recording.beats, 9), _SHORTEST)
        if rule == "asked" and recording.asked < math.inf:
            return recording.asked
        return math.ceil(beats / bar - EPSILON) * bar if rule == "whole_bars" else beats

    def _overdub(self, clip: Clip, here: float, there: float) -> None:
        doc = self._doc
        notes = notes_played(doc, clip.track, here, there)
        for note in notes:
            note.start += clip.start_marker + doc.beats_played - clip.track.launched_at - here
            note.start = round(note.start, 9)
            if clip.looping and note.start >= clip.loop_end:
                note.start = clip.loop_start + (note.start - clip.loop_start) % clip.length
        if notes:
            write_notes(doc, clip, notes, clip.loop_end)

    def _set_length(self, clip: Clip, beats: float) -> None:
        for name in ("loop_end", "end_marker"):
            self._doc.assign(clip, name, clip.loop_start + beats)

    def _show(self) -> None:
        doc = self._doc
        lit = bool(self.recordings) and doc.switches.slot_recording_lights_session_record
        on = self._button_on or lit
        doc.assign(doc.set, "session_record", on)
        doc.assign(doc.set, "overdub", on)
        doc.assign(doc.set, "session_record_status", int(on))
