"""Every tool that Punchin has for Live. Declaring one in these modules is all that it takes."""

from types import ModuleType

from attrs import evolve

from .. import CANCEL_ALL, GET_COMMAND_RECEIPT, GET_EVENTS, Catalogue, Tool
from . import inspection, prompts, readers
from .hold import tools as hold
from .return_tracks import tools as return_tracks
from .reversal import tools as reversal
from .steps import clips, copies, restore, stop, tracks, transport
from .take import material
from .take import tools as take

_CANCEL_ALL_IN_LIVE = (
    "Emergency stop, in one call with no plan: releases Punchin's own holds and stops its own "
    "take. Other playback goes on, an audition too: to stop all sound, follow it with "
    "transport_stop. Safe to resend. Only on the user's word."
)


def _declared_in(*modules: ModuleType) -> list[Tool]:
    return [each for module in modules for each in vars(module).values() if isinstance(each, Tool)]


CATALOGUE = Catalogue(
    *_declared_in(prompts, readers, take, material, hold, reversal, return_tracks),
    *_declared_in(tracks, clips, copies, transport, stop, restore),
    evolve(CANCEL_ALL, description=_CANCEL_ALL_IN_LIVE),
    GET_COMMAND_RECEIPT,
    *_declared_in(inspection),
    GET_EVENTS,
)
