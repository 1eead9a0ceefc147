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
from ..host.messages import DEADLINE_SECONDS, encode
from .errors import NotConnected, Partial, Refused, from_refusal, from_reply
from .plan import Plan, Reply
from .transport import Transport

R = TypeVar("R")

TIMEOUT_SECONDS = 15.0
_RESEND_SECONDS = 2.0
_VERSION_RETRIES = 8

NO_REPLY = Code(
    "no_reply",
    "Do not plan it again. Send the same confirm again, or read get_command_receipt.",
    "get_command_receipt",
)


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
        self._archive = archive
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
            reply = self.call("get_events", {"after": position, "waitSeconds": wait})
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
        token = arguments.get("confirmationToken") if arguments.get("dryRun") is False else None
        try:
            if reply := self._request(tool, arguments, writes=token is not None):
                return reply
            silence = f"Live did not answer in {self.timeout:g} s. Is a menu or a dialog open?"
            if token is None and tool != "cancel_all_workflows":
                raise NotConnected(silence)
        except NotConnected:
            if tool == "get_command_receipt" and self._archive:
                return read_from_archive(self._archive, arguments)
            if recovered := self._recover(token, arguments):
                return recovered
            raise
        if recovered := self._recover(token, arguments):
            return recovered
        blocker = NO_REPLY(f"{silence} The {tool} may have run.", commandId=token)
        raise Refusal(blocker, outcome="unknown", command_id=token)

    def _recover(self, token: object, arguments: Mapping[str, Any]) -> Reply | None:
        """The stored result of a confirm whose engine has gone, if the journal has all of it."""
        story = look_up(self._archive, token) if self._archive and isinstance(token, str) else None
        if story and story.final and story.plan_hash == arguments.get("planHash"):
            return {**story.result(replayed=True), "stateVersion": self._state_version}
        return None

    def _request(self, tool: str, arguments: dict[str, Any], *, writes: bool) -> Reply | None:
        """Send until answered. None if it may have been sent, and no answer came."""
        started = self.transport.now()
        request = {
            "protocol": PROTOCOL,
            "id": next(self._ids),
            "tool": tool,
            "arguments": arguments,
        }
        if writes:
            if self._host_clock is None and not self._request("ping", {}, writes=False):
                raise NotConnected(f"Live did not answer in {self.timeout:g} s; nothing was sent.")
            run, ahead = self._host_clock or ("", 0.0)
            # Every resend keeps this deadline, so nothing runs long after it was wanted.
            request |= {"run": run, "deadline": started + ahead + self.deadline}
        try:
            data = encode(request)
        except ValueError as error:
            raise Refusal(INVALID_ARGUMENTS(f"In the request, {error}.")) from None
        wait = _asked_wait(arguments.get("waitSeconds"))
        answer = self._exchange(data, wait, started + wait + self.timeout)
        return None if answer is None else self._read_reply(answer)

    def _exchange(self, data: bytes, wait: float, give_up: float) -> bytes | None:
        transport, sent = self.transport, False
        while not sent or transport.now() < give_up:
            began, patience = transport.now(), min(wait + _RESEND_SECONDS, self.timeout + wait)
            try:
                if (answer := transport.exchange(data, patience)) is not None:
                    return answer
                sent = True
            except NotConnected:
                # Running out of time means a stall or a Set load; failing at once means no Live.
                if transport.now() - began < patience or transport.now() >= give_up:
                    if sent:
                        return None
                    raise
        return None

    def _read_reply(self, data: bytes) -> Reply:
        message = msgpack.unpackb(data)
        self._host_clock = (message["run"], message["now"] - self.transport.now())
        body = message.get("error") or message["result"]
        self._state_version = body.get("stateVersion", self._state_version)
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
