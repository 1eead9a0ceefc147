"""Serving a catalogue of your own over ZeroMQ, from an ordinary Python program."""

import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from ..core import Catalogue, World
from .host.host import Host
from .host.resources import HostResources

TICK_SECONDS = 0.01

_log = logging.getLogger("punchin")


@contextmanager
def serve(catalogue: Catalogue, world: World, home: str | PathLike[str]) -> Iterator[None]:
    """Tick an engine in a thread of its own, which makes every call on `world`.

    The journal and the connection file go under `home`, where `punchin.connect(home=home)` looks.
    Leaving the block, which SIGTERM does too, unloads whatever is under way.
    """
    name = type(world).__name__
    resources = HostResources.at(Path(home), serves=f"world {name}")
    host = Host(catalogue, world, resources, title=name, log=_log.error)
    stop = threading.Event()

    def tick_until_stopped() -> None:
        while not stop.wait(TICK_SECONDS):
            try:
                host.tick()
            except Exception:
                _log.exception("A tick failed")

    thread = threading.Thread(target=tick_until_stopped, name="punchin", daemon=True)
    thread.start()
    try:
        with _leaving_on_sigterm():
            yield
    finally:
        stop.set()
        thread.join()
        host.close()


@contextmanager
def _leaving_on_sigterm() -> Iterator[None]:
    """By default it ends the process on the spot, with whatever was switched on still on."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
