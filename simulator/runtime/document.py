"""An open Set with the machinery that plays it."""

import math

from ..model import LiveSet, resolve_overlaps
from .clock import SECOND
from .launcher import Launcher
from .open_set import OpenSet, Studio
from .playback import Playback
from .recorder import Recorder


class Document(OpenSet):
    def __init__(self, live_set: LiveSet, studio: Studio) -> None:
        super().__init__(live_set, studio)
        self.recorder = Recorder(self)
        self.launcher = Launcher(self, start_playback=lambda: self.playback.start())
        self.playback: Playback = Playback(self, self.launcher, self.recorder)
        self.before_leaving_slot = self.launcher.forget_clip
        self.launcher.adopt_saved_state()
        if self.switches.same_pitch_overlaps == "resolved":
            for track in live_set.tracks:
                for clip in track.clips():
                    clip.notes = resolve_overlaps(clip.notes)

    def run_until(self, ns: int) -> None:
        """Let Live's engine run. Listeners are not called."""
        clock = self.clock
        if self._deferred:
            self._land_deferred(clock.ticks)
            self.launcher.end_batch()
        if ns > clock.ns:
            seconds, clock.ns = (ns - clock.ns) / SECOND, ns
            self.playback.roll(seconds)
        if self._timed:
            self._run_timed(clock.ns)

    def close(self) -> None:
        """Let the last writes land, and leave the model to show what the scripts left behind."""
        if self.closed:
            return
        self._land_deferred(math.inf)
        self.recorder.finish()
        self._run_timed(math.inf)
        self.closed = True
        self.listeners.clear()
        self.ledger.reset_undo()
        for pointer in reversed(self._pointers.values()):
            self._free(pointer)
