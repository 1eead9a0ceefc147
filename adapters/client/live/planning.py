"""What each feature's `plan_*` methods are built on."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from ....core.kernel.codec import camel_case, from_wire
from ....core.workflows.catalogue import CATALOGUE
from ..handles import AsyncHandle, kinds_served
from ..plan import AsyncPlan, make_plan
from .reading import Reading

T = TypeVar("T")

# The keywords that are not simply the wire's names in snake_case.
_WIRE_NAMES = {
    "track": "trackId",
    "start": "startBeats",
    "end": "endBeats",
    "seconds": "durationSeconds",
    "beats": "durationBeats",
    "to_slot": "destinationClipId",
    "to_beat": "destinationStartBeats",
}


class Planning(Reading):
    """Pass arguments under the caller's own keywords, so that a refusal names them that way."""

    async def _plan(self, tool: str, receipt: type[T], /, **arguments: Any) -> AsyncPlan[T]:
        """A plan whose confirm gives a `receipt`."""
        return await self._plan_with(tool, partial(from_wire, kind=receipt), **arguments)

    async def _plan_handle(
        self, tool: str, receipt: type[T], /, **arguments: Any
    ) -> AsyncPlan[AsyncHandle[T]]:
        """A plan whose confirm gives a handle that holds a `receipt`."""
        make = self._handle_maker(await kinds_served(self._requester), receipt)
        return await self._plan_with(tool, make, **arguments)

    async def _plan_with(
        self, tool: str, make: Callable[[Any], T], /, **arguments: Any
    ) -> AsyncPlan[T]:
        aliases = {meaning.alias for meaning in CATALOGUE[tool].meanings.arguments.values()}
        as_text = {name for name in aliases if isinstance(arguments.get(name or ""), str)}

        def wire_name(keyword: str) -> str:
            return keyword if keyword in as_text else _wire_name(keyword)

        return await make_plan(self._requester, tool, arguments, make, wire_name)

    async def _with_objects_unpacked(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """A clip object needs no track beside it."""
        given = {camel_case(name): value for name, value in arguments.items()}
        clip = given.get("clipId") or given.get("sourceClipId")
        if given.get("trackId") is None and clip and hasattr(clip, "ref"):
            return {**arguments, "track_id": (await self._clip(clip)).track}
        return arguments


def _wire_name(keyword: str) -> str:
    return _WIRE_NAMES.get(keyword) or camel_case(keyword)
