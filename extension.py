"""All that an extension is written from: `from punchin.extension import ...`.

`punchin install --with` points such an import at the copy of Punchin that runs in Live.
"""

# ruff: noqa: F403 - the core's own list is the one that is kept up
from . import core
from .core import *
from .core.live import codes, controls, guards
from .core.live.meanings import CLIP, END, LENGTH, PLACE, SESSION_CLIP, SLOT, START, TRACK
from .core.live.native import Native, is_deleted
from .core.live.observations import Clip, Music, Slot, Span, Track, Transport
from .core.live.ruler import Ruler, ruler_of
from .core.live.undo import undo_step
from .core.live.world import LiveContext, LiveWorld
from .core.workflows.parameter_move.feature import parameter_move
from .core.workflows.parameter_move.state import Move, MoveReceipt, MoveRequest

__all__ = [
    "CLIP",
    "END",
    "LENGTH",
    "PLACE",
    "SESSION_CLIP",
    "SLOT",
    "START",
    "TRACK",
    "Clip",
    "LiveContext",
    "LiveWorld",
    "Move",
    "MoveReceipt",
    "MoveRequest",
    "Music",
    "Native",
    "Ruler",
    "Slot",
    "Span",
    "Track",
    "Transport",
    "codes",
    "controls",
    "guards",
    "is_deleted",
    "parameter_move",
    "ruler_of",
    "undo_step",
]
__all__ += core.__all__
