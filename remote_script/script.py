"""One run of the script, from the opening of a Set to its closing."""

import traceback
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from ..adapters.host.host import Host
from ..adapters.host.resources import HostResources
from ..core import Catalogue
from ..core.live.observations import About
from .extensions import Extensions
from .sampling import SAMPLE_TICKS, SampledSet

_TIMER_MILLISECONDS = 10
_TIMER_SILENT_SECONDS = 0.06
_MOST_FAULTS_LOGGED = 20


class Script:
    def __init__(
        self,
        live: Any,
        song: Any,
        resources: HostResources,
        extensions: Extensions,
        log: Callable[[str], None],
    ):
        self.song = song
        self._clock, self._log = resources.clock, log
        self._ticking = False
        self._faults = 0
        self._last_timer_tick = resources.clock.now()
        about = _about(live.Application.get_application())
        # The selftest's own tool is served, but is in no list for agents or in the reference.
        tools = Catalogue(*extensions.catalogue.features, SAMPLE_TICKS)
        with ExitStack() as started:
            self.world = SampledSet(
                song, tools, about, resources.clock, f"{resources.ids.getrandbits(48):012x}"
            )
            started.callback(self.world.close)
            self.host = Host(
                tools,
                self.world,
                resources,
                title=song.name,
                simulated=about.simulated,
                log=log,
                also_describe=extensions.describe,
            )
            started.callback(self.host.close)
            self._timer = live.Base.Timer(self._timer_tick, _TIMER_MILLISECONDS, True, True)
            started.callback(self._timer.stop)
            self._started = started.pop_all()

    def display_tick(self) -> None:
        """Carry on at the display's pace while the timer is silent, and try to revive it."""
        if self._clock.now() - self._last_timer_tick > _TIMER_SILENT_SECONDS:
            self._tick()
            with suppress(Exception):
                if not self._timer.running:
                    self._timer.start()

    def close(self) -> None:
        self._contain(self._started.close)
        # Live's timer refers back to us, in a cycle that Python's collector cannot see.
        del self._timer

    def _timer_tick(self) -> None:
        self._last_timer_tick = self._clock.now()
        self._tick()

    def _tick(self) -> None:
        # A dialog raised by one of our own calls can run Live's timers from inside that call.
        if not self._ticking:
            self._ticking = True
            try:
                self._contain(self.world.tick)
                self._contain(self.host.tick)
            finally:
                self.world.end_tick()
                self._ticking = False

    def _contain(self, work: Callable[[], None]) -> None:
        """An exception that escaped would stop the timer for good."""
        try:
            work()
        except Exception:
            self._faults += 1
            if self._faults <= _MOST_FAULTS_LOGGED:
                with suppress(Exception):
                    self._log(f"error: {traceback.format_exc()}")


def _about(application: Any) -> About:
    parts = (
        application.get_major_version(),
        application.get_minor_version(),
        application.get_bugfix_version(),
    )
    variant = getattr(application, "get_variant", str)()
    return About(".".join(map(str, parts)), simulated=variant == "Simulated")
