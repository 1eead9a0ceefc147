"""An open Set with the machinery that plays it."""

import math

from ..model import LiveSet, resolve_overlaps
from . import automation, selection, timeline
from .clock import SECOND
from .launcher import Launcher
from .open_set import OpenSet, Studio
from .playback import Playback
from .recorder import Recorder
from .session_recorder import SessionRecorder


class Document(OpenSet):
    def __init__(self, live_set: LiveSet, studio: Studio) -> None:
        super().__init__(live_set, studio)
        self.recorder = Recorder(self)
        self.session_recorder = SessionRecorder(self)
        self.launcher = Launcher(
            self, self.session_recorder, lambda records: self.playback.start(records)
        )
        self.playback: Playback = Playback(
            self, self.launcher, self.recorder, self.session_recorder
        )
        self.before_leaving_slot = self.launcher.forget_clip
        self.launcher.adopt_saved_state()
        automation.adopt_saved_state(self)
        selection.keep_valid(self)
        timeline.follow_meter(self)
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
        if self.automated:
            automation.follow(self)
        if self.push_must_rearm and self.studio.has_push:
            selection.rearm_for_push(self)

    def close(self) -> None:
        """Let the last writes land, and leave the model to show what the scripts left behind."""
        if self.closed:
            return
        self._land_deferred(math.inf)
        self.recorder.finish()
        for track in tuple(self.session_recorder.recordings):
            self.session_recorder.end(track)
        self._run_timed(math.inf)
        self.closed = True
        self.listeners.clear()
        self.ledger.reset_undo()
        for pointer in reversed(self._pointers.values()):
            self._free(pointer)
