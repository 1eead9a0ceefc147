"""A take or a hold: its receipt at one moment, and the ways to follow or end it."""

import math
from contextlib import suppress
from typing import Any, ClassVar, Self

from attrs import asdict, field, frozen

from ...core.codec import from_wire, to_wire
from ...core.live.receipts import HoldReceipt, TakeReceipt
from ...core.refusals import HANDLE_LOST, OUTCOME_UNKNOWN, Outcome, Refusal
from ...core.stories import look_up
from .arguments import plain
from .client import Client
from .errors import NoAnswer, NotConnected, Partial, Refused, StillRunning, from_refusal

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
        query = {self.id_argument: self.id, "waitSeconds": plain(wait)}
        try:
            return self.of(self.client, self.client.call(self.read_tool, query))
        except NotConnected as failure:
            if ended := self._ended_on_record():
                return ended
            # It was started, so once Live has gone, "not connected" is not the answer.
            raise (
                failure if isinstance(failure, NoAnswer) else self._unknown(str(failure))
            ) from None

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
        """One that ended before its script did has nothing left to cancel or release."""
        try:
            plan = self.client.plan(self.finish_tool, **{self.id_argument: self.id}, cancel=cancel)
            return self.of(self.client, plan.confirm())
        except Partial as partial:
            raise Partial(partial.reply, self.of(self.client, partial.receipt)) from None
        except Refused as refused:
            if refused.code == HANDLE_LOST.name and (last := self.refresh()).outcome != "unknown":
                return last
            raise
        except NotConnected as failure:
            if not isinstance(failure, NoAnswer) and (ended := self._ended_on_record()):
                return ended
            raise

    def _settled(self, timeout: float | None) -> Self:
        now = self.client.transport.now
        seconds = math.inf if timeout is None else float(timeout)
        give_up = now() + seconds
        while True:
            with suppress(NoAnswer):
                latest = self.refresh(max(min(give_up - now(), _POLL_SECONDS), 0))
                if latest.outcome == "unknown":
                    raise self._unknown("The script restarted.")
                if latest.outcome != "pending":
                    return latest
            if now() >= give_up:
                raise StillRunning(f"{self.id} was not seen to end in {seconds:g} s.")

    def _ended_on_record(self) -> Self | None:
        archive = self.client.archive
        story = look_up(archive, self.id) if archive else None
        if not (story and story.final and story.outcome != "unknown"):
            return None
        note = "Read from the journal's files."
        return self.of(self.client, {**story.observed, "retained": False, "note": note})

    def _unknown(self, why: str) -> Exception:
        blocker = OUTCOME_UNKNOWN(f"How {self.id} ended is not recorded. {why}", commandId=self.id)
        return from_refusal(Refusal(blocker, outcome="unknown", command_id=self.id))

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


def take_or_hold(client: Client, raw: Any) -> Take | Hold:
    return (Take if Take.id_argument in raw else Hold).of(client, raw)
