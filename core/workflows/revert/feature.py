"""All that the revert adds to Punchin."""

from ... import Code, Feature, Tool, declared_in
from . import refusals, tools

FEATURE = Feature(name="revert", tools=declared_in(Tool, tools), codes=declared_in(Code, refusals))
