"""All that the take adds to Punchin."""

from ... import Feature, Tool, declared_in
from . import material, prompts, tools

FEATURE = Feature(
    name="take",
    tools=declared_in(Tool, tools, material),
    prompts=(prompts.PROMPT,),
)
