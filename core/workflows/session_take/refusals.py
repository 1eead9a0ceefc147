"""Why a Session take is refused, beside the reasons that all of Live's tools share."""

from ... import Code

SLOT_RECORDING = Code(
    "slot_recording", "Wait for that Session take to end, or cancel it.", "get_session_take"
)
TOO_MANY_RECORDINGS = Code("too_many_recordings", "Wait for one to end, or cancel one.")
