"""What a client needs from whatever carries its requests."""

from typing import Protocol


class Transport(Protocol):
    """Carries bytes to one server and back. It never sends anything twice.

    It may also have `exchange_async`, the same as a coroutine, which spares asyncio a thread; and
    `why_silent`, a sentence for when no answer comes.
    """

    def exchange(self, request: bytes, timeout: float) -> bytes | None:
        """Send `request` once and return its reply, or None if none came in `timeout` seconds.

        None says nothing about whether the request arrived. `NotConnected` is raised only when
        it was certainly not sent, and as `NoAnswer` if waiting may help.
        A late reply is never taken for a later request's. Several threads may exchange at once,
        and none waits for another's reply.
        """
        ...

    def now(self) -> float:
        """Monotonic seconds, on the clock that time-outs use."""
        ...

    def close(self) -> None:
        """End the exchanges under way and refuse new ones. It cancels no command."""
        ...
