"""A client for any Punchin engine: call, plan, confirm safely, and follow the record."""

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import Any, Self, TypeVar

import msgpack

from ...core import Code, Refusal
from ...core.codec import camel_case, from_wire
from ...core.engine import MAX_WAIT_SECONDS
from ...core.history import CommandReceipt, Update, Updates, read_from_archive
from ...core.ports import Archive
from ...core.refusals import INVALID_ARGUMENTS, STALE_VERSION
from ...core.stories import look_up
from ...core.version import PROTOCOL
from ..host.messages import DEADLINE_SECONDS, check_size, encode, token_of
from .errors import NoAnswer, NotConnected, Partial, Refused, from_refusal, from_reply
from .plan import Plan, Reply
from .transport import Transport

R = TypeVar("R")

TIMEOUT_SECONDS = 15.0
_RESEND_SECONDS = 2.0
_VERSION_RETRIES = 8
# The one write that has no token.
_CANCEL_ALL = "cancel_all_workflows"

NO_REPLY = Code(
    "no_reply",
    "Do not plan it again. Send the same confirm again, or read get_command_receipt.",
    "get_command_receipt",
)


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
        arguments = dict(arguments or {})
        try:
            reply = self._answer(tool, arguments)
        except Refusal as refusal:
            raise from_refusal(refusal) from None
        if reply.get("dryRun") is False and reply["outcome"] == "partial":
            raise Partial(reply)
        return reply

    def plan(self, tool: str, /, **arguments: Any) -> Plan[dict[str, Any]]:
        """Plan any guarded tool. Names may be snake_case, and tracks and clips may be objects.

        Without `expected_state_version`, a positional ID means what it means now.
        """
        return self._plan(tool, arguments, dict)

    def receipt(self, command_id: str) -> CommandReceipt:
        """What became of a command. If Live cannot answer, the journal's files do."""
        reply = self.call("get_command_receipt", {"commandId": command_id})
        return from_wire(reply, CommandReceipt)

    def events(self, after: str | None = None, *, idle: float | None = None) -> Iterator[Update]:
        """Every change to any command's receipt after a position, or from this call on.

        It carries on across Set loads, and ends only after `idle` seconds without news.
        """
        return self._follow(after or self.call("get_events")["position"], idle)

    def _follow(self, position: str, idle: float | None) -> Iterator[Update]:
        patience = math.inf if idle is None else idle
        give_up = self.transport.now() + patience
        while True:
            wait = min(max(give_up - self.transport.now(), 0.0), MAX_WAIT_SECONDS)
            try:
                reply = self.call("get_events", {"after": position, "waitSeconds": wait})
            except NoAnswer:
                if self.transport.now() >= give_up:
                    raise
                continue
            page = from_wire(reply, Updates)
            yield from page.events
            position = page.position
            if page.events:
                give_up = self.transport.now() + patience
            elif self.transport.now() >= give_up:
                return

    def _plan(self, tool: str, named: Mapping[str, Any], receipt: Callable[[Any], R]) -> Plan[R]:
        own = {
            camel_case(name): _plain(value) for name, value in named.items() if value is not None
        }
        retries = 0 if "expectedStateVersion" in own else _VERSION_RETRIES
        if self._state_version is None:
            self.call("ping")
        while True:
            arguments = {"expectedStateVersion": self._state_version, **own, "dryRun": True}
            try:
                return Plan(tool, arguments, self.call(tool, arguments), self.call, receipt)
            except Refused as refused:
                if refused.code != STALE_VERSION.name or not retries:
                    raise
                retries -= 1

    def _answer(self, tool: str, arguments: dict[str, Any]) -> Reply:
        token = token_of(arguments)
        try:
            return self._request(tool, arguments)
        except _Unanswered as lost:
            if token is None and tool != _CANCEL_ALL:
                return self._from_files(tool, arguments, lost.cause)
            blocker = NO_REPLY(f"{lost.cause} The {tool} may have run.", commandId=token)
            unknown = Refusal(blocker, outcome="unknown", command_id=token)
            return self._from_files(tool, arguments, unknown)
        except NotConnected as unsent:
            return self._from_files(tool, arguments, unsent)

    def _from_files(self, tool: str, arguments: dict[str, Any], otherwise: Exception) -> Reply:
        """What the journal can say when the engine cannot: a receipt, or a confirm's result."""
        if self.archive and tool == "get_command_receipt":
            return read_from_archive(self.archive, arguments)
        if self.archive and (token := token_of(arguments)):
            story = look_up(self.archive, token)
            if story.final and story.is_confirmed_by(tool, arguments):
                return {**story.result(replayed=True), "stateVersion": None}
        raise otherwise from None

    def _request(self, tool: str, arguments: dict[str, Any]) -> Reply:
        started, id = self.transport.now(), next(self._ids)
        request = {"protocol": PROTOCOL, "id": id, "tool": tool, "arguments": arguments}
        if token_of(arguments) or tool == _CANCEL_ALL:
            if self._host_clock is None:
                self.call("ping")
            run, ahead = self._host_clock or ("", 0.0)
            # Every resend keeps this deadline, so nothing runs long after it was wanted.
            request |= {"run": run, "deadline": started + ahead + self.deadline}
        try:
            data = encode(request)
        except ValueError as error:
            raise Refusal(INVALID_ARGUMENTS(f"In the request, {error}.")) from None
        check_size(data)
        wait = _asked_wait(arguments.get("waitSeconds"))
        return self._read_reply(self._exchange(data, wait, started + wait + self.timeout))

    def _exchange(self, data: bytes, wait: float, give_up: float) -> bytes:
        """Send until answered. Raises `NotConnected` only if it was never sent."""
        transport, sent = self.transport, False
        patience = wait + min(_RESEND_SECONDS, self.timeout)
        failure = NoAnswer(f"Live did not answer in {self.timeout:g} s. Is a menu or dialog open?")
        while True:
            try:
                if (answer := transport.exchange(data, patience)) is not None:
                    return answer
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


def _asked_wait(value: Any) -> float:
    return min(value, MAX_WAIT_SECONDS) if type(value) in (int, float) and value > 0 else 0.0


def _plain(value: Any) -> Any:
    """Tracks and clips go by ref, which follows them wherever they move."""
    if isinstance(value, Mapping):
        return {camel_case(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | set | range):
        return [_plain(inner) for inner in value]
    return getattr(value, "ref", None) or getattr(value, "id", value)
