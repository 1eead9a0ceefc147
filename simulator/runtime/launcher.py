"""The Session: quantized launches and stops, launch modes, and Arrangement overrides."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..model import EPSILON, GATE, REPEAT, TOGGLE, Clip, Scene, Slot, Track
from .clip_edits import timeline_length
from .open_set import OpenSet
from .quantization import UNQUANTIZED, beats_to_grid
from .session_recorder import SessionRecorder

_NOTHING_FIRED, _STOP_FIRED = -1, -2
_STAGGER_SECONDS = 0.005


class _Event(NamedTuple):
    due: float
    action: Callable[[], object]
    scene: Scene | None = None  # the slot that it launches


class Launcher:
    def __init__(
        self, doc: OpenSet, recorder: SessionRecorder, start_playback: Callable[[bool], object]
    ) -> None:
        """`start_playback` is told whether a recording is what starts it."""
        self._recorder = recorder
        self._unquantized = 0  # launches of this batch with no grid
        self._start_playback = start_playback
        self._starting = False  # a launch of this batch has just started playback
        self._doc = doc
        self._set = doc.set
        self.next_due = math.inf
        self._fired: dict[Track, _Event] = {}
        self._endings: dict[Track, _Event] = {}
        self.playing: dict[Track, None] = {}  # every track with a playing clip
        self._pressed: dict[Clip, None] = {}

    def adopt_saved_state(self) -> None:
        for track in self._set.tracks:
            track.fired_slot_index, track.playing_clip = _NOTHING_FIRED, None
            for clip in filter(None, track.slots):
                clip.is_pressed = clip.is_recording = clip.is_growing = False
            if track.holds_clips and track.back_to_arranger:
                index = track.playing_slot_index
                self._play(track, track.slots[index] if index >= 0 else None)
                self._show(track)

    def fire(
        self, slot: Slot, quantization: int | None = None, record_beats: float = math.inf
    ) -> None:
        if slot.deleted:
            return
        track, clip = slot.track, slot.clip
        if track.kind == "group":
            for member in _members(track):
                self.fire(member.slot_in(slot.scene), quantization, record_beats)
            return
        if quantization is None:
            quantization = clip.launch_quantization if clip else 0
        records = not clip and track.records_input
        toggles_off = clip and clip.launch_mode == TOGGLE and clip.is_playing
        if toggles_off or not (clip or records):
            self.stop(track, quantization)
            return
        if not self._set.is_started:
            self._starting = True
            self._start_playback(records)
        wait = 0.0 if self._starting else self._wait_to_launch(quantization)
        self._queue(track, wait, lambda: self._launch(slot, record_beats), slot.scene, slot.index)

    def end_batch(self) -> None:
        """Launches of one tick, or one click, start together. Later ones wait for their grid."""
        self._starting, self._unquantized = False, 0

    def at_next_line(self, subject: Track, action: Callable[[], object]) -> None:
        """Act on the global grid, in place of whatever was to end the track's clip."""
        if wait := self.wait(0):
            self._endings[subject] = self._event(wait, action)
        else:
            action()

    def press(self, slot: Slot, quantization: int | None = None) -> None:
        if not slot.deleted and slot.clip:
            slot.clip.is_pressed = True
            self._pressed[slot.clip] = None
        self.fire(slot, quantization)

    def release(self, clip: Clip) -> None:
        if clip not in self._pressed:
            return
        del self._pressed[clip]
        clip.is_pressed = False
        track, switches = clip.track, self._doc.switches
        waiting, playing = self.is_waiting(clip), track.playing_clip is clip
        if clip.launch_mode == GATE:
            if waiting and switches.early_gate_release == "plays_once":
                self._stop_after_launch(clip)
            elif waiting and switches.early_gate_release == "plays_on":
                return
            elif playing and (waiting or track not in self._fired):
                quantized = switches.gate_stop_quantized
                self.stop(track, clip.launch_quantization if quantized else UNQUANTIZED)
            elif waiting:
                self._cancel(track)
        elif clip.launch_mode == REPEAT:
            if waiting and (playing or switches.repeat_stops_on_release):
                self._cancel(track)
            if playing and switches.repeat_stops_on_release and track not in self._fired:
                self.stop(track, clip.launch_quantization)

    def release_all(self) -> None:
        for clip in tuple(self._pressed):
            self.release(clip)

    def is_waiting(self, clip: Clip) -> bool:
        event = self._fired.get(clip.track)
        return bool(event and clip.scene and event.scene is clip.scene)

    def stop(self, track: Track, quantization: int = 0) -> None:
        for member in _members(track):
            self._queue(member, self.wait(quantization), lambda t=member: self._silence(t))

    def stop_all(self, quantized: bool, tracks: Iterable[Track]) -> None:
        for track in tracks:
            self.stop(track, 0 if quantized else UNQUANTIZED)

    def back_to_arrangement(self, tracks: Iterable[Track]) -> None:
        switches = self._doc.switches
        for member in {member: None for track in tracks for member in _members(track)}:
            if switches.return_cancels_launch and member in self._fired:
                self._cancel(member)
            if member.back_to_arranger:
                self._play(member, None)
                if switches.slot_index_after_return is not None:
                    self._doc.assign(member, "playing_slot_index", switches.slot_index_after_return)
                self.override(member, False)

    def override(self, track: Track, overridden: bool) -> None:
        before = self._set.back_to_arranger
        self._doc.assign(track, "back_to_arranger", overridden)
        self._show(track)
        if self._set.back_to_arranger != before:
            self._doc.listeners.notify(self._set, "back_to_arranger")

    def forget_clip(self, clip: Clip) -> None:
        """The clip is leaving its slot, which stops it at once."""
        self._pressed.pop(clip, None)
        clip.is_pressed = False
        if self.is_waiting(clip):
            self._cancel(clip.track)
        if clip.track.playing_clip is clip:
            self._silence(clip.track)

    def forget_track(self, track: Track) -> None:
        self._cancel(track)
        self.back_to_arrangement([track])

    def scenes_changed(self) -> None:
        for track, event in tuple(self._fired.items()):
            if event.scene and event.scene.deleted:
                self._cancel(track)
            elif event.scene and track.fired_slot_index >= 0:
                self._doc.assign(track, "fired_slot_index", event.scene.index)
        for track in self.playing:
            if track.playing_clip and track.playing_clip.scene:
                self._doc.assign(track, "playing_slot_index", track.playing_clip.scene.index)
        self.refresh_groups(self._set.tracks)

    def refresh_groups(self, tracks: Iterable[Track]) -> None:
        """Derive each Group's indicators from the tracks inside it."""
        for group in tracks:
            if group.kind != "group":
                continue
            members = _members(group)
            self._doc.assign(group, "back_to_arranger", any(t.back_to_arranger for t in members))
            if self._doc.switches.groups_mirror_slot_indices:
                for name in ("playing_slot_index", "fired_slot_index"):
                    shown = {getattr(member, name) for member in members} - {-1}
                    self._doc.assign(group, name, max(shown, default=-1))

    def transport_started(self) -> None:
        for track in self.playing:
            self._notify_status(track.playing_clip)

    def loop_wrapped(self) -> None:
        if self._doc.switches.loop_wrap_launches:
            now = self.next_due = self._doc.beats_played
            self._fired = {track: event._replace(due=now) for track, event in self._fired.items()}

    def transport_stopped(self) -> None:
        self._endings.pop(self._set.master_track, None)
        for track in tuple(self._fired):
            self._cancel(track)
        for track in self.playing:
            self._recorder.end(track)
            self._notify_status(track.playing_clip)

    def run_due(self) -> None:
        now = self._doc.beats_played + EPSILON
        for events in (self._fired, self._endings):
            for track, event in tuple(events.items()):
                if event.due <= now and events.get(track) is event:
                    if events is self._fired:
                        self._cancel(track)
                    else:
                        del events[track]
                    event.action()
        waiting = (*self._fired.values(), *self._endings.values())
        self.next_due = min((event.due for event in waiting), default=math.inf)

    def wait(self, quantization: int, ahead: float = 0.0) -> float:
        """Beats until the next grid line; none while the transport rests."""
        if not self._set.is_started:
            return 0.0
        beat = self._set.current_song_time + ahead
        if self._doc.switches.launch_grid_origin == "meter_change":
            beat -= self._set.meter_at(beat).beat
        return beats_to_grid(self._set, quantization, beat)

    def _wait_to_launch(self, quantization: int) -> float:
        live_set, switches = self._set, self._doc.switches
        lead = switches.launch_lead_seconds * live_set.tempo / 60
        if self.wait(quantization):
            return lead + self.wait(quantization, lead)
        ahead, self._unquantized = self._unquantized, self._unquantized + 1
        seconds = 0.0 if switches.unquantized_fires_together else ahead * _STAGGER_SECONDS
        return seconds * live_set.tempo / 60

    def _queue(
        self,
        track: Track,
        wait: float,
        action: Callable[[], object],
        scene: Scene | None = None,
        shown: int = _STOP_FIRED,
    ) -> None:
        self._cancel(track)
        if not wait:
            action()
            return
        self._fired[track] = self._event(wait, action, scene)
        self._show_fired(track, shown, scene)

    def _event(
        self, wait: float, action: Callable[[], object], scene: Scene | None = None
    ) -> _Event:
        due = self._doc.beats_played + wait
        self.next_due = min(self.next_due, due)
        return _Event(due, action, scene)

    def _cancel(self, track: Track) -> None:
        if event := self._fired.pop(track, None):
            self._show_fired(track, _NOTHING_FIRED, event.scene)

    def _stop_after_launch(self, clip: Clip) -> None:
        launch = self._fired[clip.track]

        def launch_and_stop() -> None:
            launch.action()
            self.stop(clip.track, clip.launch_quantization)

        self._fired[clip.track] = launch._replace(action=launch_and_stop)

    def _launch(self, slot: Slot, record_beats: float = math.inf) -> None:
        track, doc = slot.track, self._doc
        clip = slot.clip
        if clip is None and not track.records_input:  # it was disarmed while it waited
            self._silence(track)
            return
        self._recorder.end(track)
        clip = clip or self._recorder.begin(slot, record_beats)
        self._play(track, clip)
        clip.start = self._set.current_song_time
        doc.listeners.notify(clip, "start_time")
        doc.assign(track, "playing_slot_index", slot.index)
        self.override(track, True)
        if clip.is_recording:
            self._endings[track] = self._event(record_beats, lambda: self._recorder.end(track))
        elif not clip.looping:
            beats = timeline_length(doc, clip)
            self._endings[track] = self._event(beats, lambda: self._silence(track))
        wait = self.wait(clip.launch_quantization)
        if clip.launch_mode == REPEAT and clip.is_pressed and wait:
            shown = slot.index if doc.switches.repeat_reads_fired else _NOTHING_FIRED
            self._queue(track, wait, lambda: self._launch(slot), slot.scene, shown)

    def _silence(self, track: Track) -> None:
        """A stopped track stays overridden: its Arrangement does not come back by itself."""
        if track.back_to_arranger or track.arrangement:
            self._play(track, None)
            self._doc.assign(track, "playing_slot_index", self._doc.switches.slot_index_after_stop)
            self.override(track, True)

    def _play(self, track: Track, clip: Clip | None) -> None:
        if not (clip and clip.is_recording):
            self._recorder.end(track)
        self._endings.pop(track, None)
        self.playing.pop(track, None)
        if track.playing_clip is not clip:
            self._notify_status(track.playing_clip)
            self._notify_status(clip)
        self._doc.assign(track, "playing_clip", clip)
        if clip:
            self.playing[track] = None
            track.launched_at = self._doc.beats_played

    def _show_fired(self, track: Track, index: int, scene: Scene | None) -> None:
        self._doc.assign(track, "fired_slot_index", index)
        self._show(track)
        if scene and not scene.deleted:
            self._doc.listeners.notify(track.slot_in(scene), "is_triggered")
            self._notify_status(track.slots[scene.index])

    def _show(self, track: Track) -> None:
        self.refresh_groups(track.ancestors())

    def _notify_status(self, clip: Clip | None) -> None:
        if clip and clip.scene:
            self._doc.listeners.notify(clip, "playing_status")
            self._doc.listeners.notify(clip.track.slot_in(clip.scene), "playing_status")


def _members(track: Track) -> list[Track]:
    """The tracks that a launch, stop or return on this one reaches."""
    return [each for each in (track, *track.descendants()) if each.holds_clips and not each.deleted]
