"""How a recorded take is explained and inspected."""

from collections.abc import Iterator

from ... import Change, Explanation, Projection
from ...live import leftovers
from .native import LANE_CLIPS


def _unproven(recorded: Projection) -> Iterator[str]:
    if recorded.receipt.get("reason") == "script_unloaded":
        yield "Whether its stop landed: the script was unloaded before it could see."


def _setup(recorded: Projection) -> Iterator[Change]:
    match recorded.plan.get("setup"):
        case {"user": dict(user), "ours": dict(ours)}:
            yield from (Change(str(name), user[name], ours.get(name)) for name in user)


EXPLANATION = Explanation(
    never_verified={
        "performanceVerified": "What was played or captured: only the clips' spans are checked."
    },
    unproven=_unproven,
    may_be_left_on="Record may still be on, and so may its punch and loop settings.",
    leftovers=(leftovers.RECORDING, leftovers.SETUP),
    also_changes=_setup,
    fact_names={
        "timeline.filling": "the range in the Arrangement",
        LANE_CLIPS: "the clips in its take lanes",
    },
)
