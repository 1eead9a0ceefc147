"""Holding a Session clip's button down."""

from functools import partial

from attrs import field, frozen

from ....core.kernel.codec import Reply
from ....core.workflows.hold.receipt import HoldReceipt
from ..following import Following, Kind
from ..handles import AsyncReceiptHandle
from ..methods import operation
from ..plan import AsyncPlan
from ..requester import Requester
from ..spelling import spells
from .planning import Planning
from .reading import AnyClip


@frozen(kw_only=True)
class AsyncHold(HoldReceipt, AsyncReceiptHandle):
    """A `Hold` whose methods are awaited."""

    wire: Reply = field(eq=False, repr=False)
    requester: Requester = field(eq=False, repr=False)

    receipt_class = HoldReceipt
    kind = Kind("hold", "get_session_clip_hold", "finish_session_clip_hold", ("cleanup_failed",))

    @property
    def label(self) -> str:
        return f"hold of {self.name!r} for {self.duration_seconds:g} s"

    def _blocking_form(self) -> "Hold":
        return Hold(**self.receipt_fields(self), awaitable=self)


@frozen(kw_only=True)
class Hold(HoldReceipt, Following):
    """A hold's receipt at one moment, and ways to follow or end it."""

    awaitable: AsyncHold = field(eq=False, repr=False)


class Holds(Planning):
    @operation
    async def plan_hold(
        self, clip: AnyClip, seconds: float, *, allow_playing: bool = False
    ) -> AsyncPlan[AsyncHold]:
        """Press a Gate or Repeat clip, and release it after `seconds`."""
        hold, which = partial(AsyncHold.of, self._requester), await self._named(clip)
        return await self._plan_with(
            "hold_session_clip", hold, **which, seconds=seconds, allow_playing=allow_playing
        )

    @operation
    async def holds(self) -> tuple[AsyncHold, ...]:
        return await AsyncHold.read_all(self._requester)

    @spells("get_session_clip_hold", "live.hold({holdId}).wait()")
    @operation
    async def hold(self, hold_id: str) -> AsyncHold:
        return await AsyncHold.read(self._requester, hold_id)
