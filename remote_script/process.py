"""One engine for each Live process, however many slots select the script and Sets are opened."""

from contextlib import suppress
from functools import cache
from typing import Any

from ..adapters.host.home import home
from ..adapters.host.resources import HostResources
from ..core.version import VERSION
from .extensions import LEFT_OUT, Extensions, installed
from .script import Script
from .surface import Surface

# On Windows a fixed port can stay busy for a moment after a Set load.
_START_RETRIES = 10
_DISPLAY_TICKS_A_RETRY = 10


class Process:
    def __init__(self, resources: HostResources, extensions: Extensions | None = None):
        self.resources, self._extensions = resources, extensions or Extensions()
        self.script: Script | None = None
        self._surfaces: list[Surface] = []
        self._live: Any = None
        self._retry_ticks = 0

    def attach(self, surface: Surface, live: Any) -> None:
        if self.script and self.script.song != surface.c_instance.song():
            self._stop()
        self._live, surface.process = live, self
        self._surfaces.append(surface)
        if self.script is None:
            try:
                self._start()
            except OSError:
                self._retry_ticks = _START_RETRIES * _DISPLAY_TICKS_A_RETRY
                raise

    def detach(self, surface: Surface) -> None:
        surface.process = None
        if self._surfaces == [surface]:
            self._stop()
        elif surface in self._surfaces:
            self._surfaces.remove(surface)

    def display_tick(self) -> None:
        if self.script:
            self.script.display_tick()
        elif self._retry_ticks:
            self._retry_ticks -= 1
            if self._retry_ticks % _DISPLAY_TICKS_A_RETRY == 0:
                with suppress(Exception):
                    self._start()

    def _start(self) -> None:
        surface = self._surfaces[-1]
        song = surface.c_instance.song()
        self.script = Script(self._live, song, self.resources, self._extensions, self._log)
        self._retry_ticks = 0
        surface.say(f"{VERSION} is ready.")
        for fault in self._extensions.left_out():
            surface.say(LEFT_OUT + fault)

    def _stop(self) -> None:
        script, self.script, self._retry_ticks = self.script, None, 0
        if script:
            script.close()
            self._log("stopped.")
        self._surfaces = []

    def _log(self, message: str) -> None:
        """Through a slot that is still selected: a deselected one's handle is dead."""
        with suppress(Exception):
            self._surfaces[-1].log(message)


@cache
def this_process() -> Process:
    """Live keeps modules loaded when it opens another Set, so this outlives every run."""
    return Process(HostResources.at(home()), installed())
