"""How Punchin says no, and the reasons that any engine can give."""

from collections.abc import Mapping
from typing import Any, Literal

from attrs import evolve, field, frozen

Outcome = Literal["planned", "not_executed", "refused", "pending", "applied", "partial", "unknown"]
NEVER_RAN = ("not_executed", "refused")
STARTED = ("pending", "applied", "partial")


@frozen
class NextCall:
    """A call that is ready to send. As a remedy it is a step of its own, taken only if wanted."""

    tool: str
    arguments: Mapping[str, Any]


@frozen
class Blocker:
    """One reason for a refusal: a stable code, what was found, and a safe next step.

    The texts are plain words that name no tool. `next_call` does what the remedy says. `arguments`
    are those of the refused call that it is about, by wire name, each with a value that gets past
    it or with None. A message names an argument only as its first word, which interfaces respell.
    """

    code: str
    message: str
    remedy: str
    next_call: NextCall | None = None
    arguments: Mapping[str, Any] = field(factory=dict, hash=False, metadata={"sparse": True})

    def about(self, *names: str, **suggested: Any) -> "Blocker":
        """Name the arguments at fault. Suggested values go into the refusal's `fix_all`."""
        return evolve(self, arguments={**dict.fromkeys(names), **suggested})


@frozen
class Code:
    """A kind of blocker. Call it with what was found, and the arguments for its remedy's tool."""

    name: str
    remedy: str
    tool: str | None = None

    def __call__(self, message: str, **arguments: Any) -> Blocker:
        next_call = NextCall(self.tool, arguments) if self.tool else None
        return Blocker(self.name, message, self.remedy, next_call)


class Refusal(Exception):
    """A request that did nothing. `outcome` is the truth about the command that it named.

    `fix_all` is one call that gets past every blocker and does what was asked.
    """

    def __init__(
        self,
        *blockers: Blocker,
        outcome: Outcome = "refused",
        command_id: str | None = None,
        replayed: bool = False,
        fix_all: NextCall | None = None,
    ):
        super().__init__(" ".join(blocker.message for blocker in blockers))
        self.blockers = blockers
        self.outcome: Outcome = outcome
        self.command_id = command_id
        self.replayed = replayed
        self.fix_all = fix_all


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:300]


_RECEIPT = "get_command_receipt"

INVALID_REQUEST = Code("invalid_request", "Correct the request and call the same tool again.")
INVALID_ARGUMENTS = Code("invalid_arguments", "Correct the arguments and call the same tool again.")
UNKNOWN_TOOL = Code(
    "unknown_tool", "Choose one of those. If none will do, ask the user to update Punchin."
)
PROTOCOL_MISMATCH = Code("protocol_mismatch", "Ask the user to update the older of the two.")
ILLEGAL_INPUT = Code("illegal_input", f"Read the command's state with {_RECEIPT}.")
INTERNAL_ERROR = Code(
    "internal_error",
    f"Read {_RECEIPT} before repeating a write, and ask the user to report this fault.",
)
UNREADABLE = Code(
    "state_unreadable",
    "Call the same tool again. If this stays, ask the user to check what cannot be read.",
)
STALE_VERSION = Code(
    "stale_state_version",
    "IDs may have moved. Read them again, then call the same tool with the new stateVersion.",
)
STATE_CHANGED = Code(
    "state_changed", "Check that the change is expected, then plan again with the same tool."
)
TOO_MANY_PLANS = Code(
    "too_many_plans", "Confirm a plan or let one expire, then call the same tool again."
)
TOO_MANY_WAITS = Code(
    "too_many_waits", "Call the same tool again without waitSeconds, or after a moment."
)
PLAN_MISMATCH = Code(
    "plan_mismatch",
    f"Send the plan's own arguments and planHash, or read its outcome with {_RECEIPT}.",
    _RECEIPT,
)
PLAN_EXPIRED = Code("plan_expired", "If it is still wanted, plan again with the same tool.")
DEADLINE_PASSED = Code("deadline_passed", "If it is still wanted, plan again with the same tool.")
OUTCOME_UNKNOWN = Code(
    "outcome_unknown",
    "Do not repeat it. Call inspect_command to see how things stand now.",
    "inspect_command",
)
UNKNOWN_COMMAND = Code("unknown_command", f"List recent commands with {_RECEIPT}.", _RECEIPT)
JOURNAL_UNAVAILABLE = Code(
    "journal_unavailable",
    "Ask the user to free disk space or make the journal folder writable, then plan again.",
)
COMMAND_IN_FLIGHT = Code(
    "command_in_flight", f"Wait until {_RECEIPT} shows it settled, then plan again.", _RECEIPT
)
HANDLE_NOT_ENDED = Code(
    "handle_not_ended",
    "Wait for it to end. If the user wants an early end, call the same tool with cancel: true.",
)
HANDLE_LOST = Code(
    "handle_lost",
    f"Read its last journaled state with {_RECEIPT}, and ask the user to check what is running.",
    _RECEIPT,
)
