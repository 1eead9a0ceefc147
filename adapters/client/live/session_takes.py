"""Recording into a Session slot."""

from ....core.live.observations import Track
from ....core.workflows.session_take.receipt import SessionTakeReceipt
from ..handles import AsyncHandle
from ..plan import AsyncPlan
from .jobs import preparable
from .planning import Planning


class SessionTakes(Planning):
    @preparable
    async def plan_session_take(
        self, track: Track | str, slot: int | str, length_beats: float | str
    ) -> AsyncPlan[AsyncHandle[SessionTakeReceipt]]:
        """Record a fixed length into an empty slot, counted from 0, while Live plays."""
        return await self._plan_handle(
            "record_session_take",
            SessionTakeReceipt,
            track=track,
            clip_id=slot,
            length_beats=length_beats,
        )
