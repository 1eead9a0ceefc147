"""Handles: the receipt at one moment of a command that outlives its reply."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar, Generic, Self

from attrs import field, fields, frozen
from typing_extensions import TypeVar

from ...core.kernel.codec import Reply, from_wire
from ...core.kernel.refusals import Outcome
from .arguments import JsonObject
from .driver import run_blocking
from .following import AsyncFollowing, Following, Kind
from .plan import make_plan
from .requester import Requester

R_co = TypeVar("R_co", covariant=True, default=JsonObject)

_TYPED: dict[str, type["AsyncReceiptHandle"]] = {}


@frozen
class AsyncHandle(AsyncFollowing, Generic[R_co]):
    """A `Handle` whose methods are awaited."""

    status: str
    outcome: Outcome
    receipt: R_co
    kind: Kind = field(repr=False)
    wire: Reply = field(eq=False, repr=False)
    requester: Requester = field(eq=False, repr=False)
    build: Callable[[Reply], R_co] = field(eq=False, repr=False)

    @classmethod
    def of(
        cls, requester: Requester, kind: Kind, raw: Reply, build: Callable[[Reply], Any] = dict
    ) -> Self:
        return cls(raw["status"], raw["outcome"], build(raw), kind, raw, requester, build)

    async def send(self, tool: str, /, **fields: Any) -> Self:
        """Give it an input of your own, at most once, through a tool made by `handle_input`."""
        arguments = {**fields, self.kind.id_name: self.id}
        return await (await make_plan(self.requester, tool, arguments, self._of)).confirm()

    def _of(self, raw: Reply) -> Self:
        return self.of(self.requester, self.kind, raw, self.build)

    def _blocking_form(self) -> "Handle[R_co]":
        return Handle(self.status, self.outcome, self.receipt, self)


@frozen
class Handle(Following, Generic[R_co]):
    """A handle of any workflow. `receipt` is as on the wire, unless you gave a class for it."""

    status: str
    outcome: Outcome
    receipt: R_co
    awaitable: AsyncHandle[R_co] = field(eq=False, repr=False)

    def send(self, tool: str, /, **fields: Any) -> Self:
        """Give it an input of your own, at most once, through a tool made by `handle_input`."""
        return run_blocking(self.awaitable.send(tool, **fields))


class AsyncReceiptHandle(AsyncFollowing):
    """A handle that inherits from its `receipt_class`, and so has the receipt's fields itself."""

    __slots__ = ()

    receipt_class: ClassVar[type]

    def __init_subclass__(cls) -> None:
        _TYPED[cls.kind.noun] = cls

    @classmethod
    def of(cls, requester: Requester, raw: Any) -> Self:
        values = cls.receipt_fields(from_wire(raw, cls.receipt_class))
        return cls(**values, wire=raw, requester=requester)  # pyright: ignore[reportCallIssue]

    @classmethod
    async def read(cls, requester: Requester, id: object) -> Self:
        return await requester.parse(await cls.kind.read(requester, id), partial(cls.of, requester))

    @classmethod
    async def read_all(cls, requester: Requester) -> tuple[Self, ...]:
        retained = (await requester.call(cls.kind.reader))[f"{cls.kind.noun}s"]
        return tuple([await requester.parse(raw, partial(cls.of, requester)) for raw in retained])

    @classmethod
    def receipt_fields(cls, receipt: object) -> dict[str, Any]:
        return {each.name: getattr(receipt, each.name) for each in fields(cls.receipt_class)}

    def _of(self, raw: Reply) -> Self:
        return self.of(self.requester, raw)


def typed_if_known(handle: AsyncHandle) -> Any:
    """As the class made for its kind, if any. A receipt from another release may not fit that."""
    if typed := _TYPED.get(handle.kind.noun):
        with suppress(Exception):
            return typed.of(handle.requester, handle.wire)
    return handle


async def kinds_served(requester: Requester) -> tuple[Kind, ...]:
    described = (await requester.call("describe"))["handles"]
    return await requester.parse(described, lambda raw: from_wire(raw, tuple[Kind, ...]))


def kind_of(raw: object, kinds: Sequence[Kind]) -> Kind | None:
    keys = raw.keys() if isinstance(raw, dict) else set()
    return next((kind for kind in kinds if keys >= {kind.id_name, "status", "outcome"}), None)
