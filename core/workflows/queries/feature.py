"""All that the queries add to Punchin."""

from ... import Code, Feature, Tool, declared_in
from . import refusals, tools

FEATURE = Feature(
    name="queries",
    tools=declared_in(Tool, tools),
    codes=declared_in(Code, refusals),
    instructions=(
        "These tools work on the Set that is open in Ableton Live, which may be the user's only "
        "copy. After not_connected, Live may have another Set open: call get_live_state, and check "
        "its filePath before you go on."
    ),
)
