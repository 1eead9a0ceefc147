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


def describe_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:300]


_RECEIPT = "get_command_receipt"
_ASK_AGAIN = "If it is still wanted, ask for it again."

INVALID_REQUEST = Code("invalid_request", "Correct the request and try again.")
INVALID_ARGUMENTS = Code("invalid_arguments", "Correct that and try again.")
UNKNOWN_TOOL = Code("unknown_tool", "Choose one of those. If none will do, update Punchin.")
PROTOCOL_MISMATCH = Code("protocol_mismatch", "Update the older of the two.")
ILLEGAL_INPUT = Code("illegal_input", "Check how the command stands first.")
INTERNAL_ERROR = Code(
    "internal_error", "Read a write's receipt before repeating it, and please report this fault."
)
UNREADABLE = Code("state_unreadable", "Try again. If this stays, check what cannot be read.")
STALE_VERSION = Code(
    "stale_state_version",
    "IDs may have moved. Read them again, then try again with the new version.",
)
STATE_CHANGED = Code(
    "state_changed", "Check that the change is expected, then ask again for a new plan."
)
TOO_MANY_PLANS = Code("too_many_plans", "Confirm a plan or let one expire, then try again.")
TOO_MANY_WAITS = Code("too_many_waits", "Try again without waiting, or after a moment.")
PLAN_MISMATCH = Code(
    "plan_mismatch", "Confirm exactly what was planned, or read what became of the plan.", _RECEIPT
)
PLAN_EXPIRED = Code("plan_expired", _ASK_AGAIN)
DEADLINE_PASSED = Code("deadline_passed", _ASK_AGAIN)
OUTCOME_UNKNOWN = Code("outcome_unknown", "Do not repeat it. Check how things stand now.", _RECEIPT)
UNKNOWN_COMMAND = Code("unknown_command", "Find its full ID among the recent commands.", _RECEIPT)
JOURNAL_UNAVAILABLE = Code(
    "journal_unavailable", "Free disk space or make the journal's folder writable, then try again."
)
COMMAND_IN_FLIGHT = Code(
    "command_in_flight", "Wait until it has settled, then try again.", _RECEIPT
)
HANDLE_NOT_ENDED = Code("handle_not_ended", "Wait for it to end, or cancel it.")
HANDLE_LOST = Code(
    "handle_lost", "Read how it last stood, and check what is still running.", _RECEIPT
)
