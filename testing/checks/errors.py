"""How a check fails."""

from typing import Literal

Invariant = Literal[
    "at_most_once", "intent_first", "confirmed_first", "inside_the_plan", "guards_hold",
    "nothing_lost", "ownership", "safe_stop", "released", "honest_receipts", "replay", "limits",
    "stops_get_through", "settles", "no_internal_error", "complete_table", "your_invariant",
]  # fmt: skip


class Violation(AssertionError):
    """An invariant was broken. After a random check, `script` reproduces it."""

    def __init__(self, invariant: Invariant, message: str, script: str = ""):
        super().__init__(invariant, message, script)
        self.invariant: Invariant = invariant
        self.message = message
        self.script = script

    def __str__(self) -> str:
        return f"{self.invariant}: {self.message}\n\n{self.script}".rstrip()


class Inapplicable(LookupError):
    """A step names a plan, track or clip that is not there. The step did nothing."""
