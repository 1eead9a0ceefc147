"""A client for any Punchin engine: call, plan, confirm safely, and follow the record."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from typing import Any, Self, TypeVar

import msgpack
from attrs import evolve

from ...core.kernel.codec import Reply, camel_case, from_wire
from ...core.kernel.ports import Archive
from ...core.kernel.projections import look_up
from ...core.kernel.refusals import INVALID_ARGUMENTS, STALE_VERSION, Code, Refusal
from ...core.version import PROTOCOL
from ..host.messages import DEADLINE_SECONDS, check_size, encode, token_of
from .abandoning import abandoned_when, no_later_than, stop_if_abandoned
from .arguments import mistaken, plain
from .deferred import engine, handles, history
from .errors import NoAnswer, NotConnected, Partial, Refused, from_refusal, from_reply
from .events import Events
from .lanes import Lanes
from .plan import Plan
from .terms import keywords_in
from .transport import Transport

R = TypeVar("R")

TIMEOUT_SECONDS = 15.0
_RESEND_SECONDS = 2.0
_LEAST_PATIENCE_SECONDS = 0.1
_VERSION_RETRIES = 8
_LONG_AGO = -1e18
# The one write that has no token.
_CANCEL_ALL = "cancel_all_workflows"

NO_REPLY = Code(
    "no_reply",
    "Do not plan it again. Send the same confirm again, or read get_command_receipt.",
    "get_command_receipt",
)
_STOP_UNANSWERED = evolve(NO_REPLY, remedy="Call cancel_all_workflows again.", tool=None)


class _Unanswered(Exception):
    """A request may have arrived, and no reply came."""

    def __init__(self, cause: NotConnected):
        self.cause = cause


class Client:
    """Safe to share between threads. Closing it cancels nothing.

    `archive` is the engine's journal, if this computer can read it, for when the engine cannot
    answer. `timeout` bounds the wait for a reply; `deadline` is how late a confirm may still run.
    """

    def __init__(
        self,
        transport: Transport,
        *,
        archive: Archive | None = None,
        timeout: float = TIMEOUT_SECONDS,
        deadline: float = DEADLINE_SECONDS,
    ):
        self.transport = transport
        self.timeout = timeout
        self.deadline = deadline
        self.archive = archive
        self.simulated = False
        self._lanes = Lanes()
        self._ids = count(1)
        self._state_version: int | None = None
        # The run that last answered, and how far its clock is ahead of ours.
        self._host_clock: tuple[str, float] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.transport.close()

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> Reply:
        """Call any tool with its wire arguments. A partial result raises, as a refusal does."""
        return self._call(tool, dict(arguments or {}), self.deadline)

    def plan(self, tool: str, /, **arguments: Any) -> Plan[dict[str, Any]]:
        """Plan any guarded tool. Names may be snake_case, and tracks and clips may be objects.

        Without `expected_state_version`, a positional ID means what it means now.
        """
        return self._plan(tool, arguments, dict)

    def handle(self, receipt: Reply | str) -> handles.Handle:
        """Follow or cancel any command that outlives its reply, from its receipt or its ID."""
        raw = self.receipt(receipt).observed if isinstance(receipt, str) else receipt
        return handles.any_handle(self, raw)

    def receipt(self, command_id: str) -> history.CommandReceipt:
        """What became of a command. If Live cannot answer, the journal's files do."""
        reply = self.call("get_command_receipt", {"commandId": plain(command_id)})
        return from_wire(reply, history.CommandReceipt)

    def events(self, after: str | None = None, *, idle: float | None = None) -> Events:
        """Every change to any command's receipt after a position, or from this call on.

        It carries on across Set loads, and ends after `idle` seconds without news. If Live quits,
        it raises `NotConnected`.
        """
        return Events(self, after, idle)

    def sleep(self, seconds: float) -> None:
        """Let time pass on Live's clock, which in a simulation moves only while a client waits."""
        if type(length := plain(seconds)) not in (int, float) or not length >= 0:
            raise mistaken(seconds, "a number of seconds", "It cannot be negative.")
        until = self.transport.now() + length
        with no_later_than(until, self.transport.now):
            while (left := until - self.transport.now()) > 0:
                with suppress(NoAnswer):
                    next(self.events(idle=left), None)

    def _call(self, tool: str, arguments: dict[str, Any], deadline: float) -> Reply:
        try:
            reply = self._answer(tool, arguments, deadline)
        except Refusal as refusal:
            raise from_refusal(refusal) from None
        if reply.get("dryRun") is False and reply["outcome"] == "partial":
            raise Partial(reply)
        return reply

    def _plan(
        self,
        tool: str,
        named: Mapping[str, Any],
        receipt: Callable[[Any], R],
        wire_name: Callable[[str], str] = camel_case,
    ) -> Plan[R]:
        own = {wire_name(name): plain(value) for name, value in named.items() if value is not None}
        if own.keys() & {"confirmationToken", "planHash"}:
            found = "A token is for a confirm, and this would be a new plan. Send it with call()."
            raise from_refusal(Refusal(INVALID_ARGUMENTS(found)))
        retries = 0 if "expectedStateVersion" in own else _VERSION_RETRIES
        if self._state_version is None:
            self.call("ping")
        while True:
            arguments = {"expectedStateVersion": self._state_version, **own, "dryRun": True}
            try:
                return Plan(tool, arguments, self.call(tool, arguments), self._confirm, receipt)
            except Refused as refused:
                if refused.code != STALE_VERSION.name or not retries:
                    said = (f"{each.message} {each.remedy}" for each in refused.blockers)
                    refused.keywords = keywords_in(said, {wire_name(name): name for name in named})
                    raise
                retries -= 1

    def _confirm(self, tool: str, arguments: dict[str, Any], too_late: bool) -> Reply:
        return self._call(tool, arguments, _LONG_AGO) if too_late else self.call(tool, arguments)

    def _answer(self, tool: str, arguments: dict[str, Any], deadline: float) -> Reply:
        token = token_of(arguments)
        try:
            return self._request(tool, arguments, deadline)
        except _Unanswered as lost:
            if token is None and tool != _CANCEL_ALL:
                return self._from_files(tool, arguments, lost.cause)
            code = _STOP_UNANSWERED if tool == _CANCEL_ALL else NO_REPLY
            blocker = code(f"{lost.cause} The {tool} may have run.", commandId=token)
            unknown = Refusal(blocker, outcome="unknown", command_id=token)
            return self._from_files(tool, arguments, unknown)
        except NotConnected as unsent:
            return self._from_files(tool, arguments, unsent)

    def _from_files(self, tool: str, arguments: dict[str, Any], otherwise: Exception) -> Reply:
        """What the journal can say when the engine cannot: a receipt, or a confirm's result."""
        if self.archive and tool == "get_command_receipt":
            return history.read_from_archive(self.archive, arguments)
        if self.archive and (token := token_of(arguments)):
            recorded = look_up(self.archive, token)
            if recorded.is_confirmed_by(tool, arguments):
                if recorded.final:
                    return {**recorded.result(replayed=True), "stateVersion": None}
                # This call was not sent, but an earlier one was, and "not connected" would hide it.
                if recorded.confirmed and isinstance(otherwise, NotConnected):
                    found = f"{otherwise} The {tool} had been started."
                    blocker = NO_REPLY(found, commandId=token)
                    otherwise = Refusal(blocker, outcome="unknown", command_id=token)
        raise otherwise from None

    def _request(self, tool: str, arguments: dict[str, Any], deadline: float) -> Reply:
        started, lanes = self.transport.now(), self._lanes
        request = {"protocol": PROTOCOL, "id": next(self._ids), "tool": tool}
        if token_of(arguments) or tool == _CANCEL_ALL:
            if self._host_clock is None:
                self.call("ping")
            run, ahead = self._host_clock or ("", 0.0)
            # Every resend keeps this deadline, so nothing runs long after it was wanted.
            request |= {"arguments": arguments, "run": run, "deadline": started + ahead + deadline}
            lane = lanes.emergency if tool == _CANCEL_ALL else lanes.calls
            # Once begun, a write is seen through even if its caller leaves.
            with lane.entered(self.timeout), abandoned_when(lambda: False):
                return self._exchange(request, started)
        if wait := _asked_wait(arguments):
            with lanes.waiting(wait, self.timeout) as wait:
                request["arguments"] = {**arguments, "waitSeconds": wait}
                return self._exchange(request, started, wait)
        with lanes.calls.entered(self.timeout):
            return self._exchange({**request, "arguments": arguments}, started)

    def _exchange(self, request: dict[str, Any], started: float, wait: float = 0.0) -> Reply:
        """Send until answered. Raises `NotConnected` only if it was never sent."""
        transport, data, sent = self.transport, _encoded(request), False
        give_up = started + wait + self.timeout
        patience = wait + min(_RESEND_SECONDS, self.timeout)
        failure = NoAnswer(f"Live did not answer in {self.timeout:g} s. Is a menu or dialog open?")
        while True:
            stop_if_abandoned()
            left = max(give_up - transport.now(), _LEAST_PATIENCE_SECONDS)
            try:
                if (answer := transport.exchange(data, min(patience, left))) is not None:
                    return self._read_reply(answer)
                sent = True
            except NotConnected as error:
                failure = error
                if not isinstance(error, NoAnswer):
                    break
            if transport.now() >= give_up:
                break
        raise _Unanswered(failure) if sent else failure

    def _read_reply(self, data: bytes) -> Reply:
        message = msgpack.unpackb(data)
        self._host_clock = (message["run"], message["now"] - self.transport.now())
        self.simulated = message["simulated"]
        body = message.get("error") or message["result"]
        self._state_version = body["stateVersion"]
        if "error" in message:
            raise from_reply(body)
        return body


def _encoded(request: dict[str, Any]) -> bytes:
    try:
        data = encode(request)
    except ValueError as error:
        raise Refusal(INVALID_ARGUMENTS(f"In the request, {error}.")) from None
    check_size(data)
    return data


def _asked_wait(arguments: dict[str, Any]) -> float:
    """Zero if the engine will answer at once, which it does to a wait that it refuses."""
    wait = arguments.get("waitSeconds", 0.0)
    return wait if type(wait) in (int, float) and 0 < wait <= engine.MAX_WAIT_SECONDS else 0.0
