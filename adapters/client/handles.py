"""A command that outlives its reply: its receipt at one moment, and ways to follow or end it."""

import math
from contextlib import suppress
from typing import Any, ClassVar, Self

from attrs import asdict, field, fields, frozen

from ...core.kernel.codec import Reply, from_wire, to_wire, wire_name
from ...core.kernel.projections import look_up
from ...core.kernel.refusals import HANDLE_LOST, OUTCOME_UNKNOWN, Outcome, Refusal
from ...core.live.receipts import HoldReceipt, TakeReceipt
from .abandoning import no_later_than
from .arguments import mistaken, plain
from .client import Client
from .errors import NoAnswer, NotConnected, Partial, Refused, StillRunning, from_refusal

_POLL_SECONDS = 5.0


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

    def read(self, client: Client, id: object, wait: float = 0.0) -> Reply:
        return client.call(self.reader, {self.id_name: plain(id), "waitSeconds": plain(wait)})


class _Following:
    """The methods return a newer receipt; this one never changes."""

    __slots__ = ()

    client: Client
    kind: Any
    status: Any
    outcome: Outcome

    @property
    def id(self) -> str:
        """The handle's ID, which is also the ID of the command that started it."""
        return self._as_on_wire()[self.kind.id_name]

    @property
    def label(self) -> str:
        return f"{self.kind.noun} {self.id}"

    def __str__(self) -> str:
        status = self.status.replace("_", " ")
        known = f"unknown, and last seen {status}" if self.outcome == "unknown" else status
        return f"The {self.label}: {known}."

    def refresh(self, wait: float = 0.0) -> Self:
        """How it stands now, or as soon within `wait` seconds as it settles."""
        try:
            return self._newer(self.kind.read(self.client, self.id, wait))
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
        if latest.status in self.kind.attention:
            raise latest._partial()
        return latest

    def finish(self) -> Self:
        """Release an ended handle. What it made stays, and the journal keeps its receipt."""
        return self._finish(cancel=False)

    def _finish(self, *, cancel: bool) -> Self:
        """One that ended before its script did has nothing left to cancel or release."""
        try:
            which = {self.kind.id_name: self.id}
            return self._newer(
                self.client.plan(self.kind.finisher, **which, cancel=cancel).confirm()
            )
        except Partial as partial:
            raise Partial(partial.reply, self._newer(partial.receipt)) from None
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
        with no_later_than(give_up, now):
            while True:
                with suppress(NoAnswer):
                    latest = self.refresh(max(min(give_up - now(), _POLL_SECONDS), 0))
                    if latest.outcome == "unknown":
                        raise self._unknown("The script restarted.")
                    if latest.outcome != "pending":
                        return latest
                if now() >= give_up:
                    break
        if self.outcome == "applied":
            return self
        raise StillRunning(f"{self.id} was not seen to end in {seconds:g} s.")

    def _ended_on_record(self) -> Self | None:
        archive = self.client.archive
        recorded = look_up(archive, self.id) if archive else None
        if not (recorded and recorded.final and recorded.outcome != "unknown"):
            return None
        note = "Read from the journal's files."
        return self._newer({**recorded.observed, "retained": False, "note": note})

    def _unknown(self, why: str) -> Exception:
        blocker = OUTCOME_UNKNOWN(f"{self.id} was not seen to end. {why}", commandId=self.id)
        return from_refusal(Refusal(blocker, outcome="unknown", command_id=self.id))

    def _partial(self) -> Partial:
        reply = {"commandId": self.id, "outcome": "partial", "observed": self._as_on_wire()}
        return Partial(reply, self)

    def _newer(self, raw: Reply) -> Self:
        raise NotImplementedError

    def _as_on_wire(self) -> Reply:
        raise NotImplementedError


@frozen
class Handle(_Following):
    """A handle of any workflow, such as one of your own. `receipt` is as on the wire."""

    status: str
    outcome: Outcome
    receipt: Reply
    kind: Kind = field(repr=False)
    client: Client = field(eq=False, repr=False)

    def _newer(self, raw: Reply) -> Self:
        return type(self)(raw["status"], raw["outcome"], raw, self.kind, self.client)

    def _as_on_wire(self) -> Reply:
        return self.receipt


class _Typed(_Following):
    """A handle that is its own receipt."""

    __slots__ = ()

    receipt_class: ClassVar[type]

    @classmethod
    def of(cls, client: Client, raw: Any) -> Self:
        values = asdict(from_wire(raw, cls.receipt_class), recurse=False)
        return cls(**values, client=client)  # pyright: ignore[reportCallIssue]

    @property
    def id(self) -> str:
        return getattr(self, f"{self.kind.noun}_id")

    def _newer(self, raw: Reply) -> Self:
        return self.of(self.client, raw)

    def _as_on_wire(self) -> Reply:
        return {wire_name(f): to_wire(getattr(self, f.name)) for f in fields(self.receipt_class)}


@frozen(kw_only=True)
class Take(TakeReceipt, _Typed):
    client: Client = field(eq=False, repr=False)

    receipt_class = TakeReceipt
    kind = Kind(
        "take",
        "get_arrangement_take",
        "finish_arrangement_take",
        ("cleanup_failed", "ownership_lost"),
    )

    @property
    def label(self) -> str:
        return f"take on {self.track_name!r}, beats {self.start_beats:.9g} to {self.end_beats:.9g}"


@frozen(kw_only=True)
class Hold(HoldReceipt, _Typed):
    client: Client = field(eq=False, repr=False)

    receipt_class = HoldReceipt
    kind = Kind("hold", "get_session_clip_hold", "finish_session_clip_hold", ("cleanup_failed",))

    @property
    def label(self) -> str:
        return f"hold of {self.name!r} for {self.duration_seconds:g} s"


def any_handle(client: Client, raw: Any) -> Handle:
    """The engine says which kinds it has."""
    for kind in from_wire(client.call("describe")["handles"], tuple[Kind, ...]):
        if isinstance(raw, dict) and raw.keys() >= {kind.id_name, "status", "outcome"}:
            return Handle(raw["status"], raw["outcome"], raw, kind, client)
    advice = "Its workflow needs HandleRules, a handle_reader and a handle_finisher."
    raise mistaken(raw, "the receipt or ID of a started handle", advice)


def typed_handle(client: Client, raw: Reply) -> Take | Hold | Handle:
    for typed in (Take, Hold):
        if all(wire_name(each) in raw for each in fields(typed.receipt_class)):
            return typed.of(client, raw)
    return any_handle(client, raw)
