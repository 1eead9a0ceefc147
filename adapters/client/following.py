"""Following a command that outlives its reply: waiting for its end, cancelling and releasing it."""

import math
from contextlib import suppress
from typing import Any, NamedTuple, Self

from attrs import frozen

from ...core.kernel.codec import Reply, from_wire
from ...core.kernel.refusals import HANDLE_LOST, OUTCOME_UNKNOWN, Blocker, Outcome, Refusal
from .arguments import plain
from .driver import run_blocking
from .errors import NoAnswer, NotConnected, Partial, Refused, StillRunning, from_refusal
from .plan import make_plan
from .requester import WAIT_SECONDS, Requester

_RECEIPT = "get_command_receipt"


@frozen
class Kind:
    """The tools for one kind of handle. In an `attention` status it may not have ended."""

    noun: str
    reader: str
    finisher: str
    attention: tuple[str, ...]

    @property
    def id_name(self) -> str:
        return f"{self.noun}Id"

    async def read(self, requester: Requester, id: object, wait: float = 0.0) -> Reply:
        arguments = {self.id_name: plain(id), "waitSeconds": plain(wait)}
        return await requester.call(self.reader, arguments)


class Progress(NamedTuple):
    """How far along a command is, from 0 to 1, and the same in a few words."""

    fraction: float
    words: str


class AsyncFollowing:
    """A handle's methods. Each returns a newer receipt; this one never changes."""

    __slots__ = ()

    # `wire` is the receipt as it came.
    wire: Reply
    requester: Requester
    kind: Any
    status: Any
    outcome: Outcome

    @property
    def id(self) -> str:
        """The handle's ID, which is also the ID of the command that started it."""
        return self.wire[self.kind.id_name]

    @property
    def label(self) -> str:
        return f"{self.kind.noun} {self.id}"

    @property
    def is_open(self) -> bool:
        """Whether it is under way, or needs attention and so may be."""
        return self.outcome == "pending" or self.status in self.kind.attention

    @property
    def is_settled(self) -> bool:
        """Whether its receipt has nothing more to tell until someone acts."""
        return self.outcome != "pending"

    @property
    def progress(self) -> Progress:
        return Progress(0.0, self.status.replace("_", " "))

    def __str__(self) -> str:
        status = self.status.replace("_", " ")
        known = f"unknown, and last seen {status}" if self.outcome == "unknown" else status
        return f"The {self.label}: {known}."

    async def refresh(self, wait: float = 0.0) -> Self:
        """How it stands now, or as soon within `wait` seconds as it settles."""
        return await self._refresh(self.requester, wait)

    async def wait(self, timeout: float | None = None) -> Self:
        """Wait for it to end as planned. Any other ending raises, most often `Partial`."""
        latest = await self._settled(timeout)
        if latest.outcome == "partial":
            raise latest._partial()
        if latest.outcome == "refused":
            recorded = await self.requester.call(_RECEIPT, {"commandId": self.id})
            blockers = from_wire(recorded["blockers"], tuple[Blocker, ...])
            raise from_refusal(Refusal(*blockers, command_id=self.id))
        return latest

    async def cancel(self, timeout: float | None = None) -> Self:
        """End it early, or retry a failed ending. Raises `Partial` unless it is seen to end."""
        _, cancel = await self._finish(cancel=True)
        latest = await self._settled(timeout)
        if latest.status not in self.kind.attention:
            return latest
        # Such a status can outlast the trouble, so only the cancel's own outcome can tell.
        seen_to_end = cancel is not None and await self._took_effect(cancel, timeout)
        latest = await self.refresh()
        if not seen_to_end:
            raise latest._partial()
        return latest

    async def finish(self) -> Self:
        """Release an ended handle. What it made stays, and the journal keeps its receipt."""
        latest, _ = await self._finish(cancel=False)
        return latest

    async def _refresh(self, requester: Requester, wait: float) -> Self:
        try:
            return await self._newer(await self.kind.read(requester, self.id, wait))
        except NotConnected as failure:
            if ended := await self._ended_on_record():
                return ended
            # It was started, so once the server has gone, "not connected" is not the answer.
            raise (
                failure if isinstance(failure, NoAnswer) else self._unknown(str(failure))
            ) from None

    async def _finish(self, *, cancel: bool) -> tuple[Self, str | None]:
        """The newer receipt, and the ID of the finishing command.

        There is none for a handle that ended before its script did: nothing is left to finish.
        """
        arguments = {self.kind.id_name: self.id, "cancel": cancel}
        try:
            plan = await make_plan(self.requester, self.kind.finisher, arguments, self._of)
            return await plan.confirm(), plan.command_id
        except Refused as refused:
            lost = refused.code == HANDLE_LOST.name
            if lost and (last := await self.refresh()).outcome != "unknown":
                return last, None
            raise
        except NotConnected as failure:
            if not isinstance(failure, NoAnswer) and (ended := await self._ended_on_record()):
                return ended, None
            raise

    async def _settled(self, timeout: float | None) -> Self:
        requester, give_up = self._within(timeout)
        while True:
            with suppress(NoAnswer):
                wait = max(min(give_up - requester.now(), WAIT_SECONDS), 0)
                latest = await self._refresh(requester, wait)
                if latest.outcome == "unknown":
                    raise self._unknown("The script restarted.")
                if latest.outcome != "pending":
                    return latest
            if requester.now() >= give_up:
                break
        if self.outcome == "applied":
            return self
        raise StillRunning(f"{self.id} was not seen to end in {float(timeout or 0):g} s.")

    async def _took_effect(self, command_id: str, timeout: float | None) -> bool:
        requester, give_up = self._within(timeout)
        with suppress(Refused, NotConnected):  # Not every catalogue can give a receipt.
            while True:
                outcome = (await requester.call(_RECEIPT, {"commandId": command_id}))["outcome"]
                if outcome != "pending" or requester.now() >= give_up:
                    return outcome == "applied"
        return False

    def _within(self, timeout: float | None) -> tuple[Requester, float]:
        give_up = self.requester.now() + (math.inf if timeout is None else float(timeout))
        return self.requester.until(give_up), give_up

    async def _ended_on_record(self) -> Self | None:
        recorded = await self.requester.on_record(self.id)
        if not (recorded and recorded.final and recorded.outcome != "unknown"):
            return None
        note = "Read from the journal's files."
        return await self._newer({**recorded.observed, "retained": False, "note": note})

    def _unknown(self, why: str) -> Exception:
        blocker = OUTCOME_UNKNOWN(f"{self.id} was not seen to end. {why}", commandId=self.id)
        return from_refusal(Refusal(blocker, outcome="unknown", command_id=self.id))

    def _partial(self) -> Partial:
        return Partial({"commandId": self.id, "outcome": "partial", "observed": self.wire}, self)

    async def _newer(self, raw: Reply) -> Self:
        return await self.requester.parse(raw, self._of, started=self.id)

    def _of(self, raw: Reply) -> Self:
        """Another receipt of the same handle."""
        raise NotImplementedError


class Following:
    """The same methods in a blocking program."""

    __slots__ = ()

    awaitable: Any
    outcome: Outcome

    @property
    def id(self) -> str:
        """The handle's ID, which is also the ID of the command that started it."""
        return self.awaitable.id

    @property
    def label(self) -> str:
        return self.awaitable.label

    @property
    def is_open(self) -> bool:
        """Whether it is under way, or needs attention and so may be."""
        return self.awaitable.is_open

    @property
    def is_settled(self) -> bool:
        """Whether its receipt has nothing more to tell until someone acts."""
        return self.awaitable.is_settled

    @property
    def progress(self) -> Progress:
        return self.awaitable.progress

    @property
    def kind(self) -> Kind:
        return self.awaitable.kind

    def __str__(self) -> str:
        return str(self.awaitable)

    def refresh(self, wait: float = 0.0) -> Self:
        """How it stands now, or as soon within `wait` seconds as it settles."""
        return run_blocking(self.awaitable.refresh(wait))

    def wait(self, timeout: float | None = None) -> Self:
        """Wait for it to end as planned. Any other ending raises, most often `Partial`."""
        return run_blocking(self.awaitable.wait(timeout))

    def cancel(self, timeout: float | None = None) -> Self:
        """End it early, or retry a failed ending. Raises `Partial` unless it is seen to end."""
        return run_blocking(self.awaitable.cancel(timeout))

    def finish(self) -> Self:
        """Release an ended handle. What it made stays, and the journal keeps its receipt."""
        return run_blocking(self.awaitable.finish())
