"""All that the reversal adds to Punchin."""

from ... import Code, Feature, Tool, declared_in
from . import native, refusals, tools

FEATURE = Feature(
    name="notes",
    tools=declared_in(Tool, tools),
    codes=declared_in(Code, refusals),
    calls=(native.move_notes,),
)
