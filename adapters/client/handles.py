"""A take or a hold: its receipt at one moment, and the ways to follow or end it."""

import math
from typing import Any, ClassVar, Self

from attrs import asdict, field, frozen

from ...core import Outcome
from ...core.codec import from_wire, to_wire
from ...core.live.receipts import HoldReceipt, TakeReceipt
from ...core.refusals import OUTCOME_UNKNOWN, Refusal
from .client import Client
from .errors import Partial, StillRunning, from_refusal

_POLL_SECONDS = 5.0


class Handle:
    """The methods return a newer receipt; this one never changes."""

    __slots__ = ()

    receipt_class: ClassVar[type]
    id_argument: ClassVar[str]
    read_tool: ClassVar[str]
    finish_tool: ClassVar[str]

    client: Client
    outcome: Outcome

    @property
    def id(self) -> str:
        """The handle's ID, which is also the ID of the command that started it."""
        return to_wire(self._receipt())[self.id_argument]

    @classmethod
    def of(cls, client: Client, raw: Any) -> Self:
        fields = asdict(from_wire(raw, cls.receipt_class), recurse=False)
        return cls(**fields, client=client)  # pyright: ignore[reportCallIssue]

    def refresh(self, wait: float = 0.0) -> Self:
        """How it stands now, or as soon within `wait` seconds as it settles."""
        arguments = {self.id_argument: self.id, "waitSeconds": wait}
        return self.of(self.client, self.client.call(self.read_tool, arguments))

    def wait(self, timeout: float | None = None) -> Self:
        """Wait for it to end as planned. Any other ending raises `Partial` or `OutcomeUnknown`."""
        latest = self._settled(timeout)
        if latest.outcome == "partial":
            raise latest._partial()
        return latest

    def cancel(self, timeout: float | None = None) -> Self:
        """End it early, or retry a failed ending. Raises `Partial` unless it is seen to end."""
        self._finish(cancel=True)
        latest = self._settled(timeout)
        if getattr(latest, "status", "") in ("cleanup_failed", "ownership_lost"):
            raise latest._partial()
        return latest

    def finish(self) -> Self:
        """Release an ended handle. Its clips stay, and the journal keeps its receipt."""
        return self._finish(cancel=False)

    def _finish(self, *, cancel: bool) -> Self:
        plan = self.client.plan(self.finish_tool, **{self.id_argument: self.id}, cancel=cancel)
        try:
            return self.of(self.client, plan.confirm())
        except Partial as partial:
            raise Partial(partial.reply, self.of(self.client, partial.receipt)) from None

    def _settled(self, timeout: float | None) -> Self:
        now = self.client.transport.now
        give_up = now() + (math.inf if timeout is None else timeout)
        while (
            latest := self.refresh(max(min(give_up - now(), _POLL_SECONDS), 0))
        ).outcome == "pending":
            if now() >= give_up:
                raise StillRunning(f"{self.id} is still under way in Live after {timeout:g} s.")
        if latest.outcome == "unknown":
            blocker = OUTCOME_UNKNOWN(f"How {self.id} ended is not recorded.", commandId=self.id)
            raise from_refusal(Refusal(blocker, outcome="unknown", command_id=self.id))
        return latest

    def _receipt(self) -> object:
        fields: Any = self
        return self.receipt_class(
            **asdict(fields, recurse=False, filter=lambda f, _: f.name != "client")
        )

    def _partial(self) -> Partial:
        reply = {"commandId": self.id, "outcome": "partial", "observed": to_wire(self._receipt())}
        return Partial(reply, self)


@frozen(kw_only=True)
class Take(TakeReceipt, Handle):
    client: Client = field(eq=False, repr=False)

    receipt_class = TakeReceipt
    id_argument = "takeId"
    read_tool = "get_arrangement_take"
    finish_tool = "finish_arrangement_take"


@frozen(kw_only=True)
class Hold(HoldReceipt, Handle):
    client: Client = field(eq=False, repr=False)

    receipt_class = HoldReceipt
    id_argument = "holdId"
    read_tool = "get_session_clip_hold"
    finish_tool = "finish_session_clip_hold"
