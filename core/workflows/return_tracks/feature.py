"""All that the return adds to Punchin."""

from ... import Feature, Tool, declared_in
from . import native, prompts, tools

FEATURE = Feature(
    name="return_tracks",
    tools=declared_in(Tool, tools),
    calls=(native.return_track,),
    prompts=(prompts.PROMPT,),
)
