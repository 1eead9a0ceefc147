"""Putting back what a command changed."""

from ....core.workflows.revert.receipt import RevertReceipt
from ..methods import operation
from ..plan import AsyncPlan
from ..spelling import spells
from .planning import Planning


class Reverts(Planning):
    @spells("revert_command", "live.plan_revert({commandId})")
    @operation
    async def plan_revert(self, command_id: str | None = None) -> AsyncPlan[RevertReceipt]:
        """Put back what a command or a job (the latest) changed, unless it has changed since."""
        return await self._plan("revert_command", RevertReceipt, command_id=command_id)
