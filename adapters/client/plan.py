"""A plan that waits for its confirmation."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ...core.kernel.codec import Reply
from ...core.kernel.refusals import NEVER_RAN
from .arguments import mistaken
from .errors import Partial, Refused
from .terms import in_python_terms

R = TypeVar("R")


class Unconfirmed:
    """Explains the commonest slip: using a plan as the take or hold that it would start."""

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            advice = " Only confirm() starts it, and returns the take, hold or receipt."
            raise AttributeError(f"A plan has no {name!r}.{advice}")


class Plan(Unconfirmed, Generic[R]):
    """What Live would do. Nothing is written until `confirm`, which works for 60 seconds.

    Keep `command_id` to ask what became of it. `confirmation` holds the arguments of the confirm,
    which any client can send to `tool`, any number of times, for at most one attempt.
    """

    def __init__(
        self,
        tool: str,
        arguments: Mapping[str, Any],
        reply: Reply,
        send: Callable[[str, dict[str, Any], bool], Reply],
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
        self._send = send
        self._receipt = receipt

    def confirm(self) -> R:
        """Attempt it, once. Confirming again gives the stored receipt and never reaches Live."""
        try:
            return self._receipt(self._send(self.tool, self.confirmation, False)["observed"])
        except Partial as partial:
            raise Partial(partial.reply, self._receipt(partial.receipt)) from None

    def withdraw(self) -> R | None:
        """Make sure that it starts no more. None if it never ran; otherwise its receipt.

        It is a confirm whose deadline has passed, which spends the token and can start nothing.
        """
        if self.confirmation.get("cancel"):
            raise mistaken(self, "a plan with a deadline", "A cancel has none; let it expire.")
        try:
            return self._receipt(self._send(self.tool, self.confirmation, True)["observed"])
        except Partial as partial:
            return self._receipt(partial.receipt)
        except Refused as refused:
            if refused.command_id == self.command_id and refused.outcome in NEVER_RAN:
                return None
            raise

    def __str__(self) -> str:
        alone = self.details["leavesAlone"]
        lines = [self.summary, *[f"Leaves alone: {alone}"] * bool(alone)]
        lines += (f"Warning: {warning}" for warning in self.warnings)
        return "\n".join(map(in_python_terms, lines))

    def __repr__(self) -> str:
        return f"<Plan {self.command_id}: {self.summary}>"
