"""The whole Set at a glance."""

from collections.abc import Iterable

from ....core.live.observations import Track
from ....core.workflows.overview.results import Overview
from ..arguments import one_by_one
from ..methods import operation
from .reading import Reading


class Overviews(Reading):
    @operation
    async def overview(self, *tracks: Track | str | Iterable[Track | str]) -> Overview:
        """The transport, locators, selection, and every track or these, with their clips.

        Past 600 clips or 2,048 slots it is cut, and `cut` says how.
        """
        which = list(one_by_one(tracks))
        return await self._read("get_set_overview", Overview, track_ids=which, full=True)
