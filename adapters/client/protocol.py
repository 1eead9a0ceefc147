"""The client's side of the wire, with no I/O: calls become bytes, and bytes become replies."""

from itertools import count

import msgpack
from attrs import frozen

from ...core.kernel.codec import Reply
from ...core.kernel.refusals import INVALID_ARGUMENTS, Refusal
from ...core.version import PROTOCOL
from ..host.messages import check_size, encode, token_of
from .errors import from_reply

# The one write that has no token.
EMERGENCY_STOP = "cancel_all_workflows"

_MAX_WAIT_SECONDS = 30.0


@frozen
class ToolCall:
    """A tool and its arguments, and what follows from them about sending it."""

    tool: str
    arguments: Reply

    @property
    def token(self) -> str | None:
        return token_of(self.arguments)

    @property
    def is_emergency_stop(self) -> bool:
        return self.tool == EMERGENCY_STOP

    @property
    def writes(self) -> bool:
        return self.is_emergency_stop or self.token is not None

    @property
    def suits_any_run(self) -> bool:
        """A read or an emergency stop does. A plan or a confirm was meant for the run it knew."""
        guarded = self.arguments.keys() & {"dryRun", "expectedStateVersion"}
        return self.is_emergency_stop or not guarded

    @property
    def wait(self) -> float:
        """How long the server may keep it. A wait that it refuses is answered at once."""
        wait = self.arguments.get("waitSeconds", 0.0)
        return wait if type(wait) in (int, float) and 0 < wait <= _MAX_WAIT_SECONDS else 0.0


class ClientProtocol:
    """What one client has learned from its replies. Times come in as arguments."""

    def __init__(self) -> None:
        self.simulated = False
        self.state_version: int | None = None
        self.server_protocol = PROTOCOL
        # The run that last answered, and how far its clock is ahead of ours.
        self.server_clock: tuple[str, float] | None = None
        # What `describe` said, and in which run.
        self.described: tuple[str, Reply] | None = None
        self._ids = count(1)

    @property
    def run(self) -> str:
        return self.server_clock[0] if self.server_clock else ""

    def encode(self, call: ToolCall, deadline: float) -> bytes:
        """The request. Every resend is these same bytes, so a write keeps its first deadline."""
        # Every version of the protocol has the same emergency stop, so it can go in the server's.
        protocol = self.server_protocol if call.is_emergency_stop else PROTOCOL
        request = {
            "protocol": protocol,
            "id": next(self._ids),
            "tool": call.tool,
            "arguments": call.arguments,
        }
        if call.writes:
            run, ahead = self.server_clock or ("", 0.0)
            request |= {"run": run, "deadline": deadline + ahead}
        try:
            data = encode(request)
        except ValueError as error:
            raise Refusal(INVALID_ARGUMENTS(f"In the request, {error}.")) from None
        check_size(data)
        return data

    def decode(self, data: bytes, now: float) -> Reply:
        """The result in a reply that arrived at `now`. An error reply raises."""
        message = msgpack.unpackb(data)
        body = message.get("error") or message["result"]
        self.server_protocol = message["protocol"]
        self.server_clock = (message["run"], message["now"] - now)
        self.simulated = message["simulated"]
        self.state_version = body["stateVersion"]
        if "error" in message:
            raise from_reply(body)
        return body
