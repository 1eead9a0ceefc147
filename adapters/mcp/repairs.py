"""Undoing what MCP clients do to a call on its way here, which a model cannot correct."""

from collections.abc import Mapping
from typing import Any

from ...core import Refusal
from ...core.engine.plans import MAX_OPEN_PLANS
from ...core.kernel.codec import Reply
from ...core.kernel.refusals import PLAN_MISMATCH, Blocker, NextCall
from ..client.errors import Refused
from ..coercion import coerced
from ..schemas import Schema

# Some clients add this to every call, to order their own work.
_SCHEDULING_HINT = "wait_for_previous"
_VERSION = "expectedStateVersion"


def repaired(sent: Mapping[str, Any], schema: Schema) -> dict[str, Any]:
    """The arguments as the model meant them."""
    # Some clients cannot send an empty object, and make up a key.
    if not schema["properties"]:
        return {}
    return coerced({key: sent[key] for key in sent if key != _SCHEDULING_HINT}, schema)


class RecentPlans:
    """The confirms of the latest plans. They only improve a refusal, and are never sent."""

    def __init__(self) -> None:
        self._confirms: dict[str, NextCall] = {}

    def note(self, reply: Reply) -> None:
        if "confirmCall" not in reply:
            return
        self._confirms[reply["confirmation"]["token"]] = NextCall(**reply["confirmCall"])
        if len(self._confirms) > MAX_OPEN_PLANS:
            del self._confirms[next(iter(self._confirms))]

    def explained(self, error: Exception, tool: str, sent: Mapping[str, Any]) -> Exception:
        """`error`, with the corrected confirm if the version was all that was wrong with it."""
        if not (isinstance(error, Refused) and error.outcome == "planned"):
            return error
        confirm = self._confirms.get(error.command_id or "")
        if confirm is None or error.code != PLAN_MISMATCH.name:
            return error
        version = confirm.arguments.get(_VERSION)
        if NextCall(tool, {**sent, _VERSION: version}) != confirm:
            return error
        remedy = f"A confirm repeats its plan's {_VERSION}, even after a later read."
        blocker = Blocker(error.code, error.blockers[0].message, remedy, confirm)
        return Refusal(blocker, outcome=error.outcome, command_id=error.command_id)
