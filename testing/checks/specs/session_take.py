"""Recording a fixed length into a Session slot."""

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

from ....simulator import Call
from ..harness.script import Recorder
from ..oracle.engine import Message
from ..oracle.ground_truth import STOP, is_armed, slot_number
from ..oracle.spec import (
    Breaches,
    Deadline,
    Findings,
    Handle,
    Spec,
    TimedSpec,
    Write,
    on_track,
)
from ..search.command_rules import attempt, picker, run_timed
from ..search.picker import Picker

FIRE, STOP_TRACK, SESSION_RECORD = "ClipSlot.fire", "Track.stop_all_clips", "Song.session_record"

# A stop may have to wait for the launch to land.
_STOP_TICKS = 8
_WHO_HAS_THE_TRACK = ("ClipSlot.", "Track.fired_slot_index", "Track.playing_slot_index")


class SessionTake(TimedSpec):
    tool = "record_session_take"
    weak_spots = (SESSION_RECORD, FIRE, STOP_TRACK)
    handle = Handle("recording", "get_session_take", "finish_session_take")
    ending_call = STOP_TRACK
    blamed_last = True

    @staticmethod
    def example(pick: Picker) -> Message:
        track = pick.track(lambda track: track.arm)
        beats = pick.rng.choice((0.5, 600) if pick.sometimes(0.04) else (1, 2, 4))
        return {"trackId": track, "clipId": pick.slot(track), "lengthBeats": beats}

    def bind(self) -> None:
        self.scene = self.set.scene_list[slot_number(self.arguments["clipId"])]
        self.slot, self.beats = self.track.slot_in(self.scene), self.arguments["lengthBeats"]
        self._recorded: Any = None
        self._halted = self._relaunched = self._disturbed = False
        self._tempo = self.set.tempo
        self._stop = Deadline(self.truth, _STOP_TICKS)

    @property
    def _held(self) -> Any:
        return None if self.slot.deleted else self.slot.clip

    @property
    def _records(self) -> bool:
        return self._recorded is not None and self._recorded.is_recording and self._is_in_place

    @property
    def _is_in_place(self) -> bool:
        return self._held is self._recorded

    @property
    def _waits(self) -> bool:
        return not self.slot.deleted and self.track.fired_slot_index == self.scene.index

    @property
    def _another_waits(self) -> bool:
        return self.track.fired_slot_index >= 0 and not self._waits

    def _others_armed(self) -> list[Any]:
        tracks = (each for each in self.set.tracks if each.holds_clips and each is not self.track)
        return [each for each in tracks if is_armed(each)]

    def writes(self) -> Iterator[Write]:
        yield from ((FIRE, self.slot), (STOP_TRACK, self.track), (STOP, self.set))
        yield SESSION_RECORD, self.set, False

    def most(self, call: Call) -> int:
        return 1 + self.since("cancels") if call.name == STOP_TRACK else 1

    def obstacles(self, call: Call) -> Findings:
        track, playing = self.track, self.track.playing_clip
        if call.name == STOP_TRACK and self.truth.cannot_read(*_WHO_HAS_THE_TRACK):
            return {}
        if call.name == STOP_TRACK:
            return {
                "another launch waits": self._another_waits,
                "another clip plays": playing not in (None, self._held) and not self._waits,
            }
        if call.name == STOP:
            stopped = self._halted or self.since("stops") or self.since("play")
            return {"nobody stopped playback": not stopped}
        if call.name == SESSION_RECORD:
            others = (clip for each in self._others_armed() for clip in each.slots if clip)
            return {
                "the slot is empty": self._held is None,
                "another slot records": any(clip.is_recording for clip in others),
            }
        return {
            **on_track(track),
            "Live is recording": self.truth.recording,
            "Live is not playing": not self.set.is_playing,
            "the track is not armed": not is_armed(track),
            "another MIDI track is armed": any(t.kind == "midi" for t in self._others_armed()),
            "the slot holds a clip": self._held,
            "a clip is playing": playing,
            "the length is out of range": not 1 <= self.beats <= 512,
        }

    def blocks(self, other: Spec, call: Call) -> Findings:
        return {"a Session take runs": isinstance(other, SessionTake) and self.made(FIRE)}

    def follow(self, action: str | None) -> None:
        # A stop ends the take, so once the user has played again, what records is theirs.
        self._relaunched |= self._halted and bool(self.since("user_starts"))
        self._halted |= not self.truth.started
        self._disturbed |= action not in (None, "wait") and self.set.tempo == self._tempo
        self._tempo = self.set.tempo
        if self._recorded is None and self.made(FIRE) and self._held and self._held.is_recording:
            self._recorded = self._held

    def watch(self) -> Breaches:
        midi = (each.playing_clip for each in self._others_armed() if each.kind == "midi")
        overdubs = any(clip and not clip.is_recording for clip in midi)
        owed = self.is_cancelled or overdubs
        can_stop = self._records and not (self._another_waits or self._relaunched)
        if self._stop.missed(owed and can_stop and not self.made(STOP_TRACK)):
            yield "released", "is cancelled or could overdub, and has not tried to stop"

    def ended(self) -> Breaches:
        troubled = self._disturbed or self.since("cancels") or self.truth.cannot_read("")
        others = (t.playing_clip or t.fired_slot_index >= 0 for t in self._others_armed())
        left_on = self._recorded and self.set.session_record and not self.made(SESSION_RECORD)
        if left_on and not (troubled or any(others)):
            yield "nothing_lost", "ended with Session Record on, and has not tried to turn it off"

    def unfinished(self) -> Findings:
        return {"the slot still records": self._records and not self._relaunched}

    def achieved(self) -> bool:
        whole = self._recorded and self._is_in_place and abs(self._held.length - self.beats) < 1e-5
        return bool(whole) and not (self._records or self.set.session_record)

    def claims(self, receipt: Message) -> Iterator[tuple[str, object]]:
        self.follow(None)
        yield "recordingObserved", self._recorded
        yield "contentVerified", False


def loop_a_part(s: Recorder, rng: Random) -> None:
    """Set the stage, which chance seldom does, and let the user launch something meanwhile."""
    s.heal()
    tracks = s.harness.simulator.set.tracks
    for index, track in enumerate(tracks):
        if track.holds_clips and is_armed(track):
            s.user("set_track", f"track-{index}", arm=False, implicit_arm=False)
    s.user("add_track", "Loop", rng.choice(("midi", "midi", "audio")), arm=True)
    looper = f"track-{len(tracks) - 1}"
    s.user("add_track", "Other")
    other = f"track-{len(tracks) - 1}"
    s.user("add_clip", other, 0, "Chords")
    s.user("add_scene")
    s.user("set", record_mode=False, session_record=False)
    s.user("play")
    if rng.random() < 0.35:
        run_timed(SessionTake, s, rng)
        return
    where = {"trackId": looper, "clipId": f"{looper}:clip-0", "lengthBeats": rng.choice((2, 8, 8))}
    if not (label := attempt(s, picker(s, rng), SessionTake, **where)):
        return
    s.crawl(rng.choice((0.1, 2.1)))
    if rng.random() < 0.2:
        for tempo in (rng.choice((40.0, 300.0)), s.harness.simulator.set.tempo):
            s.user("set", tempo=tempo)
            rng.choice((s.stall, s.crawl))(0.8)
    elif rng.random() < 0.5:
        s.user("set_track", other, arm=True)
        s.user("launch", other, 0)
    else:
        s.user("launch", looper, 1)
        s.run(s.label(), SessionTake.handle.finisher, recordingId=label, cancel=True)
    s.crawl(6.0)


SPECS = (SessionTake,)
RULES = (partial(run_timed, SessionTake), loop_a_part)
