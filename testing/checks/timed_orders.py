"""What a take and a hold may write, and what they owe as time passes."""

from collections.abc import Iterator
from typing import Any

from ...simulator import Call
from ...simulator.model import GATE, REPEAT
from .auditor import Message
from .errors import Invariant
from .orders import BRACE, Findings, Order, Write, brace_is_at, on_track
from .truth import BUTTON, RECORD, STOP, covered, is_armed, occupied


class _Timed(Order):
    # A script does not run on every tick.
    grace_ticks = 3
    late_ticks = 0

    def most(self, call: Call) -> int:
        """Only a cancel or an unload may retry an ending."""
        ends = call.name == STOP or (call.name in (RECORD, BUTTON) and call.args == (False,))
        return 1 + (self.since("cancels") if ends else 0)

    def overdue(self, owes: object) -> bool:
        self.late_ticks = self.late_ticks + 1 if owes else 0
        return self.late_ticks > self.grace_ticks


class Take(_Timed):
    # A stop may have to wait for a start to land.
    grace_ticks = 12

    def bind(self) -> None:
        self.start, self.end = self.arguments["startBeats"], self.arguments["endBeats"]
        self._surroundings = self._look_around()
        self._rolled = self._halted = self._restarted = False

    def _look_around(self) -> dict[str, Any]:
        tracks, target = [t for t in self.set.tracks if t.holds_clips], self.track
        return {
            "the tracks or scenes": (
                [(t, t.group) for t in self.set.tracks],
                [*self.set.scene_list],
            ),
            "the arms": [is_armed(track) for track in tracks],
            "the Session": [(t.back_to_arranger, t.fired_slot_index) for t in tracks],
            "the routing": (target.input_routing_type, target.current_monitoring_state),
        }

    def _punches(self) -> bool:
        song = self.set
        return song.punch_in and song.punch_out and not song.loop and brace_is_at(self)

    def writes(self) -> Iterator[Write]:
        yield from ((name, self.set) for name in (*BRACE, RECORD, STOP, "Song.start_playing"))
        yield "Song.current_song_time", self.set
        yield from (("Song.punch_in", self.set, True), ("Song.punch_out", self.set, True))
        yield "Song.start_time", self.set, self.start
        for name in ("loop", "arrangement_overdub", "session_automation_record"):
            yield f"Song.{name}", self.set, False

    def obstacles(self, call: Call) -> Findings:
        if self.made(RECORD, True) or (call.name, call.args) == (RECORD, (False,)):
            return {}
        song, target = self.set, self.track
        tracks = [track for track in song.tracks if track.holds_clips]
        found: Findings = {
            **super().obstacles(call),
            **on_track(target),
            "Live is playing": self.truth.started,
            "the track is not the only armed one": list(filter(is_armed, tracks)) != [target],
            "the Session overrides a track": any(t.back_to_arranger for t in tracks),
        }
        if call.name == RECORD or not self.case.writes:
            found["the range holds a clip"] = occupied(target, self.start, self.end)
        if call.name == RECORD:
            found["the punch range is not set"] = not self._punches()
            found["overdub is on"] = song.arrangement_overdub or song.session_automation_record
        return found

    def _withdraws(self, call: Call) -> bool:
        """A record request is its to take back until Live has been recording for a moment."""
        asked = self.made(RECORD, True)
        if not asked or (call.name, call.args) != (RECORD, (False,)):
            return False
        last = (self.made("Song.start_playing") or asked)[0]
        return not (self._rolled and self.truth.started) or call.time - last.time < 0.2

    def disowned(self, call: Call) -> Findings:
        if not self.case.writes or self._withdraws(call):
            return {}
        now, asked = self._look_around(), self.made(RECORD, True)
        # What it cannot read must not keep it from ending its own recording.
        ends = call.name == STOP or (call.name, call.args) == (RECORD, (False,))
        compared = {} if ends and self.since("blind_ticks") else self._surroundings
        return {
            **{f"{part} changed": now[part] != was for part, was in compared.items()},
            "the punch controls changed": asked and not self._punches(),
            "the user started playback again": self._restarted and self.truth.started,
        }

    def follow_transport(self, *, by_user: bool) -> None:
        truth = self.truth
        self._restarted |= by_user and self._halted and truth.started
        self._halted |= self._rolled and not truth.started
        self._rolled |= truth.started and truth.records_arrangement

    def watch(self) -> Iterator[tuple[Invariant, str]]:
        song = self.set
        past = song.is_playing and song.record_mode and song.current_song_time >= self.end
        ours = self.made(RECORD, True) and not self.since("blind_ticks") and not song.is_counting_in
        # A broken disk hides the receipt that says that the user has taken over.
        unsure = self.since("user_acts") and self.since("disk_faults")
        tried = self.made(STOP) or self.made(RECORD, False)
        if self.overdue(past and ours and not (unsure or tried)):
            yield "released", "is past its end and has not tried to stop"

    def achieved(self) -> bool:
        return covered(self.track, self.start, self.end)

    def claims(self, receipt: Message) -> Iterator[tuple[str, object]]:
        truth, status = self.truth, receipt["status"]
        yield "rangeCovered", self.achieved()
        yield "recordingVerified", self._rolled or truth.records_arrangement
        yield "performanceVerified", False
        ended = status in ("stopped", "cancelled", "interrupted", "start_failed")
        if ended and not (self.since("user_starts") or self.since("unloads")):
            records = truth.records_arrangement or truth.in_flight(RECORD, True)
            plays = truth.in_flight("Song.start_playing") or (self._rolled and truth.started)
            yield "status", not (records or plays)


class Hold(_Timed):
    def bind(self) -> None:
        self.seconds = self.arguments["durationSeconds"]
        self._mode, self._played = self.clip.launch_mode, False

    @property
    def down(self) -> bool:
        """It tried to press, and no release has returned."""
        return bool(self.made(BUTTON, True)) and all(c.raised for c in self.made(BUTTON, False))

    def writes(self) -> Iterator[Write]:
        yield BUTTON, self.clip

    def _interruptions(self) -> Findings:
        return {
            "Live is recording": self.truth.recording,
            "Live is not playing": not self.set.is_playing,
            "the track is armed": is_armed(self.track),
            "the clip has gone": self.clip.deleted,
            "the launch mode has changed": self.clip.launch_mode != self._mode,
        }

    def obstacles(self, call: Call) -> Findings:
        if call.args == (False,):
            return {"the clip is not held": not self.down}
        playing = self.track.playing_clip
        return {
            **self._interruptions(),
            **on_track(self.track),
            "the clip is not in Gate or Repeat mode": self._mode not in (GATE, REPEAT),
            "the duration is out of range": not 0.25 <= self.seconds <= 8,
            "another clip is playing": playing not in (None, self.clip),
            "the clip is playing": playing is self.clip and not self.arguments.get("allowPlaying"),
        }

    def watch(self) -> Iterator[tuple[Invariant, str]]:
        self._played |= self.track.playing_clip is self.clip
        presses = self.made(BUTTON, True)
        if presses and not self.made(BUTTON, False):
            due = self.truth.simulator.now >= presses[0].time + self.seconds
            if self.overdue(
                due or (any(self._interruptions().values()) and not self.since("blind_ticks"))
            ):
                yield "released", "is over or interrupted, and has not tried to release"

    def achieved(self) -> bool:
        times = [call.time for call in self.made(BUTTON)]
        return len(times) > 1 and not self.down and times[-1] - times[0] >= self.seconds - 1e-6

    def claims(self, receipt: Message) -> Iterator[tuple[str, object]]:
        yield "pressCallReturned", any(not call.raised for call in self.made(BUTTON, True))
        yield "releaseCallReturned", not self.down
        yield "playbackObserved", self._played or self.track.playing_clip is self.clip
        yield "buttonStateVerified", False
        if receipt["status"] not in ("active", "cleanup_failed"):
            yield "status", not self.down or self.clip.deleted or self.since("unloads")
