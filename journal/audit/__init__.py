"""Questions put to a journal, with Live running or not. Only pruning and notes write."""

from ...core.note_changes import NoteChange, NoteChanges
from .audit import Audit
from .commands import DamageWarning, Listing
from .files import Problem
from .filters import Filter
from .json_data import plain
from .pruning import Pruning
from .results import Account, Command, ExportedRecord, NativeCall, Transition
from .runs import Run
from .verification import Verification

__all__ = [
    "Account",
    "Audit",
    "Command",
    "DamageWarning",
    "ExportedRecord",
    "Filter",
    "Listing",
    "NativeCall",
    "NoteChange",
    "NoteChanges",
    "Problem",
    "Pruning",
    "Run",
    "Transition",
    "Verification",
    "plain",
]
