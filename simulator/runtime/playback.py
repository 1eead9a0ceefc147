"""Play, stop, count-in and the moving playhead."""

from __future__ import annotations

from ..model import EPSILON
from . import automation, timeline
from .clock import SECOND
from .launcher import Launcher
from .open_set import OpenSet
from .quantization import beats_to_grid
from .recorder import Recorder
from .session_recorder import SessionRecorder

_COUNT_IN_BARS = (0, 1, 2, 4)
_REPEAT_SECONDS = 0.1


class Playback:
    def __init__(
        self,
        doc: OpenSet,
        launcher: Launcher,
        recorder: Recorder,
        session_recorder: SessionRecorder,
    ) -> None:
        self._session_recorder = session_recorder
        self._launcher = launcher
        self._recorder = recorder
        self._doc = doc
        self._set = doc.set
        self._stop_point = doc.set.current_song_time
        self._count_in_left = 0.0
        self._count_in_to = doc.set.current_song_time
        self._count_in_records = True  # the Arrangement, and not just a slot
        self._jumped_to = doc.set.current_song_time
        self._stale_time, self._stale_until = 0.0, 0

    def song_time(self) -> float:
        """The playhead as a script reads it."""
        live_set, beat = self._set, self._set.current_song_time
        if not live_set.is_started:
            return beat
        if self._doc.clock.ns < self._stale_until:
            return self._stale_time
        age = self._doc.switches.song_time_age_seconds * live_set.tempo / 60
        return max(beat - age, min(beat, self._jumped_to))

    def song_length(self) -> float:
        live_set, switches = self._set, self._doc.switches
        ends = [track.arrangement[-1].end for track in live_set.tracks if track.arrangement]
        ends.append(live_set.loop_end)
        if switches.playhead_holds_song_length:
            ends.append(live_set.current_song_time)
        last_locator = max((each.time for each in live_set.cue_points), default=0.0)
        if switches.locators_hold_song_length:
            ends.append(last_locator)
        length = max(ends) + switches.song_length_padding
        return max(length, last_locator, switches.song_length_floor)

    def start(self, records_slot: bool = False) -> None:
        live_set, switches = self._set, self._doc.switches
        if self._set.is_started and not switches.start_restarts_playback:
            return
        from_loop = live_set.loop and switches.loop_overrides_start_marker
        self._play_from(live_set.loop_start if from_loop else live_set.start_time, records_slot)

    def resume(self) -> None:
        if not self._set.is_started:
            self._play_from(self._stop_point)

    def stop(self) -> None:
        if self._set.is_started:
            self._halt()
        else:
            self._stop_point = 0.0
            self._assign("current_song_time", 0.0)
            self._assign("start_time", 0.0)
        if self._doc.switches.stop_clears_record:
            self._assign("record_mode", False)

    def _halt(self) -> None:
        self._set.link_wait = 0.0
        if self._set.is_counting_in:
            self._end_count_in()
        self._recorder.finish()
        self._launcher.transport_stopped()
        self._stop_point = self._set.current_song_time
        self._assign("is_playing", False)

    def set_record(self, on: bool) -> None:
        if self._set.is_counting_in:
            if on:
                self._count_in_records = True
                return
            self._end_count_in()
        self._assign("record_mode", on)
        if not on:
            self._recorder.finish()
        elif not self._set.is_started and self._doc.switches.record_starts_playback:
            if self._doc.switches.record_starts_at_playhead:
                self._play_from(self._set.current_song_time)
            else:
                self.start()

    def begin_count_in(self, records: bool = True) -> None:
        live_set, switches = self._set, self._doc.switches
        bars = _COUNT_IN_BARS[live_set.count_in_duration] or 1
        self._count_in_left = bars * live_set.beats_per_bar
        self._count_in_to = live_set.current_song_time
        self._assign("is_counting_in", True)
        self._assign("is_playing", switches.count_in_reads_playing)
        self._count_in_records = records
        self._assign("record_mode", records and switches.count_in_reads_recording)

    def jump(self, beat: float) -> None:
        self._recorder.finish()
        self._move_to(beat)

    def locate(self, beat: float) -> None:
        """Jump and, while stopped, move the start marker."""
        if not self._set.is_started:
            self._assign("start_time", beat)
        self.jump(beat)

    def _move_to(self, beat: float) -> None:
        self._count_in_to = self._jumped_to = beat
        self._assign("current_song_time", beat)
        timeline.follow_meter(self._doc)

    def snapped(self, beat: float) -> float:
        grid = self._doc.switches.song_time_grid
        return round(beat / grid) * grid

    def write_song_time(self, beat: float) -> None:
        switches = self._doc.switches
        if not self._set.is_started:
            beat = self.snapped(beat)
            if switches.song_time_moves_start_marker:
                self._assign("start_time", beat)
        self.jump(beat)

    def roll(self, seconds: float) -> None:
        live_set, doc = self._set, self._doc
        if not self._set.is_started or not doc.studio.has_audio_device:
            return
        beats = seconds * live_set.tempo / 60
        if self._set.link_wait:
            beats = self._wait_for_link(beats)
            if self._set.link_wait:
                return
        if live_set.is_counting_in:
            beats = self._count_in(beats)
        launcher = self._launcher
        while beats > 0:
            here = live_set.current_song_time
            step = max(0.0, min(beats, launcher.next_due - doc.beats_played))
            there = here + step
            if launcher.next_due <= doc.beats_played + step + EPSILON:
                there = round(there, 9)  # a launch falls on its grid line
            wraps = live_set.loop and here < live_set.loop_end <= there + EPSILON
            if wraps:
                there = live_set.loop_end
                step = there - here
            if live_set.record_mode and step > 0:
                self._recorder.roll(here, there)
            if self._session_recorder.is_active and step > 0:
                self._session_recorder.roll(here, there, list(launcher.playing))
            if doc.automated:
                automation.roll(doc, here, there)
            live_set.current_song_time = there
            doc.beats_played += step
            beats -= step
            if wraps:
                self._recorder.end_loop_pass()
                self._move_to(live_set.loop_start)
                launcher.loop_wrapped()
            elif live_set.meters:
                timeline.follow_meter(doc)
            if launcher.next_due <= doc.beats_played + EPSILON:
                launcher.run_due()
        doc.listeners.notify(live_set, "current_song_time")

    def _play_from(self, beat: float, records_slot: bool = False) -> None:
        live_set, switches = self._set, self._doc.switches
        if live_set.is_counting_in:
            records = self._count_in_records
        else:
            records = live_set.record_mode and not live_set.is_playing
        has_pre_roll = live_set.punch_in and beat < live_set.loop_start
        counts_in = (
            (
                records
                or live_set.is_counting_in
                or (records_slot and switches.slot_recording_counts_in)
            )
            and (switches.count_in_with_pre_roll or not has_pre_roll)
            and live_set.count_in_duration > 0
            and (switches.count_in_with_punch_in or not live_set.punch_in)
            and (switches.count_in_with_link or not live_set.is_ableton_link_enabled)
        )
        if not self._set.is_started:
            self._stale_time = live_set.current_song_time
            self._stale_until = self._doc.clock.ns + round(switches.song_time_lag_seconds * SECOND)
            if switches.link_start_waits and live_set.is_ableton_link_enabled:
                peers_beat = self._doc.clock.now * live_set.tempo / 60
                self._set.link_wait = beats_to_grid(live_set, 0, peers_beat)
        if switches.playing_notice_repeats:
            self._doc.after(_REPEAT_SECONDS, self._repeat_notice)
        self.jump(beat)
        if counts_in:
            self.begin_count_in(records)
        else:
            self._assign("is_playing", not self._set.link_wait or switches.link_wait_reads_playing)
        self._launcher.transport_started()

    def _wait_for_link(self, beats: float) -> float:
        """Spend beats on the wait, and return those left over."""
        waited = min(beats, self._set.link_wait)
        self._set.link_wait -= waited
        if not self._set.link_wait and not self._set.is_counting_in:
            self._assign("is_playing", True)
            self._launcher.transport_started()
        return beats - waited

    def _repeat_notice(self) -> None:
        if self._set.is_playing:
            self._doc.listeners.notify(self._set, "is_playing")

    def _count_in(self, beats: float) -> float:
        """Spend beats on the count-in, and return those left over."""
        self._count_in_left -= beats
        if self._count_in_left <= EPSILON:
            self._end_count_in()
        elif self._doc.switches.count_in_moves_song_time:
            self._assign("current_song_time", self._count_in_to - self._count_in_left)
        return -self._count_in_left

    def _end_count_in(self) -> None:
        self._assign("is_counting_in", False)
        self._assign("current_song_time", self._count_in_to)
        self._assign("is_playing", True)
        self._assign("record_mode", self._count_in_records)

    def _assign(self, name: str, value: object) -> None:
        self._doc.assign(self._set, name, value)
