"""Holding a Session clip down for a time."""

from collections.abc import Iterator
from functools import partial
from random import Random

from ....simulator import Call
from ....simulator.model import GATE, REPEAT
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
from ..search.command_rules import run_timed
from ..search.picker import Picker

_MOST_HOLDS = 4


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
        return {**where, "durationSeconds": seconds, "allowPlaying": pick.sometimes(0.7)}

    def bind(self) -> None:
        self._release = Deadline(self.truth, GRACE_TICKS)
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

    def watch(self) -> Breaches:
        self._played |= self.track.playing_clip is self.clip
        presses = self.made(BUTTON, True)
        if presses and not self.made(BUTTON, False):
            due = self.truth.simulator.now >= presses[0].time + self.seconds
            interrupted = any(self._interruptions().values()) and not self.truth.blind
            if self._release.missed(due or interrupted or self.is_cancelled):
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


SPECS = (Hold,)
RULES = (*[partial(run_timed, Hold)] * 3, crowd)
