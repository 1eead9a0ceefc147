"""The real Remote Script on a simulated Live, in this process and on virtual time."""

import time
from os import PathLike
from pathlib import Path
from random import Random, SystemRandom
from typing import Any, Self

from ..adapters.client.errors import PunchinError
from ..adapters.client.live import Live
from ..adapters.host.resources import HostResources
from ..journal import DiskStore, JournalReader, MemoryStore, Store
from ..remote_script.process import Process
from ..remote_script.surface import Surface
from ..simulator import LiveSet, NotALiveSet, Simulator, Switches, builtin_set, read_als
from .extensions import Sources, load_extensions
from .loopback import Loopback, LoopbackTransport

SetSource = LiveSet | str | PathLike[str] | None

_SEEDED_EPOCH = 1_700_000_000.0


class UnreadableSet(PunchinError, NotALiveSet):
    """The simulator's own error, which cannot know of Punchin's."""


def open_set(source: SetSource) -> LiveSet:
    """The built-in Set, a Set built in Python, or an `.als` file, which is only read."""
    if source is None:
        return builtin_set()
    try:
        return source if isinstance(source, LiveSet) else read_als(Path(source))
    except NotALiveSet as error:
        raise UnreadableSet(str(error)) from None


def load_punchin(simulator: Simulator, process: Process) -> None:
    """Select Punchin in one more Control Surface slot. A failure to start raises."""

    def create_instance(c_instance: Any) -> Surface:
        surface = Surface(c_instance)
        process.attach(surface, simulator.live)
        return surface

    simulator.load_script(create_instance)


class VirtualClock:
    """The simulator's time. Set `epoch_at_zero` to change the wall clock."""

    def __init__(self, simulator: Simulator, epoch_at_zero: float):
        self._simulator = simulator
        self.epoch_at_zero = epoch_at_zero

    def now(self) -> float:
        return self._simulator.now

    def epoch(self) -> float:
        return self.epoch_at_zero + self._simulator.now


class Simulation:
    """A simulated Live with Punchin loaded. With a `seed`, every ID and time repeats."""

    def __init__(
        self,
        live_set: SetSource = None,
        *,
        switches: Switches | None = None,
        store: Store | None = None,
        seed: int | None = None,
        extensions: Sources = (),
    ):
        self.simulator = Simulator(open_set(live_set), switches or Switches())
        self.extensions = load_extensions(extensions, self.simulator.live)
        self.store = MemoryStore() if store is None else store
        self.clock = VirtualClock(self.simulator, time.time() if seed is None else _SEEDED_EPOCH)
        self.loopback = Loopback(self.clock.now, lambda: self.simulator.step())
        ids = SystemRandom() if seed is None else Random(seed)
        self.resources = HostResources(
            store=self.store, listen=self.loopback.listen, clock=self.clock, ids=ids
        )
        self.resources.instance = f"{ids.getrandbits(48):012x}"
        self.start_script()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def connect(self) -> Live:
        """One more client."""
        return Live(LoopbackTransport(self.loopback), archive=JournalReader(self.store))

    def start_script(self) -> None:
        self.process = Process(self.resources, self.extensions)
        load_punchin(self.simulator, self.process)

    def kill_script(self) -> None:
        """End the script with no last word, as a crash does. The simulated Live carries on."""
        self.simulator.kill_scripts()
        if self.loopback.inbox:
            self.loopback.inbox.close()

    def close(self) -> None:
        self.simulator.close()


class SimulatedLive(Live):
    """A client that owns its simulated Live. Time moves only while it waits, or by `advance`."""

    def __init__(self, simulation: Simulation):
        transport = LoopbackTransport(simulation.loopback)
        super().__init__(transport, archive=JournalReader(simulation.store))
        self.simulation = simulation
        self.simulator = simulation.simulator

    def close(self) -> None:
        super().close()
        self.simulation.close()


def simulate(
    live_set: SetSource = None,
    *,
    switches: Switches | None = None,
    journal: Store | str | PathLike[str] | None = None,
    seed: int | None = None,
    extensions: Sources = (),
) -> SimulatedLive:
    """A client of a simulated Live. Its journal stays in memory unless `journal` names a folder.

    Each of the `extensions` is a file, a package's folder, a module or a `Feature`.
    """
    store = DiskStore(Path(journal)) if isinstance(journal, str | PathLike) else journal
    return SimulatedLive(
        Simulation(live_set, switches=switches, store=store, seed=seed, extensions=extensions)
    )
