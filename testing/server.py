"""A simulated Live on the wall clock, with a real socket and a journal on disk."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from ..adapters.host.resources import HostResources
from ..remote_script.process import Process
from ..simulator import Simulator, Switches
from .extensions import Sources, load_extensions
from .simulation import SetSource, load_punchin, open_set


@contextmanager
def serve_simulator(
    home: str | PathLike[str],
    live_set: SetSource = None,
    switches: Switches | None = None,
    *,
    extensions: Sources = (),
) -> Iterator[Simulator]:
    """Serve in a thread, for `punchin.connect(home=home)`. Touch it only through `submit`."""
    stop = threading.Event()
    with Simulator(open_set(live_set), switches or Switches()) as simulator:
        loaded = load_extensions(extensions, simulator.live)
        load_punchin(simulator, Process(HostResources.at(Path(home)), loaded))
        thread = threading.Thread(target=simulator.serve, args=(stop.is_set,), daemon=True)
        thread.start()
        try:
            yield simulator
        finally:
            stop.set()
            thread.join()
