"""All that the simple writes add to Punchin."""

from ... import Code, Feature, Tool, declared_in
from . import audition, clips, copies, native, refusals, restore, stop, tracks, transport

FEATURE = Feature(
    name="writes",
    tools=(
        *declared_in(Tool, tracks, clips, copies, transport),
        audition.AUDITION,
        *declared_in(Tool, stop, restore),
    ),
    subcommands=(audition.LOOP_PASSAGE,),
    codes=declared_in(Code, refusals),
    calls=(
        native.create_track,
        native.set_track,
        native.stop_track,
        native.set_clip,
        native.fire_clip,
    ),
)
