"""What a client raises. Refused, partial and unknown are different things, and never a success."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

import attrs

from ...core.kernel.codec import MUST_HOLD, from_wire, refusal_to_wire
from ...core.kernel.refusals import STARTED, Blocker, NextCall, Outcome, Refusal
from .spelling import remedy_in_python, respelled, snake_case

T = TypeVar("T")


class PunchinError(Exception):
    """The base of every error that Punchin raises on purpose."""


class NotConnected(PunchinError):
    """The server could not be reached, or did not answer. This call changed nothing."""


class NoAnswer(NotConnected):
    """The server seems to be there, but is silent. Calling again may help."""


class Rejoined(NotConnected):
    """The server has quit, and the transport has found another. Nothing was sent to that one."""


class StillRunning(PunchinError, TimeoutError):
    """A wait ran out. What it waited for goes on."""


class CommandError(PunchinError):
    """An error reply. `error` is its wire form; `outcome` is the truth about `command_id`.

    `keywords` are the caller's names for the arguments, by their names on the wire.
    """

    def __init__(self, error: dict[str, Any]):
        super().__init__(error)
        self.error = error
        self.code: str = error["code"]
        self.outcome: Outcome = error["outcome"]
        self.command_id: str | None = error["commandId"]
        self.blockers: Sequence[Blocker] = from_wire(error["blockers"], tuple[Blocker, ...])
        self.fix_all: NextCall | None = (fix := error.get("fixAll")) and from_wire(fix, NextCall)
        self.keywords: Mapping[str, str] = {}

    @property
    def codes(self) -> list[str]:
        return [blocker.code for blocker in self.blockers]

    def __str__(self) -> str:
        lines = [line for blocker in self.blockers for line in self._in_python(blocker)]
        if self.fix_all:
            lines.append("One plan gets past all of this: give this error to plan_fix().")
        return "\n".join(lines)

    def _in_python(self, blocker: Blocker) -> Iterator[str]:
        names = {name: self.keywords.get(name, snake_case(name)) for name in blocker.arguments}
        message, arguments = respelled(blocker, names if self.keywords else {})
        yield f"{message} {blocker.remedy} [{blocker.code}]"
        for name, value in arguments.items():
            yield f"    See {name}=" if value is None else f"    Pass {name}={value!r}"
        if call := remedy_in_python(blocker):
            yield f"    {call}"


class Refused(CommandError):
    """Nothing was written. `blockers` lists every reason, each with a remedy.

    `fix_all`, if set, is one call that gets past them all. Plan it with `plan_fix(refused)`.
    """


class OutcomeUnknown(CommandError):
    """The command may or may not have run. Inspect it; do not plan it again."""


class Partial(PunchinError):
    """A write was attempted, and the result differs from the plan. `receipt` says how.

    It is of the class that the call would have returned. `receipt_as(that)` gives it typed.
    """

    def __init__(self, reply: dict[str, Any], receipt: object = None):
        super().__init__(reply)
        self.reply = reply
        self.command_id: str = reply["commandId"]
        self.receipt: object = reply["observed"] if receipt is None else receipt

    def receipt_as(self, kind: type[T]) -> T:
        if not isinstance(self.receipt, kind):
            raise TypeError(f"The receipt is a {type(self.receipt).__name__}.")
        return self.receipt

    def __str__(self) -> str:
        observed = self.reply["observed"] or {}
        said = [observed.get("status"), observed.get("reason")]
        for key, value in observed.items():
            if key.lower().endswith(("error", "errors")):
                said += value if isinstance(value, list) else [value]
        said += (f"{name} is false" for name in _broken_flags(self.receipt))
        details = "; ".join(dict.fromkeys(str(each) for each in said if each)) or "see its receipt"
        what = f", the {label}," if (label := getattr(self.receipt, "label", None)) else ""
        return f"Command {self.command_id}{what} did not end as planned: {details.rstrip('.')}."


def _broken_flags(receipt: object) -> Iterator[str]:
    for field in attrs.fields(type(receipt)) if attrs.has(type(receipt)) else ():
        value = getattr(receipt, field.name)
        if value is False and field.metadata.items() >= MUST_HOLD.items():
            yield field.name
        elif field.repr:
            yield from _broken_flags(value)


def from_reply(error: dict[str, Any]) -> CommandError:
    """A fault in answering a confirm leaves the caller as unsure as no answer does."""
    unanswered = error["code"] in ("internal_error", "too_many_waits")
    ran = error["outcome"] in STARTED
    unsure = error["outcome"] == "unknown" or (unanswered and ran)
    return OutcomeUnknown(error) if unsure else Refused(error)


def from_refusal(refusal: Refusal) -> CommandError:
    return from_reply(refusal_to_wire(refusal))
