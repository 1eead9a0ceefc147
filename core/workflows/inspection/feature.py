"""All that inspections add to Punchin."""

from ... import Feature, Tool, declared_in
from . import tools

FEATURE = Feature(name="inspection", tools=declared_in(Tool, tools))
