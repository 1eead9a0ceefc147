"""Turning a track's input into a clip's audio or notes, in the Session or the Arrangement."""

from collections.abc import Iterable

from ..model import (
    EPSILON,
    NOTHING,
    SAMPLE_RATE,
    Clip,
    Note,
    Track,
    WarpMarker,
    resolve_overlaps,
    with_hidden_marker,
)
from .audio import AudioFile
from .open_set import OpenSet
from .quantization import as_recorded


class AudioCapture:
    def __init__(self, doc: OpenSet, clip: Clip, file: AudioFile | None = None) -> None:
        """Record to a new file, or carry on in that of the previous loop pass."""
        self._doc, self._clip = doc, clip
        self._tempo = doc.set.tempo
        self.file = file or doc.studio.recordings.new_file()
        if not file:
            self.file.capture(doc.switches.pre_roll_frames / SAMPLE_RATE, self._level())
        clip.file_path = str(self.file.path)
        clip.warp_markers = [WarpMarker(0.0, 0.0)]
        self._beat = clip.start_marker = self.file.seconds * self._tempo / 60

    def extend(self, beats: float) -> None:
        if self._tempo != self._doc.set.tempo:
            self._clip.warp_markers.append(WarpMarker(self._beat, self.file.seconds))
            self._tempo = self._doc.set.tempo
        self.file.capture(beats * 60 / self._tempo, self._level())
        self._beat += beats

    def finish(self) -> None:
        doc, clip = self._doc, self._clip
        self.file.flush()
        doc.after(doc.switches.file_ready_seconds, self.file.finalize)
        clip.sample_length = self.file.frames
        clip.warp_markers = with_hidden_marker(clip.warp_markers, self._tempo)

    def _level(self) -> float:
        return self._doc.studio.input_level if _has_input(self._clip.track) else 0.0


def notes_played(doc: OpenSet, track: Track, start: float, end: float) -> list[Note]:
    """Copies of the notes that the track records between two song beats."""
    played = (as_recorded(doc.set, note) for note in doc.studio.midi_input if _has_input(track))
    return [note for note in played if start - EPSILON <= note.start < end - EPSILON]


def write_notes(doc: OpenSet, clip: Clip, notes: Iterable[Note], end: float) -> None:
    """Add recorded notes, timed in the clip's beats, and cut them off at `end`."""
    for note in clip.add_notes(note for note in notes if note.start < end):
        note.duration = min(note.duration, end - note.start)
    if doc.switches.same_pitch_overlaps == "resolved":
        clip.notes = resolve_overlaps(clip.notes)
    doc.listeners.notify(clip, "notes")


def _has_input(track: Track) -> bool:
    return track.input_routing_type.category != NOTHING
