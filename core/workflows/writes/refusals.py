"""Why a simple write is refused, beside the reasons that all of Live's tools share."""

from ... import Code

UNKNOWN_ROUTING = Code(
    "unknown_routing", "Choose an ID from get_track_routing.", "get_track_routing"
)
ROUTING_UNSETTLED = Code(
    "routing_unsettled",
    "Set the type alone with set_track_routing. Set the channel once get_track_routing lists "
    "channels again.",
)
NOTHING_TO_RESTORE = Code(
    "nothing_to_restore", "Find a take or an audition of this Set with get_command_receipt."
)
