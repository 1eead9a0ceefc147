"""The pure core: values in, values out. No I/O, no clock, no chance, and nothing of Live.

Punchin's own workflows are in `punchin.core.workflows`, built from the names below.
"""

from .builtin import sequence
from .builtin.cancellation import CANCEL_ALL, handle_finisher
from .builtin.handles import handle_reader
from .builtin.history import GET_COMMAND_RECEIPT, GET_EVENTS
from .builtin.sending import handle_input
from .engine.engine import Engine
from .kernel import composition
from .kernel.catalogue import Catalogue, Feature, declared_in
from .kernel.codec import MUST_HOLD
from .kernel.composition import Subcommand
from .kernel.context import CommandView, Context, Preview
from .kernel.explanations import Explanation, Leftover
from .kernel.inputs import (
    Call,
    Cancel,
    Confirmed,
    Elapsed,
    Observed,
    Performed,
    Restarted,
    Started,
    Unload,
    Unreadable,
    a_call_failed,
    after,
    overdue,
)
from .kernel.machine import Adjustment, Decision, Effect, Event, Facts, Machine, Row, State
from .kernel.ports import Record, World
from .kernel.projections import Projection
from .kernel.prompts import Prompt
from .kernel.proposals import EVERYTHING, Change, Claims, Proposal, Target
from .kernel.refusals import Blocker, Code, NextCall, Outcome, Refusal
from .kernel.reverts import PastCommand, Reversion
from .kernel.tools import (
    HandleRules,
    NoArguments,
    Reader,
    Snapshot,
    Tool,
    Workflow,
    argument,
    reader,
)

__all__ = [
    "CANCEL_ALL",
    "EVERYTHING",
    "GET_COMMAND_RECEIPT",
    "GET_EVENTS",
    "MUST_HOLD",
    "Adjustment",
    "Blocker",
    "Call",
    "Cancel",
    "Catalogue",
    "Change",
    "Claims",
    "Code",
    "CommandView",
    "Confirmed",
    "Context",
    "Decision",
    "Effect",
    "Elapsed",
    "Engine",
    "Event",
    "Explanation",
    "Facts",
    "Feature",
    "HandleRules",
    "Leftover",
    "Machine",
    "NextCall",
    "NoArguments",
    "Observed",
    "Outcome",
    "PastCommand",
    "Performed",
    "Preview",
    "Projection",
    "Prompt",
    "Proposal",
    "Reader",
    "Record",
    "Refusal",
    "Restarted",
    "Reversion",
    "Row",
    "Snapshot",
    "Started",
    "State",
    "Subcommand",
    "Target",
    "Tool",
    "Unload",
    "Unreadable",
    "Workflow",
    "World",
    "a_call_failed",
    "after",
    "argument",
    "composition",
    "declared_in",
    "handle_finisher",
    "handle_input",
    "handle_reader",
    "overdue",
    "reader",
    "sequence",
]
