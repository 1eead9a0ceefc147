"""Recording into the Arrangement."""

from functools import partial

from attrs import field, frozen

from ....core.kernel.codec import Reply
from ....core.kernel.refusals import OUTCOME_UNKNOWN
from ....core.live.observations import Track
from ....core.workflows.take.material import TakeInspection
from ....core.workflows.take.receipt import TakeReceipt
from ..following import Following, Kind
from ..handles import AsyncReceiptHandle
from ..methods import operation
from ..plan import AsyncPlan
from ..requester import Requester
from .planning import Planning

INSPECT_TAKE = "inspect_arrangement_take"


@frozen(kw_only=True)
class AsyncTake(TakeReceipt, AsyncReceiptHandle):
    """A `Take` whose methods are awaited."""

    wire: Reply = field(eq=False, repr=False)
    requester: Requester = field(eq=False, repr=False)

    receipt_class = TakeReceipt
    unseen_end = OUTCOME_UNKNOWN
    kind = Kind(
        "take",
        "get_arrangement_take",
        "finish_arrangement_take",
        ("cleanup_failed", "ownership_lost"),
    )

    @property
    def label(self) -> str:
        return f"take on {self.track_name!r}, beats {self.start_beats:.9g} to {self.end_beats:.9g}"

    def _blocking_form(self) -> "Take":
        return Take(**self.receipt_fields(self), awaitable=self)


@frozen(kw_only=True)
class Take(TakeReceipt, Following):
    """A take's receipt at one moment, and ways to follow or end it."""

    awaitable: AsyncTake = field(eq=False, repr=False)


class Takes(Planning):
    @operation
    async def plan_take(self, track: Track | str, start: float, end: float) -> AsyncPlan[AsyncTake]:
        """Record the one armed track from beat `start` to beat `end` of the song."""
        take, track = partial(AsyncTake.of, self._requester), await self._track(track)
        return await self._plan_with(
            "record_arrangement_take", take, track=track, start=start, end=end
        )

    @operation
    async def takes(self) -> tuple[AsyncTake, ...]:
        return await AsyncTake.read_all(self._requester)

    @operation
    async def take(self, take_id: str) -> AsyncTake:
        return await AsyncTake.read(self._requester, take_id)

    @operation
    async def inspect_take(self, take: TakeReceipt | str) -> TakeInspection:
        """What an ended take captured, and whether that is empty, silent or short.

        It waits up to 3 s for Live to finish writing an audio file.
        """
        return await self._read(INSPECT_TAKE, TakeInspection, take_id=take)
