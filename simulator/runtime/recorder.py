"""Arrangement recording: every armed track, and whatever the Session plays on any track."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from ..model import (
    EPSILON,
    Clip,
    Note,
    Track,
)
from . import clip_edits, take_lanes
from .audio import AudioFile
from .capture import AudioCapture, notes_played, write_notes
from .open_set import OpenSet

_LATE_SECONDS = 0.05


@dataclass(eq=False, slots=True)
class _Take:
    clip: Clip
    source: Clip | None  # the Session clip being played in; None for the track's input
    until: float = 0.0  # how far the playhead has taken it
    placed: bool = False
    reached: tuple[Track, float] | None = None  # to notice the user moving or cutting the clip
    audio: AudioCapture | None = None
    overdubbed: list[Note] = field(default_factory=list)

    @property
    def disturbed(self) -> bool:
        clip = self.clip
        return clip.deleted or self.reached not in (None, (clip.track, clip.end))


class Recorder:
    def __init__(self, doc: OpenSet) -> None:
        self._doc = doc
        self._takes: dict[Track, _Take] = {}
        self._trailing: list[_Take] = []  # over at the playhead, with material yet to arrive
        self._loop_files: dict[Track, AudioFile] = {}  # the passes of one loop share a file

    def roll(self, here: float, there: float) -> None:
        """Record the part of this stretch that lies between the punch points."""
        doc, live_set = self._doc, self._doc.set
        punch_out = live_set.loop_end if live_set.punch_out else math.inf
        punches_in = live_set.punch_in and here <= live_set.loop_start + EPSILON
        start = live_set.loop_start if punches_in else here
        punches_out = here < punch_out <= there + EPSILON
        end = punch_out if punches_out else min(there, punch_out)
        if end - start > EPSILON:
            if start > here + EPSILON:
                self._end_takes()
            for track, take in tuple(self._takes.items()):
                if take.disturbed:
                    self._finish(self._takes.pop(track))
                    self._doc.tracks_changed = True
            if self._doc.tracks_changed:
                self._choose_tracks(start, start - here)
            for take in self._takes.values():
                take.until = end
        elif start > end:
            self._end_takes()
        if punches_out:
            self._end_takes()
        self._write_up_to(there - doc.switches.recording_lag_seconds * live_set.tempo / 60)
        if punches_out and doc.switches.punch_out_clears_record:
            self._end_takes()
            self._write_up_to(math.inf)
            doc.assign(live_set, "record_mode", False)

    def end_loop_pass(self) -> None:
        """Live itself ends the pass, so it waits for the trailing material."""
        self._end_takes()
        self._write_up_to(math.inf)

    def finish(self) -> None:
        """The recording is cut off, and trailing material is lost."""
        self._loop_files.clear()
        self._end_takes()
        while self._trailing:
            self._finish(self._trailing.pop(0))

    def _end_takes(self) -> None:
        self._doc.tracks_changed = True
        self._trailing += self._takes.values()
        self._takes.clear()

    def _write_up_to(self, beat: float) -> None:
        for take in tuple(self._trailing):
            if not take.disturbed:
                self._extend(take, beat)
            if take.disturbed or take.until <= beat + EPSILON:
                self._trailing.remove(take)
                self._finish(take)
        for take in self._takes.values():
            self._extend(take, beat)

    def _choose_tracks(self, start: float, beats_ahead: float) -> None:
        sources = {
            track: track.playing_clip
            for track in self._doc.set.tracks
            if track.holds_clips and (track.playing_clip or track.records_input)
        }
        for track, take in tuple(self._takes.items()):
            if track not in sources or sources[track] is not take.source:
                self._trailing.append(self._takes.pop(track))
        for track, source in sources.items():
            if track not in self._takes:
                self._takes[track] = (
                    self._play_in(source, start, beats_ahead)
                    if source
                    else self._record_input(track, start)
                )
                self._takes[track].clip.recorded_at = self._doc.clock.now
        self._doc.tracks_changed = False

    def _play_in(self, source: Clip, start: float, beats_ahead: float) -> _Take:
        launch = start - beats_ahead - (self._doc.beats_played - source.track.launched_at)
        clip = clip_edits.copy_of(self._doc, source, scene=None, start=launch)
        clip_edits.trim(self._doc, clip, start, start)
        return _Take(clip, source)

    def _record_input(self, track: Track, start: float) -> _Take:
        doc = self._doc
        take = _Take(Clip(track, track.name, start=start, end=start, looping=False), None)
        if track.kind == "audio":
            take.audio = AudioCapture(doc, take.clip, self._loop_files.get(track))
            if doc.set.loop:
                self._loop_files[track] = take.audio.file
        elif doc.set.arrangement_overdub:
            covered = track.overlapping(start, math.inf)
            take.overdubbed = [
                note for clip in covered for note in clip_edits.notes_on_timeline(clip)
            ]
        return take

    def _extend(self, take: _Take, arrived: float) -> None:
        doc, clip = self._doc, take.clip
        start, end = clip.end, take.until if take.until <= arrived + EPSILON else arrived
        if end - start <= EPSILON or clip.track.deleted:
            return
        if take.audio:
            take.audio.extend(end - start)
        if take.placed:
            clip_edits.clear_span(doc, clip.track, start, end)
        clip_edits.trim(doc, clip, clip.start, end)
        take.reached = clip.track, clip.end
        if not take.placed and doc.switches.recorded_clip in ("grows", "replaced"):
            seconds = (take.until - clip.start) * 60 / doc.set.tempo
            if seconds >= doc.switches.growing_clip_listed_after_seconds:
                clip_edits.put_in_arrangement(doc, clip)
                take.placed = clip.is_growing = True

    def _finish(self, take: _Take) -> None:
        doc, clip = self._doc, take.clip
        if take.reached is None:
            return
        if clip.is_growing and doc.switches.growing_clip_end == "far":
            doc.listeners.notify(clip, "end_time")
        clip.is_growing = False
        if take.audio:
            take.audio.finish()
        elif not take.source:
            self._write_notes(take)
        if not take.source:
            take_lanes.keep_pass(doc, clip)

        def place(finished: Clip) -> None:
            if not (finished.track.deleted or clip.deleted):
                clip_edits.put_in_arrangement(doc, finished)

        if doc.switches.recorded_clip == "replaced":
            place(clip.copy())
        elif doc.switches.recorded_clip == "late":
            doc.after(_LATE_SECONDS, lambda: place(clip))
        elif not take.placed:
            place(clip)

    def _write_notes(self, take: _Take) -> None:
        doc, clip = self._doc, take.clip
        kept = [note for note in take.overdubbed if clip.start <= note.start < clip.end]
        heard = kept + notes_played(doc, clip.track, clip.start, clip.end)
        write_notes(doc, clip, (note.copy(0, -clip.start) for note in heard), clip.end - clip.start)
