"""Recording an Arrangement take."""

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

from ....simulator import Call
from ..harness.script import Recorder
from ..oracle.engine import Message
from ..oracle.ground_truth import (
    BRACE,
    RECORD,
    SETUP,
    STOP,
    brace_is_at,
    covered,
    is_armed,
    occupied,
)
from ..oracle.spec import Breaches, Findings, Handle, Spec, TimedSpec, Write, on_track
from ..search.command_rules import picker, run_timed
from ..search.picker import Picker


class Take(TimedSpec):
    tool = "record_arrangement_take"
    weak_spots = (*SETUP, "Song.start_playing", *(RECORD, STOP) * 4)
    handle = Handle("take", "get_arrangement_take", "finish_arrangement_take")
    ending_call = STOP
    blamed_last = True

    @staticmethod
    def example(pick: Picker) -> Message:
        armed = pick.sometimes(0.6)
        track = pick.track(lambda track: track.arm if armed else track.holds_clips)
        return {"trackId": track, **pick.passage()}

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
        return (
            song.punch_in
            and song.punch_out
            and not song.loop
            and brace_is_at(self.set, self.arguments)
        )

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
        if call.name == RECORD or not self.command.writes:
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
        if not self.command.writes or self._withdraws(call):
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

    def blocks(self, other: Spec, call: Call) -> Findings:
        return {"a take is unresolved": not other.is_emergency}

    def follow_transport(self, *, by_user: bool) -> None:
        truth = self.truth
        self._restarted |= by_user and self._halted and truth.started
        self._halted |= self._rolled and not truth.started
        self._rolled |= truth.started and truth.records_arrangement

    def watch(self) -> Breaches:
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


def take_over(s: Recorder, rng: Random) -> None:
    """A take with no fault in its way, so that it is rolling when the user starts it afresh."""
    label, arguments = s.label(), Take.example(picker(s, rng))
    s.heal()
    s.prepare(label, Take.tool, **arguments)
    if s.confirm(label):
        s.wait(0.3)
        s.user("stop")
        s.user("play")
        s.crawl(2.5)


SPECS = (Take,)
RULES = (*[partial(run_timed, Take)] * 4, take_over)
