"""The methods that work with any catalogue."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any, ClassVar, Self

from attrs import asdict, evolve, frozen
from typing_extensions import TypeVar

from ...core.builtin import history
from ...core.kernel.codec import Reply, from_wire
from ...core.kernel.refusals import Refusal
from .arguments import JsonObject, mistaken, plain
from .errors import NoAnswer, PunchinError, Refused, from_refusal
from .events import AsyncEvents
from .following import Kind
from .handles import AsyncHandle, kind_of, kinds_served
from .methods import operation
from .plan import AsyncPlan, make_plan
from .protocol import EMERGENCY_STOP
from .requester import NO_REPLY, Requester, Resolve
from .spelling import spells

T = TypeVar("T")
R = TypeVar("R", default=JsonObject)


@frozen(kw_only=True)
class CommandReceipt(history.CommandReceipt):
    """What became of a command: its plan as `requested`, and its last receipt as `observed`."""

    requested: JsonObject | None = None
    observed: JsonObject | None = None


class Operations:
    _resolve: ClassVar[Resolve | None] = None

    def __init__(self, requester: Requester):
        self._requester = evolve(requester, resolve=self._resolve)

    @operation
    async def call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> Reply:
        """Call any tool with its wire arguments. A partial result raises, as a refusal does."""
        try:
            return await self._answer(tool, dict(arguments or {}))
        except Refusal as refusal:
            raise from_refusal(refusal) from None

    @operation
    async def plan(self, tool: str, /, **arguments: Any) -> AsyncPlan[JsonObject]:
        """Plan any guarded tool. Names may be snake_case, and things may be given as objects.

        Without `expected_state_version`, a positional ID means what it means now.
        """
        return await make_plan(
            self._requester, tool, await self._with_objects_unpacked(arguments), dict
        )

    @operation
    async def plan_fix(self, refused: Refused) -> AsyncPlan[object]:
        """Plan a refusal's `fix_all`. If it has none, the refusal is raised again.

        Its confirm gives what that tool's own method would: a handle, or a typed receipt.
        """
        if not isinstance(refused, Refused):
            raise mistaken(refused, "a refusal", "Give the `Refused` that a plan raised.")
        if refused.fix_all is None:
            raise refused
        tool, arguments = refused.fix_all.tool, refused.fix_all.arguments
        return await make_plan(self._requester, tool, arguments, await self._result_maker(tool))

    @operation
    async def handle(
        self, receipt: Mapping[str, object] | str, receipt_class: type[R] | None = None
    ) -> AsyncHandle[R]:
        """Follow or cancel any command that outlives its reply, from its receipt or its ID.

        With `receipt_class`, an attrs class, the handle's `receipt` is one of those.
        """
        raw = (await self.receipt(receipt)).observed if isinstance(receipt, str) else receipt
        kinds = await kinds_served(self._requester)
        if not kind_of(raw, kinds):
            advice = "Its workflow needs HandleRules, a handle_reader and a handle_finisher."
            raise mistaken(raw, "the receipt or ID of a started handle", advice)
        return await self._requester.parse(raw, self._handle_maker(kinds, receipt_class))

    @operation
    async def handles(self) -> tuple[AsyncHandle, ...]:
        """Every handle that the server keeps, of any kind, ended or not."""
        return await self._handles()

    @spells("get_command_receipt", "live.receipt({commandId})")
    @operation
    async def receipt(self, command_id: str) -> CommandReceipt:
        """What became of a command. If the server cannot answer, the journal's files do."""
        read = await self._read(
            "get_command_receipt", history.CommandReceipt, command_id=command_id
        )
        return CommandReceipt(**asdict(read, recurse=False))

    @operation
    async def sleep(self, seconds: float) -> None:
        """Let time pass on the server's clock. A simulation's moves only while a client waits."""
        if type(length := plain(seconds)) not in (int, float) or not length >= 0:
            raise mistaken(seconds, "a number of seconds", "It cannot be negative.")
        until = self._requester.now() + length
        while (left := until - self._requester.now()) > 0:
            with suppress(NoAnswer):
                await anext(AsyncEvents(self._requester.until(until), None, idle=left), None)

    async def _answer(self, tool: str, arguments: Reply) -> Reply:
        """A tool that runs here in the client has a method named `_answer_TOOL`."""
        if own := getattr(self, f"_answer_{tool}", None):
            return await own(arguments)
        return await self._requester.call(tool, arguments)

    async def _with_objects_unpacked(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """Override it where one object that `plan` was given stands for several arguments."""
        return arguments

    async def _result_maker(self, tool: str) -> Callable[[Reply], object]:
        """Override it where the client has a class for a guarded tool's result."""
        return dict

    async def _read(self, tool: str, result: type[T], /, **arguments: Any) -> T:
        reply = await self.call(tool, plain(arguments))
        return await self._requester.parse(reply, lambda raw: from_wire(raw, result))

    async def _handles(self) -> tuple[AsyncHandle, ...]:
        kinds = await kinds_served(self._requester)
        kept = [raw for each in kinds for raw in (await self.call(each.reader))[f"{each.noun}s"]]
        return tuple([await self._requester.parse(raw, self._handle_maker(kinds)) for raw in kept])

    async def _cancel_all(self) -> list[AsyncHandle]:
        """The emergency stop. It takes the server's word, and needs to know no status or field."""
        reply = await self.call(EMERGENCY_STOP)
        if reply["outcome"] != "applied":
            found = f"The emergency stop's outcome is {reply['outcome']!r}."
            blocker = NO_REPLY(found, commandId=reply["commandId"])
            raise from_refusal(Refusal(blocker, outcome="unknown", command_id=reply["commandId"]))
        ended, kinds = reply["observed"]["handles"], ()
        with suppress(PunchinError):
            kinds = await kinds_served(self._requester) if ended else ()
        make, named = self._handle_maker(kinds), filter(_id_name, ended)
        return [make({"status": "ended", "outcome": "unknown", **raw}) for raw in named]

    def _handle_maker(
        self, kinds: tuple[Kind, ...], receipt_class: type | None = None
    ) -> Callable[[Reply], AsyncHandle[Any]]:
        build = partial(from_wire, kind=receipt_class) if receipt_class else dict

        def make(raw: Reply) -> AsyncHandle[Any]:
            return AsyncHandle.of(self._requester, kind_of(raw, kinds) or _guess(raw), raw, build)

        return make

    def _until(self, moment: float) -> Self:
        """These operations, raising `NoAnswer` soon after `moment`."""
        limited = copy(self)
        limited._requester = self._requester.until(moment)
        return limited


def _id_name(raw: Reply) -> str:
    """A handle's receipt begins with its own ID."""
    return next((key for key in raw if key.endswith("Id")), "")


def _guess(raw: Reply) -> Kind:
    """Enough to name a handle that the server has not described."""
    noun = _id_name(raw).removesuffix("Id")
    return Kind(noun, reader=f"get_{noun}", finisher=f"finish_{noun}", attention=())
