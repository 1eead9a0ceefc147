"""Questions put to a journal, with Live running or not. Only pruning changes anything."""

from .audit import Audit
from .commands import DamageWarning, Listing
from .files import Problem
from .filters import Filter
from .plain import plain
from .pruning import Pruning
from .results import Account, Command, NativeCall, Step
from .reversals import NoteChange, NoteChanges
from .runs import Run
from .verification import Verification

__all__ = [
    "Account",
    "Audit",
    "Command",
    "DamageWarning",
    "Filter",
    "Listing",
    "NativeCall",
    "NoteChange",
    "NoteChanges",
    "Problem",
    "Pruning",
    "Run",
    "Step",
    "Verification",
    "plain",
]
