"""All that following the show adds to Punchin."""

from ... import Feature
from .listener import ShowListener
from .tools import GET_SHOW_CHANGES

FEATURE = Feature(name="show", tools=(GET_SHOW_CHANGES,), listeners=(ShowListener,))
