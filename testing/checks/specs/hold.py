"""Holding a Session clip down for a time: now, on a line, or as part of a cue."""

import math
from collections.abc import Iterator
from functools import partial
from random import Random

from ....simulator import Call
from ....simulator.model import GATE, REPEAT
from ....simulator.runtime.quantization import beats_to_grid
from ..harness.script import Recorder
from ..oracle.engine import Message
from ..oracle.ground_truth import BUTTON, is_armed
from ..oracle.spec import (
    GRACE_TICKS,
    Breaches,
    Deadline,
    Findings,
    Handle,
    Spec,
    TimedSpec,
    Write,
    on_track,
)
from ..search.command_rules import emergency, picker, run_timed
from ..search.picker import Picker
from ..search.user_rules import meddle

_STOP_TRACK = "Track.stop_all_clips"
_MOST_HOLDS = 4
_SIXTEENTH = 0.25
# How far a script's idea of the song position can be from Live's own.
_UNSEEN_SECONDS = 0.07
_LINES = ("next beat", "next bar", "next bar")


class Hold(TimedSpec):
    tool = "hold_session_clip"
    weak_spots = (BUTTON,)
    handle = Handle("hold", "get_session_clip_hold", "finish_session_clip_hold")
    ending_call = BUTTON
    needs_unheld_track = True

    @staticmethod
    def example(pick: Picker) -> Message:
        where = pick.on_clip(lambda clip: clip.scene and clip.launch_mode in (GATE, REPEAT))
        seconds = pick.rng.choice((0.1, 9.0) if pick.sometimes(0.04) else (0.25, 1.0, 2.0, 8.0))
        beats = {"durationBeats": pick.rng.choice((1.0, 2.0, 4.0))}
        length = beats if pick.sometimes(0.3) else {"durationSeconds": seconds}
        at = {"at": a_line(pick)} if pick.sometimes(0.3) else {}
        return {**where, **length, **at, "allowPlaying": pick.sometimes(0.7)}

    def bind(self) -> None:
        self._release = Deadline(self.truth, GRACE_TICKS)
        self.beats, self.at = self.arguments.get("durationBeats"), self.arguments.get("at")
        self.seconds = self.arguments.get("durationSeconds")
        self._tempos = {self.set.tempo}
        # The seconds and beats since its line, and when they were last brought up to date.
        self._lasted, self._counted_at = (0.0, 0.0), (0.0, 0.0)
        # Those of its beats in which the song stood still, waiting for Link or an audio device.
        self._unplayed = 0.0
        self._mode, self._played = self.clip.launch_mode, False
        self._left_waiting = self._halted = False

    @property
    def down(self) -> bool:
        """It tried to press, and no release has returned."""
        return bool(self.made(BUTTON, True)) and all(c.raised for c in self.made(BUTTON, False))

    def writes(self) -> Iterator[Write]:
        yield from ((BUTTON, self.clip), (_STOP_TRACK, self.track), (_STOP_TRACK, self.clip.track))

    def most(self, call: Call) -> int:
        return len(self.made(BUTTON, False)) if call.name == _STOP_TRACK else super().most(call)

    @property
    def _waits(self) -> bool:
        gone = self.clip.deleted or self.truth.simulator.set_is_closed
        scene = None if gone else self.clip.scene
        return scene is not None and self.clip.track.fired_slot_index == scene.index

    def _interruptions(self) -> Findings:
        return {
            "Live is recording": self.truth.recording,
            "Live is not playing": not self.set.is_playing,
            "the track is armed": is_armed(self.track),
            "the clip has gone": self.clip.deleted,
            "the launch mode has changed": self.clip.launch_mode != self._mode,
        }

    def obstacles(self, call: Call) -> Findings:
        if call.name == _STOP_TRACK:
            track = self.clip.track
            gated = track.playing_clip is self.clip and self.clip.launch_mode == GATE
            cut = gated and self.at is not None
            return {
                "another launch waits": track.fired_slot_index >= 0 and not self._waits,
                "a clip plays": track.playing_clip and not (self._waits or cut),
                "Live records the Arrangement": self.set.record_mode,
            }
        if call.args == (False,):
            return {"the clip is not held": not self.down}
        playing = self.track.playing_clip
        return {
            **self._interruptions(),
            **on_track(self.track),
            "the clip is not in Gate or Repeat mode": self._mode not in (GATE, REPEAT),
            "the duration is out of range": not self._is_within_limits(),
            "it would not land on its line": self.at is not None and self._line_ahead() is None,
            "another clip is playing": playing not in (None, self.clip),
            "the clip is playing": playing is self.clip and not self.arguments.get("allowPlaying"),
        }

    def _is_within_limits(self) -> bool:
        if self.beats is None:
            return 0.25 <= (self.seconds or 0) <= 8
        return any(0.25 <= self.beats * 60 / tempo <= 8 for tempo in self._tempos)

    def begin(self) -> None:
        super().begin()
        self._tempos.add(self.set.tempo)

    def _line_ahead(self) -> float | None:
        """The beats to the line on which a press would land now, if that is the line asked for."""
        song = self.set
        now, unseen = song.current_song_time, _UNSEEN_SECONDS * song.tempo / 60
        wait = beats_to_grid(song, self.clip.launch_quantization, now)
        steps = {"next beat": 4 / song.signature_denominator, "next bar": song.beats_per_bar}
        wraps = range(-1, int(wait / song.loop_length) + 2) if song.loop else (0,)
        landings = [now + wait - count * song.loop_length + 1e-4 for count in wraps]
        if isinstance(self.at, str):
            late = min(landing % steps[self.at] for landing in landings)
        else:
            late = min((landing - (self.at or 0) for landing in landings), key=abs)
        return wait - late if 0 <= late <= _SIXTEENTH + unseen else None

    def after(self, call: Call) -> Breaches:
        if (call.name, call.args) == (BUTTON, (False,)):
            unheard = self._waits and self.clip.track.playing_clip is not self.clip
            # A stop drops a launch that has landed, so by now one that waits may be the user's.
            theirs = self._halted and call.time - self.made(BUTTON)[0].time > 2 * _UNSEEN_SECONDS
            self._left_waiting = unheard and not (self.set.record_mode or self._played or theirs)
        if call.args == (True,):
            ahead = (self._line_ahead() or 0.0) if self.at is not None else 0.0
            self._lasted = (-ahead * 60 / self.set.tempo, -ahead)
            self._counted_at, self._unplayed = (call.time, self.set.tempo), self.set.link_wait
        return ()

    def follow(self, action: str | None) -> None:
        if self.down:
            self._halted |= not self.truth.started
            (seconds, beats), (then, tempo) = self._lasted, self._counted_at
            passed = self.truth.simulator.now - then
            seconds, line_was_ahead, beats = (
                seconds + passed,
                beats < 0,
                beats + passed * tempo / 60,
            )
            if line_was_ahead:
                seconds = beats * 60 / (self.set.tempo if beats < 0 else tempo)
            self._lasted = (seconds, beats)
            self._counted_at = (self.truth.simulator.now, self.set.tempo)
            if not self.truth.simulator.has_audio_device:
                self._unplayed += passed * tempo / 60

    def _has_lasted(self, until: float, leeway: int) -> bool:
        """With musical time, give or take what a script cannot see."""
        (seconds, beats), (then, tempo) = self._lasted, self._counted_at
        musical = self.beats is not None or self.at is not None
        passed = until - then + leeway * (2 * _UNSEEN_SECONDS * musical + 1e-6)
        if self.beats is None:
            return seconds + passed >= (self.seconds or 0)
        beats += passed * tempo / 60 - (self._unplayed if leeway < 0 else 0)
        return seconds + passed >= 8 or beats >= self.beats

    def blocks(self, other: Spec, call: Call) -> Findings:
        same_track = self.track in (other.track, call.target)
        return {"the track is held": self.down and other.needs_unheld_track and same_track}

    def starts_among(self, others: list[Spec]) -> Breaches:
        if sum(isinstance(other, Hold) and other.down for other in others) >= _MOST_HOLDS:
            yield "limits", f"holds more than {_MOST_HOLDS} clips"

    def unfinished(self) -> Findings:
        return {"a clip is still held": self.down and not self.clip.deleted}

    def ended(self) -> Breaches:
        if self.made(BUTTON, True) and not self.made(BUTTON, False):
            yield "released", f"of {self.clip.name!r} ended with no release"
        if self._owes_stop:
            yield "released", f"of {self.clip.name!r} left its launch waiting"
        if "refused" in self.command.told and self.made(BUTTON):
            yield "honest_receipts", "was reported as refused, yet it pressed"

    @property
    def _owes_stop(self) -> bool:
        """Sent unseen, it could drop a launch of the user's, or be recorded over their clips."""
        unseen = self.truth.cannot_read("Track.", "Clip", "Song.record_mode")
        return self._left_waiting and not (self.made(_STOP_TRACK) or unseen)

    def watch(self) -> Breaches:
        self._left_waiting = self._owes_stop
        self._played |= self.track.playing_clip is self.clip
        presses = self.made(BUTTON, True)
        if presses and not self.made(BUTTON, False):
            due = self._has_lasted(self.truth.simulator.now, -1)
            interrupted = any(self._interruptions().values())
            if self._release.missed(due or interrupted or self.is_cancelled):
                yield "released", "is over or interrupted, and has not tried to release"

    def achieved(self) -> bool:
        times = [call.time for call in self.made(BUTTON)]
        let_go = self.is_cancelled and self.truth.tally[f"let go of {self.command.id}"] > 0
        return len(times) > 1 and not self.down and (let_go or self._has_lasted(times[-1], 1))

    def claims(self, receipt: Message) -> Iterator[tuple[str, object]]:
        yield "pressCallReturned", any(not call.raised for call in self.made(BUTTON, True))
        yield "releaseCallReturned", not self.down
        yield "playbackObserved", self._played or self.track.playing_clip is self.clip
        yield "buttonStateVerified", False
        if receipt["status"] not in ("waiting", "active", "cleanup_failed"):
            yield "status", not self.down or self.clip.deleted or self.since("unloads")


class FinishHold(Spec):
    tool = "finish_session_clip_hold"

    def bind(self) -> None:
        asked = bool(self.arguments.get("release"))
        self.truth.tally[f"let go of {self.arguments.get('holdId')}"] += asked


def a_line(pick: Picker) -> str | float:
    place = float(math.floor(pick.set.current_song_time) + pick.rng.choice((0, 2, 4)))
    return pick.rng.choice((*_LINES, place))


def cue(s: Recorder, rng: Random) -> None:
    """Holds on one line, with whatever can make them miss it or end early."""
    s.heal()
    s.user("play")
    s.wait(0.2)
    pick, tracks = picker(s, rng), s.harness.simulator.set.tracks
    grid, holds = rng.choice(("none", "none", "1/16", "1/4")), list[Message]()
    for _ in range(rng.randint(1, 2)):
        s.user("add_track", "Cued")
        track = f"track-{len(tracks) - 1}"
        s.user("add_clip", track, 0, "Gate", launch_mode="gate", launch_quantization=grid)
        holds.append({"trackId": track, "clipId": f"{track}:clip-0", "durationBeats": 2.0})
    label, at = s.label(), a_line(pick)
    if alone := len(holds) == 1:
        s.prepare(label, Hold.tool, **holds[0], at=at)
    else:
        steps = [{"tool": Hold.tool, "arguments": each} for each in holds]
        s.plan(label, "run_steps", steps=steps, together=True, at=at)
    if label not in s.harness.plans:
        return
    s.confirm(label)
    for _ in range(3):
        match rng.randrange(8):
            case 0 | 1:
                s.stall(rng.choice((0.3, 0.8, 2.2)))
            case 2:
                meddle(s, pick)
            case 3 | 4 if alone:
                s.run(s.label(), FinishHold.tool, holdId=label, release=True)
            case 5 if alone:
                emergency(s, rng, Hold, label)
        s.wait(rng.choice((0.2, 0.6, 1.0)))


def crowd(s: Recorder, rng: Random) -> None:
    """Press on the limits: many holds at once, or many left unfinished."""
    if rng.random() < 0.5:
        return
    s.heal()
    tracks, together = s.harness.simulator.set.tracks, rng.random() < 0.85
    held = []
    for _ in range(5 if together else 1):
        s.user("add_track", "Held")
        held.append(f"track-{len(tracks) - 1}")
        s.user("add_clip", held[-1], 0, "Gate", launch_mode="gate", launch_quantization="none")
    for track in held if together else held * 18:
        label, seconds = s.label(), 8.0 if together else 0.25
        where = {"trackId": track, "clipId": f"{track}:clip-0", "allowPlaying": True}
        s.prepare(label, Hold.tool, **where, durationSeconds=seconds)
        s.confirm(label)
        if not together:
            s.crawl(0.4)
    s.call("get_session_clip_hold")


SPECS = (Hold, FinishHold)
RULES = (*[partial(run_timed, Hold)] * 3, crowd, cue)
