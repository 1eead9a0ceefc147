"""An open Set: the model, the machinery that plays it, and the writes that have yet to land."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .audio import Recordings
from .clock import SECOND, Clock
from .launcher import Launcher
from .ledger import Ledger
from .listeners import Listeners
from .model import Clip, LiveSet, Scene, Slot, Track
from .notes import Note, resolve_overlaps
from .recorder import Recorder
from .switches import Switches
from .transport import Transport

Model = LiveSet | Track | Scene | Slot | Clip
Action = Callable[[], object]

_FIRST_POINTER = 0x6000_0000_0000
_POINTER_STRIDE = 0x40
_ROUTING_PROPERTIES = [
    name
    for side in ("input", "output")
    for part in ("type", "channel")
    for name in (f"{side}_routing_{part}", f"available_{side}_routing_{part}s")
]


@dataclass(slots=True)
class Studio:
    """Everything that stays when another Set opens."""

    switches: Switches
    clock: Clock
    recordings: Recordings
    ledger: Ledger = field(default_factory=Ledger)
    escaped: list[Exception] = field(default_factory=list)
    has_audio_device: bool = True
    input_level: float = 0.5
    midi_input: list[Note] = field(default_factory=list)
    open_dialogs: int = 0
    last_pointer: int = _FIRST_POINTER
    free_pointers: list[int] = field(default_factory=list)


class _Deferred(NamedTuple):
    tick: int
    control: object
    action: Action


class Document:
    def __init__(self, live_set: LiveSet, studio: Studio) -> None:
        self.set = live_set
        self.studio = studio
        self.switches = studio.switches
        self.clock = studio.clock
        self.ledger = studio.ledger
        self.closed = False
        self.listeners = Listeners(studio.escaped)
        self.input_changed_at: dict[Track, int] = {}
        self.track_added_at: dict[Track, int] = {}
        self._pointers: dict[Model, int] = {}
        self._deferred: list[_Deferred] = []
        self._timed: list[tuple[int, Action]] = []
        self.transport = Transport(self)
        self.recorder = Recorder(self)
        self.launcher = Launcher(self)
        self.launcher.adopt_saved_state()
        if self.switches.same_pitch_overlaps == "resolved":
            for track in live_set.tracks:
                for clip in track.clips():
                    clip.notes = resolve_overlaps(clip.notes)

    def assign(self, subject: Model, name: str, value: Any) -> None:
        """Set a model field, and tell whoever listens to the property of that name."""
        if getattr(subject, name) != value:
            setattr(subject, name, value)
            self.listeners.notify(subject, name)
            if isinstance(subject, Track):
                self.recorder.tracks_changed = True
                if name == "name":
                    self.notify_routing()

    def notify_routing(self) -> None:
        """Fire every routing listener of every track, though no routing need have changed."""
        for track in (*self.set.tracks, *self.set.return_tracks, self.set.master_track):
            for name in _ROUTING_PROPERTIES:
                self.listeners.notify(track, name)

    def pointer(self, subject: Model) -> int:
        if subject not in self._pointers:
            studio = self.studio
            if studio.free_pointers:
                self._pointers[subject] = studio.free_pointers.pop()
            else:
                studio.last_pointer += _POINTER_STRIDE
                self._pointers[subject] = studio.last_pointer
        return self._pointers[subject]

    def destroy(self, subject: Model) -> None:
        subject.deleted = True
        self.listeners.forget(subject)
        if subject in self._pointers:
            self._free(self._pointers.pop(subject))

    def defer(self, control: object, action: Action) -> None:
        """Act once control has returned to Live. Writes to one control keep their order."""
        tick = self.clock.ticks + self.switches.deferred_ticks - 1
        self._deferred.append(_Deferred(tick, control, action))

    def after(self, seconds: float, action: Action) -> None:
        self._timed.append((self.clock.ns + round(seconds * SECOND), action))

    def run_until(self, ns: int) -> None:
        """Let Live's engine run. Listeners are not called."""
        clock = self.clock
        if self._deferred:
            self._land_deferred(clock.ticks)
        if ns > clock.ns:
            seconds, clock.ns = (ns - clock.ns) / SECOND, ns
            self.transport.roll(seconds)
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

    def _free(self, pointer: int) -> None:
        if self.switches.pointers_reused:
            self.studio.free_pointers.append(pointer)

    def _land_deferred(self, tick: float) -> None:
        due = [write for write in self._deferred if write.tick <= tick]
        del self._deferred[: len(due)]
        if not self.switches.deferred_in_call_order:
            rank = {write.control: -position for position, write in enumerate(due)}
            due.sort(key=lambda write: rank[write.control])
        for write in due:
            write.action()

    def _run_timed(self, until: float) -> None:
        due = [action for ns, action in self._timed if ns <= until]
        self._timed = [entry for entry in self._timed if entry[0] > until]
        for action in due:
            action()
