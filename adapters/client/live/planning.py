"""What each feature's `plan_*` methods are built on."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from ....core.kernel.codec import camel_case, from_wire
from ..arguments import plain
from ..handles import AsyncHandle, kinds_served
from ..plan import AsyncPlan, make_plan
from .reading import Reading

T = TypeVar("T")

_TRACK_ID = re.compile(r"(track|return)-[0-9]+|track@.+|master")
_CLIP_ID = re.compile(r"(.+:)?(arrangement-)?clip-[0-9]+|clip@.+")
# The keywords that are not simply the wire's names in snake_case.
_WIRE_NAMES = {
    "track": "trackId",
    "start": "startBeats",
    "end": "endBeats",
    "seconds": "durationSeconds",
    "to_slot": "destinationClipId",
    "to_beat": "destinationStartBeats",
}
_ONLY_IN_SESSION = ("hold_session_clip", "launch_clip", "stop_clip", "set_clip_timing")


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
        return await make_plan(self._requester, tool, arguments, make, _wire_name)

    async def _resolved(self, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Tracks and clips may be names, and a clip object needs no track beside it."""
        keys = {camel_case(name): name for name in arguments}
        for key in filter(None, map(keys.get, ("trackId", "trackIds"))):
            arguments[key] = await self._names_as_refs(plain(arguments[key]))
        for key in filter(None, map(keys.get, ("clipId", "sourceClipId"))):
            clip, track = arguments[key], arguments.get(keys.get("trackId", ""))
            if track is None and hasattr(clip, "ref"):
                arguments["track_id"] = (await self._clip(clip)).track
            elif isinstance(track, str) and isinstance(clip, str) and not _CLIP_ID.fullmatch(clip):
                arguments[key] = await self.clip(track, clip, in_session=tool in _ONLY_IN_SESSION)
        return arguments

    async def _names_as_refs(self, given: object) -> object:
        if isinstance(given, list):
            return [await self._names_as_refs(each) for each in given]
        is_name = isinstance(given, str) and not _TRACK_ID.fullmatch(given)
        return (await self.track(str(given))).ref if is_name else given


def _wire_name(keyword: str) -> str:
    return _WIRE_NAMES.get(keyword) or camel_case(keyword)
