"""All that editing notes adds to Punchin."""

from ... import Code, Feature, Tool, declared_in
from . import native, placing, prompts, refusals, tools

FEATURE = Feature(
    name="notes",
    tools=declared_in(Tool, tools),
    codes=declared_in(Code, refusals),
    offer=placing.without_the_slot,
    calls=(native.edit_notes,),
    prompts=(prompts.PROMPT,),
)
