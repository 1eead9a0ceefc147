"""Every feature's methods together, and those that span the features."""

from collections.abc import Callable
from functools import partial

from ....core.kernel.codec import Reply, from_wire
from ....core.kernel.prompts import PromptReader
from ....core.kernel.refusals import Blocker
from ....core.live.results import Inspection
from ....core.workflows.catalogue import CATALOGUE
from ....core.workflows.return_tracks.receipt import ReturnReceipt
from ....core.workflows.writes.receipt import WriteReceipt
from ..arguments import mistaken
from ..handles import AsyncHandle, kinds_served, typed_if_known
from ..methods import operation
from ..plan import AsyncPlan
from ..spelling import spells, spells_generically
from .holds import AsyncHold, Holds
from .jobs import AsyncJob, Jobs
from .notes import Notes
from .overview import Overviews
from .reverts import Reverts
from .session_takes import SessionTakes
from .show import Shows
from .take_inspection import InspectedTakes
from .takes import AsyncTake
from .writes import Writes

spells_generically({tool.name: CATALOGUE.is_guarded(tool.name) for tool in CATALOGUE})


class LiveOperations(
    InspectedTakes, SessionTakes, Holds, Notes, Reverts, Writes, Jobs, Shows, Overviews
):
    """A track is a `Track`, or a name, ID or ref."""

    @operation
    async def cancel_all(self) -> tuple[AsyncTake | AsyncHold | AsyncJob | AsyncHandle, ...]:
        """Release our holds and stop our take, and return them. It raises unless all end."""
        return tuple(map(typed_if_known, await self._cancel_all()))

    @operation
    async def plan_remedy(self, blocker: Blocker) -> AsyncPlan[WriteReceipt | ReturnReceipt] | None:
        """Plan a blocker's next call. None if it has none, or if that call only reads."""
        if not isinstance(blocker, Blocker):
            raise mistaken(blocker, "a blocker", "Give each of the refusal's blockers in turn.")
        step = blocker.next_call
        if step is None or not CATALOGUE.is_guarded(step.tool):
            return None
        return await self._plan(step.tool, CATALOGUE[step.tool].result, **step.arguments)

    @spells("inspect_command", "live.inspect({commandId})")
    @operation
    async def inspect(self, command_id: str) -> Inspection:
        """Compare Live now with how a command found it and meant to leave it."""
        return await self._read("inspect_command", Inspection, command_id=command_id)

    async def _result_maker(self, tool: str) -> Callable[[Reply], object]:
        if (workflow := CATALOGUE.workflows.get(tool)) is None:
            return await super()._result_maker(tool)
        if workflow.handle is None:
            return partial(from_wire, kind=workflow.result)
        make = self._handle_maker(await kinds_served(self._requester), workflow.result)
        return lambda raw: typed_if_known(make(raw))

    async def _answer(self, tool: str, arguments: Reply) -> Reply:
        if tool in CATALOGUE and isinstance(declared := CATALOGUE[tool], PromptReader):
            return declared.answer(arguments)
        return await super()._answer(tool, arguments)
