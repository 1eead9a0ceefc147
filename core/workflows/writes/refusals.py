"""Why a simple write is refused, beside the reasons that all of Live's tools share."""

from ... import Code

UNKNOWN_ROUTING = Code("unknown_routing", "Choose one of the track's inputs.", "get_track_routing")
ROUTING_UNSETTLED = Code(
    "routing_unsettled",
    "Set the input type alone. Set the channel once Live lists channels again.",
)
NOTHING_TO_RESTORE = Code(
    "nothing_to_restore", "Choose a take or an audition of this Set.", "get_command_receipt"
)
