"""Drive Ableton Live safely: plan, confirm, attempt once, observe, journal.

Names load on first use, so that `import punchin.core` brings in no sockets and no simulator.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .adapters.auditing import audit
    from .adapters.client.asynchronous import (
        AsyncEvents,
        AsyncHandle,
        AsyncHold,
        AsyncLive,
        AsyncPlan,
        AsyncTake,
        connect_async,
    )
    from .adapters.client.client import Client
    from .adapters.client.errors import (
        NoAnswer,
        NotConnected,
        OutcomeUnknown,
        Partial,
        PunchinError,
        Refused,
        StillRunning,
    )
    from .adapters.client.events import Events
    from .adapters.client.handles import Handle, Hold, Take
    from .adapters.client.live import Live, connect
    from .adapters.client.plan import Plan
    from .adapters.client.reading import Clip
    from .adapters.client.transport import Transport
    from .core.builtin.history import Update
    from .core.kernel.refusals import Blocker
    from .core.live.observations import Track
    from .core.live.receipts import ReturnReceipt, ReversalReceipt, WriteReceipt
    from .core.version import VERSION as VERSION
    from .core.workflows.take.material import TakeInspection
    from .testing.simulation import simulate

_HOMES = {
    "AsyncEvents": ".adapters.client.asynchronous",
    "AsyncHandle": ".adapters.client.asynchronous",
    "AsyncHold": ".adapters.client.asynchronous",
    "AsyncLive": ".adapters.client.asynchronous",
    "AsyncPlan": ".adapters.client.asynchronous",
    "AsyncTake": ".adapters.client.asynchronous",
    "Blocker": ".core.kernel.refusals",
    "Client": ".adapters.client.client",
    "Clip": ".adapters.client.reading",
    "Events": ".adapters.client.events",
    "Handle": ".adapters.client.handles",
    "Hold": ".adapters.client.handles",
    "Live": ".adapters.client.live",
    "NoAnswer": ".adapters.client.errors",
    "NotConnected": ".adapters.client.errors",
    "OutcomeUnknown": ".adapters.client.errors",
    "Partial": ".adapters.client.errors",
    "Plan": ".adapters.client.plan",
    "PunchinError": ".adapters.client.errors",
    "Refused": ".adapters.client.errors",
    "ReturnReceipt": ".core.live.receipts",
    "ReversalReceipt": ".core.live.receipts",
    "StillRunning": ".adapters.client.errors",
    "Take": ".adapters.client.handles",
    "TakeInspection": ".core.workflows.take.material",
    "Track": ".core.live.observations",
    "Transport": ".adapters.client.transport",
    "Update": ".core.builtin.history",
    "VERSION": ".core.version",
    "WriteReceipt": ".core.live.receipts",
    "audit": ".adapters.auditing",
    "connect": ".adapters.client.live",
    "connect_async": ".adapters.client.asynchronous",
    "simulate": ".testing.simulation",
}

__all__ = [
    "VERSION",
    "AsyncEvents",
    "AsyncHandle",
    "AsyncHold",
    "AsyncLive",
    "AsyncPlan",
    "AsyncTake",
    "Blocker",
    "Client",
    "Clip",
    "Events",
    "Handle",
    "Hold",
    "Live",
    "NoAnswer",
    "NotConnected",
    "OutcomeUnknown",
    "Partial",
    "Plan",
    "PunchinError",
    "Refused",
    "ReturnReceipt",
    "ReversalReceipt",
    "StillRunning",
    "Take",
    "TakeInspection",
    "Track",
    "Transport",
    "Update",
    "WriteReceipt",
    "audit",
    "connect",
    "connect_async",
    "simulate",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return __all__
