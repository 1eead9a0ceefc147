"""Holding a Session clip's button down."""

from functools import partial
from typing import Self

from attrs import field, frozen

from ....core.kernel.codec import Reply
from ....core.workflows.hold.receipt import HoldReceipt
from ....core.workflows.hold.state import length_in_words
from ..driver import run_blocking
from ..following import Following, Kind, Progress
from ..handles import AsyncReceiptHandle
from ..methods import operation
from ..plan import AsyncPlan, make_plan
from ..requester import Requester
from ..spelling import spells
from .jobs import AsyncJob, preparable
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
        length = length_in_words(self.duration_seconds, self.duration_beats)
        return f"hold of {self.name!r} for {length}"

    @property
    def progress(self) -> Progress:
        elapsed, duration = self.elapsed_seconds, self.duration_seconds
        return Progress(elapsed / duration, f"held {elapsed:.1f} of {duration:g} s")

    async def release(self) -> Self:
        """Let go now, as when a key goes up: it ends as `complete`, and frees its handle."""
        arguments = {"holdId": self.id, "release": True}
        plan = await make_plan(self.requester, self.kind.finisher, arguments, self._of)
        return await plan.confirm()

    def _blocking_form(self) -> "Hold":
        return Hold(**self.receipt_fields(self), awaitable=self)


@frozen(kw_only=True)
class Hold(HoldReceipt, Following):
    """A hold's receipt at one moment, and ways to follow or end it."""

    awaitable: AsyncHold = field(eq=False, repr=False)

    def release(self) -> Self:
        """Let go now, as when a key goes up: it ends as `complete`, and frees its handle."""
        return run_blocking(self.awaitable.release())


class Holds(Planning):
    @preparable
    async def plan_hold(
        self,
        clip: AnyClip,
        seconds: float | None = None,
        *,
        beats: float | str | None = None,
        at: float | str | None = None,
        meter: str | None = None,
        allow_playing: bool = False,
    ) -> AsyncPlan[AsyncHold]:
        """Hold a Gate or Repeat clip: now, or `at` "next beat", "next bar" or a place."""
        hold, which = partial(AsyncHold.of, self._requester), await self._named(clip)
        timing = {"seconds": seconds, "beats": beats, "at": at, "meter": meter}
        return await self._plan_with(
            "hold_session_clip", hold, **which, **timing, allow_playing=allow_playing
        )

    @operation
    async def plan_stutter(
        self,
        clip: AnyClip,
        beats: float | str,
        *,
        every: str = "1/16",
        at: float | str | None = None,
        meter: str | None = None,
    ) -> AsyncPlan[AsyncJob]:
        """Retrigger a clip, playing or not, for `beats`; then put its launch settings back."""
        which = await self._named(clip)
        settings = {"launchMode": "repeat", "launchQuantization": every, "duringPlayback": True}
        hold = {"durationBeats": beats, "allowPlaying": True, **({} if at is None else {"at": at})}
        steps = [
            {"tool": "set_clip_timing", "arguments": {**which, **settings}},
            {"tool": "hold_session_clip", "arguments": {**which, **hold}},
        ]
        job = partial(AsyncJob.of, self._requester)
        return await self._plan_with("run_steps", job, steps=steps, meter=meter, restore=True)

    @operation
    async def holds(self) -> tuple[AsyncHold, ...]:
        return await AsyncHold.read_all(self._requester)

    @spells("get_session_clip_hold", "live.hold({holdId}).wait()")
    @operation
    async def hold(self, hold_id: str) -> AsyncHold:
        return await AsyncHold.read(self._requester, hold_id)
