"""A simulated Ableton Live that can host any Remote Script, on the standard library alone."""

from .als import read_als
from .als_xml import NotALiveSet
from .builtin import builtin_set
from .ledger import Call, LiveCrashed
from .model import Clip, LiveSet, Route, Scene, Slot, Track
from .notes import Note
from .simulator import Simulator
from .switches import Switches
from .user import User
from .warp import WarpMarker

__all__ = [
    "Call",
    "Clip",
    "LiveCrashed",
    "LiveSet",
    "NotALiveSet",
    "Note",
    "Route",
    "Scene",
    "Simulator",
    "Slot",
    "Switches",
    "Track",
    "User",
    "WarpMarker",
    "builtin_set",
    "read_als",
]
