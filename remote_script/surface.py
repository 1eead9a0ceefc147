"""The object that Live holds for one Control Surface slot. It must load on Python 3.7."""

from __future__ import annotations

import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing import Protocol

    class Process(Protocol):
        def display_tick(self) -> None: ...

        def detach(self, surface: Surface) -> None: ...


class Surface:
    def __init__(self, c_instance: Any) -> None:
        self.c_instance = c_instance
        self.process: Process | None = None

    def log(self, message: str) -> None:
        for line in message.splitlines():
            self.c_instance.log_message("Punchin: " + ascii(line)[1:-1])

    def say(self, message: str) -> None:
        """Show it in the status bar too."""
        self.log(message)
        self.c_instance.show_message("Punchin " + message)

    @contextmanager
    def reporting_failure_to_start(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.say(f"failed to start: {type(error).__name__}: {error}")
            # Formatting a traceback can need modules that Live lacks.
            with suppress(Exception):
                self.log(traceback.format_exc())

    def update_display(self) -> None:
        if self.process:
            self.process.display_tick()

    def disconnect(self) -> None:
        if self.process:
            self.process.detach(self)

    # Live calls the rest on every script. Punchin maps no MIDI.

    def refresh_state(self) -> None:
        pass

    def connect_script_instances(self, scripts: object) -> None:
        pass

    def build_midi_map(self, handle: object) -> None:
        pass

    def receive_midi(self, data: object) -> None:
        pass

    def can_lock_to_devices(self) -> bool:
        return False

    def suggest_input_port(self) -> str:
        return ""

    def suggest_output_port(self) -> str:
        return ""

    def suggest_map_mode(self, cc: int, channel: int) -> int:
        return -1
