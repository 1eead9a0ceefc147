"""Why a take is refused, beside the reasons that all of Live's tools share."""

from attrs import evolve

from ... import Code
from ...live import codes

TAKE_UNRESOLVED = Code(
    "take_unresolved", "Wait for that take to end, or cancel it.", "get_arrangement_take"
)
TOO_MANY_TAKES = Code("too_many_takes", "Finish one of the takes that have ended, to free it.")
NOT_RETAKEABLE = Code(
    "not_retakeable",
    "Record on empty space or on another track, or move that clip away in Live. A retake "
    "replaces only untouched takes that Punchin recorded since the Set was opened.",
)
NO_TAKE_LANES = Code(
    "no_take_lanes", "Update to Live 12.2 or later, or record each take on a track of its own."
)

COULD_RETAKE = evolve(
    codes.RANGE_OCCUPIED,
    remedy="Ask for a retake, which keeps the earlier take in its take lane, or find empty space.",
)
# An occupied range may well send the take to another track.
ARM_LATER = evolve(
    codes.TRACK_UNARMED,
    remedy="Settle the range first. If the take stays on this track, it must be armed.",
    tool=None,
)
RETURN_BY_HAND = evolve(
    codes.TRACK_FROZEN, remedy="Press Back to Arrangement in Live, or unfreeze that track."
)
