"""Keeping heavy work out of the way of a stop, a release or a cue that is about to be due."""

import math

from ..kernel.ports import Clock
from ..kernel.tools import Snapshot
from .commands import Command, CommandTable

# The longest that a request or a readback takes, and a tick.
_AHEAD_SECONDS = 0.06
# One due time after another, or a playhead that stands just short of one, must not starve the rest.
_LONGEST_SECONDS = 0.25


class Lull:
    def __init__(self, table: CommandTable, clock: Clock):
        self._table, self._clock = table, clock
        self._since = math.inf

    def expect(self, command: Command) -> None:
        """Note when it is next due, going by what it has just seen."""
        if not (due_in := command.workflow.due_in):
            return
        now, (phase, data) = self._clock.now(), command.state
        left = due_in(Snapshot(command.id, phase, data, command.outcome, command.glimpsed, now))
        command.due = None if left is None else now + left
        self._since = min(self._since, now) if self._is_near(now) else math.inf

    def is_on(self) -> bool:
        now = self._clock.now()
        return self._is_near(now) and now - self._since < _LONGEST_SECONDS

    def _is_near(self, now: float) -> bool:
        dues = (each.due for each in self._table.active.values())
        return any(due is not None and abs(due - now) < _AHEAD_SECONDS for due in dues)
