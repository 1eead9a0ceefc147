"""All that the overview adds to Punchin."""

from ... import Feature, Tool, declared_in
from . import tools

FEATURE = Feature(
    name="overview",
    tools=declared_in(Tool, tools),
    instructions=(
        "Start with get_set_overview. A track or clip may be given by name or as 'selected', a "
        "place as '17.1.1' or a locator's name, and a length as '2 bars'. Numbers are quarter "
        "notes. Only positional IDs, such as track-3, need expectedStateVersion."
    ),
)
