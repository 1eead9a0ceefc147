"""Why a hold is refused, beside the reasons that all of Live's tools share."""

from ... import Code

TOO_MANY_HOLDS = Code(
    "too_many_holds",
    "Wait for one with get_session_clip_hold, or end one with finish_session_clip_hold.",
)
WRONG_LAUNCH_MODE = Code(
    "wrong_launch_mode",
    "If the user agrees, set Gate or Repeat with set_clip_timing while playback is stopped, "
    "then play. To launch it once, use launch_clip.",
    "set_clip_timing",
)
ALREADY_PLAYING = Code(
    "already_playing",
    "If the user wants it pressed while it plays, call hold_session_clip with allowPlaying: true.",
)
