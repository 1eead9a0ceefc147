"""Questions put to a journal, with Live running or not. Only pruning changes anything."""

from .accounts import Account, NativeCall, Step
from .audit import Audit
from .commands import Command, DamageWarning, Listing
from .files import Problem
from .filters import Filter
from .plain import plain
from .pruning import Pruning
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
