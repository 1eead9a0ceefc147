"""Making a plan, and confirming or withdrawing it."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ...core.kernel.codec import Reply, camel_case
from ...core.kernel.refusals import INVALID_ARGUMENTS, NEVER_RAN, STALE_VERSION, Refusal
from .arguments import mistaken, plain
from .driver import run_blocking
from .errors import Partial, Refused, from_refusal
from .requester import Requester

R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)

_VERSION_RETRIES = 8
_LONG_AGO = -1e18


class PlanFacts:
    """What would be done. Nothing is written until `confirm`, which works for 60 seconds.

    Keep `command_id` to ask what became of it. `confirmation` holds the arguments of the confirm,
    which any client can send to `tool`, any number of times, for at most one attempt.
    """

    def __init__(self, tool: str, arguments: Mapping[str, Any], reply: Reply):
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

    @property
    def steps(self) -> tuple[str, ...]:
        """Numbered, if it runs other commands."""
        summaries = pairwise([None, *(step["summary"] for step in self.details.get("steps", ()))])
        return tuple(
            f"{number}. {'The same again.' if summary == previous else summary}"
            for number, (previous, summary) in enumerate(summaries, 1)
        )

    def __str__(self) -> str:
        alone = self.details["leavesAlone"]
        lines = [self.summary, *self.steps, *[f"Leaves alone: {alone}"] * bool(alone)]
        lines += (f"Warning: {warning}" for warning in self.warnings)
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<Plan {self.command_id}: {self.summary}>"

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            """Explains the commonest slip: using a plan as the handle that it would start."""
            advice = " Only confirm() starts it, and returns its handle or receipt."
            raise AttributeError(f"A plan has no {name!r}.{advice}")


class AsyncPlan(PlanFacts, Generic[R_co]):
    """A plan whose methods are awaited."""

    def __init__(
        self,
        tool: str,
        arguments: Mapping[str, Any],
        reply: Reply,
        requester: Requester,
        receipt: Callable[[Any], R_co],
    ):
        super().__init__(tool, arguments, reply)
        self._requester, self._receipt = requester, receipt

    async def confirm(self) -> R_co:
        """Attempt it, once. If this is cancelled it may have run: confirm again, or withdraw."""
        try:
            return await self._receipt_in(await self._requester.call(self.tool, self.confirmation))
        except Partial as partial:
            raise Partial(partial.reply, await self._receipt_in(partial.reply)) from None

    async def withdraw(self) -> R_co | None:
        """Make sure that it starts no more. None if it never ran; otherwise its receipt.

        It is a confirm whose deadline has passed, which spends the token and can start nothing.
        """
        if self.confirmation.get("cancel"):
            raise mistaken(self, "a plan with a deadline", "A cancel has none; let it expire.")
        try:
            reply = await self._requester.call(self.tool, self.confirmation, deadline=_LONG_AGO)
        except Partial as partial:
            reply = partial.reply
        except Refused as refused:
            if refused.command_id == self.command_id and refused.outcome in NEVER_RAN:
                return None
            raise
        return await self._receipt_in(reply)

    async def _receipt_in(self, reply: Reply) -> R_co:
        observed = reply["observed"]
        return await self._requester.parse(observed, self._receipt, started=self.command_id)

    def _blocking_form(self) -> "Plan[Any]":
        return Plan(self)


class Plan(PlanFacts, Generic[R_co]):
    """A plan in a blocking program."""

    def __init__(self, awaitable: AsyncPlan[object]):
        super().__init__(awaitable.tool, awaitable.confirmation, awaitable.reply)
        self.confirmation = awaitable.confirmation
        self._awaitable = awaitable

    def confirm(self) -> R_co:
        """Attempt it, once. Confirming again gives the stored receipt and writes nothing."""
        return run_blocking(self._awaitable.confirm())

    def withdraw(self) -> R_co | None:
        """Make sure that it starts no more. None if it never ran; otherwise its receipt."""
        return run_blocking(self._awaitable.withdraw())


async def make_plan(
    requester: Requester,
    tool: str,
    named: Mapping[str, Any],
    receipt: Callable[[Any], R],
    wire_name: Callable[[str], str] = camel_case,
) -> AsyncPlan[R]:
    """Plan with the caller's keywords. `receipt` makes the confirm's result of the wire's."""
    own = {wire_name(name): plain(value) for name, value in named.items() if value is not None}
    if own.keys() & {"confirmationToken", "planHash"}:
        found = "A token is for a confirm, and this would be a new plan. Send it with call()."
        raise from_refusal(Refusal(INVALID_ARGUMENTS(found)))
    retries = 0 if "expectedStateVersion" in own else _VERSION_RETRIES
    protocol = requester.protocol
    if protocol.state_version is None:
        await requester.call("ping")
    while True:
        arguments = {"expectedStateVersion": protocol.state_version, **own, "dryRun": True}
        try:
            reply = await requester.call(tool, arguments)
            resolved = reply.get("confirmCall", {}).get("arguments", arguments)
            return AsyncPlan(tool, resolved, reply, requester, receipt)
        except Refused as refused:
            if refused.code != STALE_VERSION.name or not retries:
                refused.keywords = {wire_name(name): name for name in named}
                raise
            retries -= 1
