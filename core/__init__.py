"""The pure core: values in, values out. No I/O, no clock, no chance, and nothing of Live.

Punchin's own workflows are in `punchin.core.workflows`, built from the names below.
"""

from .engine import Engine
from .finishing import CANCEL_ALL, handle_finisher
from .handles import handle_reader
from .history import GET_COMMAND_RECEIPT, GET_EVENTS
from .inputs import (
    Call,
    Cancel,
    Confirmed,
    Observed,
    Performed,
    Unload,
    Unreadable,
    a_call_failed,
    overdue,
)
from .machine import Decision, Effect, Event, Facts, Machine, Row, State
from .ports import World
from .proposals import EVERYTHING, Change, Claims, Proposal, Target
from .refusals import Blocker, Code, Outcome, Refusal
from .runner import Context
from .tools import Catalogue, HandleRules, NoArguments, Reader, Snapshot, Tool, Workflow, argument

__all__ = [
    "CANCEL_ALL",
    "EVERYTHING",
    "GET_COMMAND_RECEIPT",
    "GET_EVENTS",
    "Blocker",
    "Call",
    "Cancel",
    "Catalogue",
    "Change",
    "Claims",
    "Code",
    "Confirmed",
    "Context",
    "Decision",
    "Effect",
    "Engine",
    "Event",
    "Facts",
    "HandleRules",
    "Machine",
    "NoArguments",
    "Observed",
    "Outcome",
    "Performed",
    "Proposal",
    "Reader",
    "Refusal",
    "Row",
    "Snapshot",
    "State",
    "Target",
    "Tool",
    "Unload",
    "Unreadable",
    "Workflow",
    "World",
    "a_call_failed",
    "argument",
    "handle_finisher",
    "handle_reader",
    "overdue",
]
