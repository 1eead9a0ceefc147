"""All that the queries add to Punchin."""

from ... import Code, Feature, Tool, declared_in
from . import refusals, tools

FEATURE = Feature(
    name="queries",
    tools=declared_in(Tool, tools),
    codes=declared_in(Code, refusals),
)
