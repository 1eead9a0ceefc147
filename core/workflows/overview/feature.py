"""All that the overview adds to Punchin."""

from ... import Feature, Tool, declared_in
from . import tools

FEATURE = Feature(name="overview", tools=declared_in(Tool, tools))
