"""Recording into the Arrangement."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, cast

from attrs import field, frozen

from ....core.kernel.codec import Reply
from ....core.live.observations import Track
from ....core.text import counted
from ....core.workflows.take.material import TakeInspection
from ....core.workflows.take.receipt import TakeReceipt
from ....core.workflows.take.state import RECORD_TOOL
from ..arguments import mistaken
from ..following import Following, Kind, Progress
from ..handles import AsyncReceiptHandle
from ..methods import operation
from ..plan import AsyncPlan
from ..requester import Requester
from ..spelling import spells
from .jobs import plan_repeated, preparable
from .planning import Planning

INSPECT_TAKE = "inspect_arrangement_take"
_MOST_PASSES = 16


@frozen(kw_only=True)
class AsyncTake(TakeReceipt, AsyncReceiptHandle):
    """A `Take` whose methods are awaited."""

    wire: Reply = field(eq=False, repr=False)
    requester: Requester = field(eq=False, repr=False)

    receipt_class = TakeReceipt
    kind = Kind(
        "take",
        "get_arrangement_take",
        "finish_arrangement_take",
        ("start_unverified", "recording", "cleanup_failed", "ownership_lost"),
    )

    @property
    def label(self) -> str:
        return f"take on {self.track_name!r}, beats {self.start_beats:.9g} to {self.end_beats:.9g}"

    @property
    def is_settled(self) -> bool:
        """After lost ownership, its clips are not known until its record request is seen off."""
        return self.outcome != "pending" and not (self.watching_record and not self.cleanup_errors)

    @property
    def progress(self) -> Progress:
        start, end, beat = self.start_beats, self.end_beats, self.position_beats
        if self.counting_in or self.status == "starting" or beat is None:
            return Progress(0.0, "counting in" if self.counting_in else "starting")
        if beat < start:
            left = counted(math.ceil(start - beat), "beat")
            return Progress(0.0, f"run-up, punching in after {left}")
        words = f"{self.status}, beat {beat:.1f} of {end:g}"
        return Progress((beat - start) / (end - start), words)

    def _blocking_form(self) -> "Take":
        return Take(**self.receipt_fields(self), awaitable=self)


@frozen(kw_only=True)
class Take(TakeReceipt, Following):
    """A take's receipt at one moment, and ways to follow or end it."""

    awaitable: AsyncTake = field(eq=False, repr=False)


class Takes(Planning):
    @preparable
    async def plan_take(
        self,
        track: Track | str | Sequence[Track | str],
        start: float | str | None = None,
        end: float | str | None = None,
        *,
        section: str | None = None,
        meter: str | None = None,
        pre_roll: float | str | None = None,
        retake: bool = False,
        passes: int | None = None,
    ) -> AsyncPlan[AsyncTake]:
        """Record an armed track, or a list of them, from `start` to `end` or over a `section`.

        `pre_roll` is the run-up. A `retake` replaces Punchin's own takes, which stay in take lanes.
        With `passes`, the plan is a job of that many retakes.
        """
        if isinstance(track, str) or not isinstance(track, Sequence):
            tracks = {"track_id": await self._track(track)}
        else:
            tracks = {"track_ids": track}
        where = {"start": start, "end": end, "section": section, "meter": meter}
        given = {**tracks, **where, "pre_roll_beats": pre_roll, "retake": retake or None}
        if passes is None:
            return await self._plan_with(
                RECORD_TOOL, partial(AsyncTake.of, self._requester), **given
            )
        if type(passes) is not int or not 1 <= passes <= _MOST_PASSES:
            raise mistaken(passes, f"1 to {_MOST_PASSES} passes", "Give a whole number.")
        each_pass = (RECORD_TOOL, {**given, "retake": True})
        # `preparable` gives this form of the call its type.
        return cast(Any, await plan_repeated(self, each_pass, passes))

    @operation
    async def takes(self) -> tuple[AsyncTake, ...]:
        return await AsyncTake.read_all(self._requester)

    @spells("get_arrangement_take", "live.take({takeId}).wait()")
    @operation
    async def take(self, take_id: str) -> AsyncTake:
        return await AsyncTake.read(self._requester, take_id)

    @operation
    async def inspect_take(self, take: TakeReceipt | str) -> TakeInspection:
        """What an ended take captured, and whether that is empty, silent or short.

        It waits up to 3 s for Live to finish writing an audio file.
        """
        return await self._read(INSPECT_TAKE, TakeInspection, take_id=take)
