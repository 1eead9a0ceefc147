"""One client's share of Live's connections. Each exchange under way takes one of them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

from .abandoning import SLICE_SECONDS, stop_if_abandoned
from .errors import NoAnswer

_LOOK_SECONDS = 0.1


class Lane:
    """Room for some exchanges. A semaphore could deadlock a signal handler that cancels a hold."""

    def __init__(self, width: int):
        self._room: SimpleQueue[bool] = SimpleQueue()
        for _ in range(width):
            self._room.put(True)

    @contextmanager
    def if_free_within(self, seconds: float) -> Iterator[bool]:
        give_up, entered = time.monotonic() + seconds, False
        try:
            while not entered:
                stop_if_abandoned()
                with suppress(Empty):
                    entered = self._room.get(timeout=SLICE_SECONDS)
                if time.monotonic() >= give_up:
                    break
            yield entered
        finally:
            if entered:
                self._room.put(True)

    @contextmanager
    def entered(self, timeout: float) -> Iterator[None]:
        with self.if_free_within(timeout) as entered:
            if not entered:
                raise NoAnswer(f"Live did not answer this client's earlier calls in {timeout:g} s.")
            yield


class Lanes:
    """Twelve exchanges in all, kept apart so that nothing queues behind a wait."""

    def __init__(self) -> None:
        self.calls, self.emergency = Lane(5), Lane(1)
        self._waits, self._looks = Lane(4), Lane(2)

    @contextmanager
    def waiting(self, seconds: float, timeout: float) -> Iterator[float]:
        """How long Live may keep a request. With no room for that, it pauses and then looks."""
        with self._waits.if_free_within(_LOOK_SECONDS) as entered:
            if entered:
                yield seconds
            else:
                with self._looks.entered(timeout):
                    yield 0.0
