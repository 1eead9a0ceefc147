"""A plan that waits for its confirmation."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from .errors import Partial

R = TypeVar("R")
Reply = dict[str, Any]


class Plan(Generic[R]):
    """What Live would do. Nothing is written until `confirm`, which works for 60 seconds.

    Keep `command_id` to ask what became of it. `confirmation` holds the arguments of the confirm,
    which any client can send to `tool`, any number of times, for at most one attempt.
    """

    def __init__(
        self,
        tool: str,
        arguments: Mapping[str, Any],
        reply: Reply,
        call: Callable[[str, Mapping[str, Any]], Reply],
        receipt: Callable[[Any], R],
    ):
        self.tool = tool
        self.reply = reply
        self.details: dict[str, Any] = reply["plan"]
        self.summary: str = self.details["summary"]
        self.warnings: tuple[str, ...] = tuple(reply["warnings"])
        self.command_id: str = reply["confirmation"]["token"]
        self.confirmation: dict[str, Any] = {
            **arguments,
            "dryRun": False,
            "confirmationToken": self.command_id,
            "planHash": reply["confirmation"]["planHash"],
        }
        self._call = call
        self._receipt = receipt

    def confirm(self) -> R:
        """Attempt it, once. Confirming again gives the stored receipt and never reaches Live."""
        try:
            return self._receipt(self._call(self.tool, self.confirmation)["observed"])
        except Partial as partial:
            raise Partial(partial.reply, self._receipt(partial.receipt)) from None

    def __str__(self) -> str:
        alone = self.details["leavesAlone"]
        lines = [self.summary, *[f"Leaves alone: {alone}"] * bool(alone)]
        return "\n".join([*lines, *(f"Warning: {warning}" for warning in self.warnings)])

    def __repr__(self) -> str:
        return f"<Plan {self.command_id}: {self.summary}>"
