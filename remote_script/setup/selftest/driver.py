"""The moves that the selftest's steps share. Each is made only in the scratch Set."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from ....adapters.client.errors import PunchinError
from ....adapters.client.live import Live
from ....adapters.client.plan import Plan
from ....core.kernel.codec import from_wire
from ....core.live.observations import Track
from ....core.live.results import RecordingContext
from ...sampling import SAMPLE_TICKS, Samples
from ..errors import SetupError
from .evidence import Evidence

R = TypeVar("R")

PATIENCE_SECONDS = 60.0
GLANCE_SECONDS = 0.1


class Driver:
    def __init__(self, live: Live, evidence: Evidence, rest: Callable[[float], None]):
        self._live, self._evidence, self._rest = live, evidence, rest

    def require_same_set(self) -> None:
        if self._live.call("ping")["run"] != self._evidence.scratch.run:
            raise SetupError("Another Set was opened.", "The selftest has left it alone.")

    def confirm(self, plan: Plan[R]) -> R:
        # A plan works only in the run that made it, so asking after planning leaves no gap.
        self.require_same_set()
        return plan.confirm()

    def disarm(self, but: str | None = None) -> None:
        """It stops playback first, which a step that failed may have left on."""
        if self._live.transport_state().is_playing:
            self.confirm(self._live.plan_stop())
        for track in self._live.tracks():
            if track.armed and track.ref != but:
                self.confirm(self._live.plan_arm(track, False))

    def arm_only(self, track: Track) -> None:
        self.disarm(but=track.ref)
        self.confirm(self._live.plan_arm(track))

    def new_track(self, type: str, name: str) -> Track:
        made = self.confirm(self._live.plan("create_track", type=type, name=name))
        return self._live.track(str(made["trackId"]))

    def play_with(self, mode: str, quantization: str) -> None:
        live, clip = self._live, self._evidence.scratch.clip
        settings = {"launch_mode": mode, "launch_quantization": quantization}
        self.confirm(live.plan("set_clip_timing", track_id=clip.track, clip_id=clip, **settings))
        self.confirm(live.plan_play())
        # With a Link peer, Live can say that it plays well before it does.
        first = live.transport_state().current_song_time
        self.play_until(lambda now: now.current_song_time != first)

    def play_until(self, reached: Callable[[RecordingContext], bool]) -> None:
        give_up = self._live.transport.now() + PATIENCE_SECONDS
        while not reached(self._live.transport_state()):
            if self._live.transport.now() > give_up:
                raise PunchinError(f"Live did not play on within {PATIENCE_SECONDS:g} s.")
            self._rest(GLANCE_SECONDS)

    @contextmanager
    def sampling(self, name: str, track: Track) -> Iterator[None]:
        """A step that fails keeps its samples too, since an odd Live is what they are for."""
        live, tool = self._live, SAMPLE_TICKS.name
        started = from_wire(live.call(tool, {"trackId": track.ref}), Samples)
        self._evidence.read_seconds.append(started.read_seconds)
        try:
            yield
        finally:
            with suppress(PunchinError):
                self._rest(GLANCE_SECONDS)
                pages = iter(lambda: from_wire(live.call(tool), Samples).samples, ())
                self._evidence.traces[name] = [sample for page in pages for sample in page]
