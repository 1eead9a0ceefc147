"""Drive Ableton Live safely: plan, confirm, attempt once, observe, journal.

Names load on first use, so that `import punchin.core` brings in no sockets and no simulator.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .adapters.auditing import audit
    from .adapters.client.arguments import JsonObject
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
    from .adapters.client.events import AsyncEvents, Events, Update
    from .adapters.client.handles import AsyncHandle, Handle
    from .adapters.client.live import Live, connect
    from .adapters.client.live.asynchronous import AsyncLive, connect_async
    from .adapters.client.live.holds import AsyncHold, Hold
    from .adapters.client.live.jobs import AsyncJob, Job
    from .adapters.client.live.reading import Clip
    from .adapters.client.live.show import AsyncShow, Show
    from .adapters.client.live.takes import AsyncTake, Take
    from .adapters.client.plan import AsyncPlan, Plan
    from .adapters.client.transports import Transport
    from .core.kernel.refusals import Blocker
    from .core.live.observations import Track
    from .core.version import VERSION as VERSION
    from .core.workflows.notes.receipt import NoteEditReceipt, ReversalReceipt
    from .core.workflows.return_tracks.receipt import ReturnReceipt
    from .core.workflows.revert.receipt import RevertReceipt
    from .core.workflows.show.receipt import ShowChange
    from .core.workflows.take.material import TakeInspection
    from .core.workflows.writes.receipt import WriteReceipt
    from .testing.simulation import simulate

_HOMES = {
    "AsyncEvents": ".adapters.client.events",
    "AsyncHandle": ".adapters.client.handles",
    "AsyncHold": ".adapters.client.live.holds",
    "AsyncJob": ".adapters.client.live.jobs",
    "AsyncLive": ".adapters.client.live.asynchronous",
    "AsyncPlan": ".adapters.client.plan",
    "AsyncShow": ".adapters.client.live.show",
    "AsyncTake": ".adapters.client.live.takes",
    "Blocker": ".core.kernel.refusals",
    "Client": ".adapters.client.client",
    "Clip": ".adapters.client.live",
    "Events": ".adapters.client.events",
    "Handle": ".adapters.client.handles",
    "Hold": ".adapters.client.live",
    "Job": ".adapters.client.live.jobs",
    "JsonObject": ".adapters.client.arguments",
    "Live": ".adapters.client.live",
    "NoAnswer": ".adapters.client.errors",
    "NotConnected": ".adapters.client.errors",
    "NoteEditReceipt": ".core.workflows.notes.receipt",
    "OutcomeUnknown": ".adapters.client.errors",
    "Partial": ".adapters.client.errors",
    "Plan": ".adapters.client.plan",
    "PunchinError": ".adapters.client.errors",
    "Refused": ".adapters.client.errors",
    "ReturnReceipt": ".core.workflows.return_tracks.receipt",
    "ReversalReceipt": ".core.workflows.notes.receipt",
    "RevertReceipt": ".core.workflows.revert.receipt",
    "Show": ".adapters.client.live.show",
    "ShowChange": ".core.workflows.show.receipt",
    "StillRunning": ".adapters.client.errors",
    "Take": ".adapters.client.live",
    "TakeInspection": ".core.workflows.take.material",
    "Track": ".core.live.observations",
    "Transport": ".adapters.client.transports",
    "Update": ".adapters.client.events",
    "VERSION": ".core.version",
    "WriteReceipt": ".core.workflows.writes.receipt",
    "audit": ".adapters.auditing",
    "connect": ".adapters.client.live",
    "connect_async": ".adapters.client.live.asynchronous",
    "simulate": ".testing.simulation",
}

__all__ = [
    "VERSION",
    "AsyncEvents",
    "AsyncHandle",
    "AsyncHold",
    "AsyncJob",
    "AsyncLive",
    "AsyncPlan",
    "AsyncShow",
    "AsyncTake",
    "Blocker",
    "Client",
    "Clip",
    "Events",
    "Handle",
    "Hold",
    "Job",
    "JsonObject",
    "Live",
    "NoAnswer",
    "NotConnected",
    "NoteEditReceipt",
    "OutcomeUnknown",
    "Partial",
    "Plan",
    "PunchinError",
    "Refused",
    "ReturnReceipt",
    "ReversalReceipt",
    "RevertReceipt",
    "Show",
    "ShowChange",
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
