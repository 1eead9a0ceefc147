"""Why a hold is refused, beside the reasons that all of Live's tools share."""

from ... import Code

TOO_MANY_HOLDS = Code(
    "too_many_holds",
    "Wait for one to end, or cancel one.",
)
WRONG_LAUNCH_MODE = Code(
    "wrong_launch_mode",
    "Set it to Gate or Repeat. Or launch it instead.",
    "set_clip_timing",
)
ALREADY_PLAYING = Code(
    "already_playing",
    "Stop it first, or allow it to be pressed while it plays.",
)
