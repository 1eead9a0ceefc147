"""A simulated Ableton Live that hosts Remote Scripts, on the standard library alone."""

from ..als import NotALiveSet
from .als import read_als
from .builtin import builtin_set
from .ledger import Call, LiveCrashed
from .model import (
    Clip,
    LiveSet,
    Locator,
    Note,
    Parameter,
    Route,
    Scene,
    Slot,
    TakeLane,
    Track,
    WarpMarker,
)
from .simulator import Simulator
from .switches import Switches
from .user import User

__all__ = [
    "Call",
    "Clip",
    "LiveCrashed",
    "LiveSet",
    "Locator",
    "NotALiveSet",
    "Note",
    "Parameter",
    "Route",
    "Scene",
    "Simulator",
    "Slot",
    "Switches",
    "TakeLane",
    "Track",
    "User",
    "WarpMarker",
    "builtin_set",
    "read_als",
]
