"""All that the Session take adds to Punchin."""

from ... import Code, Feature, Tool, declared_in
from . import native, refusals, tools

FEATURE = Feature(
    name="session_take",
    tools=declared_in(Tool, tools),
    codes=declared_in(Code, refusals),
    calls=(native.fire_empty_slot, native.stop_fired_slot),
    properties={"slot.filled": lambda world, track, slot: world.slot(track, int(slot)).has_clip},
)
