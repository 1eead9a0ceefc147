"""Threads for callers that must not block. The standard pool would not do: it has a fixed size,
which long waits fill, and the interpreter joins its threads before it exits."""

import os
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

from .abandoning import abandoned_when

T = TypeVar("T")
_Jobs = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]

_MOST_IDLE = 4
_idle: deque[_Jobs] = deque()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def submit(work: Callable[[], T]) -> Future[T]:
    """Start `work` at once. Cancelling the future ends it at its next `stop_if_abandoned`."""
    try:
        jobs = _idle.pop()
    except IndexError:
        jobs = _Jobs()
        threading.Thread(target=_serve, args=(jobs,), name="punchin", daemon=True).start()
    future: Future[T] = Future()
    jobs.put((work, future))
    return future


def _serve(jobs: _Jobs) -> None:
    while True:
        _run(*jobs.get())
        if len(_idle) >= _MOST_IDLE:
            return
        _idle.append(jobs)


def _run(work: Callable[[], T], future: Future[T]) -> None:
    # The future stays pending while the work runs, because a running one cannot be cancelled.
    try:
        with abandoned_when(future.cancelled):
            result = work()
    except BaseException as error:
        if future.set_running_or_notify_cancel():
            future.set_exception(error)
    else:
        if future.set_running_or_notify_cancel():
            future.set_result(result)
