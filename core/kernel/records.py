"""The body of each kind of record, under its stored names. Readers pass over other fields.

A frame whose body lacks a required field, or holds another type there, is damage.
"""

from typing import NotRequired, TypedDict

from .refusals import Outcome

Json = bool | int | float | str | list["Json"] | dict[str, "Json"] | None


class FileBody(TypedDict):
    format: int
    release: NotRequired[str]


class StartBody(TypedDict, total=False):
    run: str
    instance: str
    pid: int
    title: object
    simulated: bool
    reached: dict[str, int]


class StoredTarget(TypedDict):
    id: str
    ref: str
    name: str


class StoredChange(TypedDict):
    fact: str
    before: NotRequired[object]
    intended: NotRequired[object]
    target: NotRequired[object]


class StoredPlan(TypedDict):
    summary: str
    targets: list[StoredTarget]
    changes: list[StoredChange]


class PlanBody(TypedDict):
    tool: str
    world: str
    argumentsDigest: str
    planHash: str
    plan: StoredPlan
    arguments: NotRequired[dict[str, object]]
    sentDigest: NotRequired[str]
    typedDigest: NotRequired[str]
    boundDigest: NotRequired[str]
    warnings: NotRequired[object]
    expiresAt: NotRequired[int]
    parent: NotRequired[str]
    recovers: NotRequired[str]


class IntentBody(TypedDict):
    tool: str
    targets: list[StoredTarget]
    data: object
    holds: NotRequired[list[str]]
    recovers: NotRequired[str]
    phase: NotRequired[str]


class MarkBody(TypedDict):
    key: str
    value: object


class InputBody(TypedDict):
    input: str


EventBody = tuple[str, dict[str, object]]


class CallBody(TypedDict):
    name: str
    attempted: bool
    error: str | None
    arguments: NotRequired[object]


class StoredCall(TypedDict):
    tool: str
    arguments: dict[str, object]


class StoredBlocker(TypedDict):
    code: str
    message: str
    remedy: str
    nextCall: NotRequired[StoredCall | None]


class ReceiptBody(TypedDict):
    tool: str
    outcome: Outcome
    final: bool
    observed: NotRequired[object]
    blockers: NotRequired[list[StoredBlocker]]


class RepeatBody(TypedDict):
    matched: bool


class FindingBody(TypedDict, total=False):
    """An inspection, a link to a clean-up, or a person's note. `outcome` is that of the time."""

    outcome: Outcome
    finding: str
    explanation: str
    leftOn: list[str]
    nextCalls: list[StoredCall]
    recoveredBy: str
    note: str


class EndBody(TypedDict):
    pass


BODIES = {
    "file": FileBody,
    "start": StartBody,
    "plan": PlanBody,
    "intent": IntentBody,
    "mark": MarkBody,
    "input": InputBody,
    "event": EventBody,
    "call": CallBody,
    "receipt": ReceiptBody,
    "repeat": RepeatBody,
    "finding": FindingBody,
    "end": EndBody,
}
