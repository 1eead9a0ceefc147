"""What resolving one call needs to know of Live. Each thing is read at most once."""

from collections.abc import Hashable
from functools import partial
from typing import Any, TypeVar

from ....core.kernel.codec import from_wire
from ....core.live import results
from ....core.live.observations import Slot, Span, Track
from ....core.workflows.overview.results import SongPlaces
from ..requester import Requester

T = TypeVar("T")


class Reads:
    def __init__(self, requester: Requester):
        self.requester = requester
        self._known: dict[Hashable, Any] = {}

    async def places(self) -> SongPlaces:
        return await self._read("get_song_places", SongPlaces)

    async def tracks(self) -> tuple[Track, ...]:
        return (await self._read("list_tracks", results.Tracks)).tracks

    async def slots(self, track: str) -> tuple[Slot, ...]:
        return (await self._read("list_clips", results.Slots, trackId=track)).clips

    async def spans(self, track: str) -> tuple[Span, ...]:
        return (await self._read("list_arrangement_clips", results.Spans, trackId=track)).clips

    async def _read(self, tool: str, result: type[T], **arguments: str) -> T:
        key = (tool, *arguments.values())
        if key not in self._known:
            reply = await self.requester.call(tool, arguments)
            self._known[key] = await self.requester.parse(reply, partial(from_wire, kind=result))
        return self._known[key]
