"""Every reason for which a Live workflow refuses, with its remedy.

An agent may follow a remedy to the letter, so none changes the Set without the user's word.
Where one case needs another remedy, its guard keeps a variant of the code.
"""

from attrs import evolve

from ..kernel.refusals import Code

_IF_AGREED = "If the user agrees,"

UNKNOWN_TRACK = Code("unknown_track", "Find the track with list_tracks.", "list_tracks")
UNKNOWN_CLIP = Code("unknown_clip", "Find the clip with list_clips or list_arrangement_clips.")
NOT_AN_ORDINARY_TRACK = Code(
    "not_an_ordinary_track", "Choose an audio or MIDI track from list_tracks.", "list_tracks"
)
GROUP_TRACK = Code(
    "group_track", "Ask the user which of the tracks inside the Group they mean, and name those."
)
FLAG_UNREADABLE = Code(
    "flag_unreadable", "Ask the user to check the track, and that Live is 12.1 or later."
)
SET_TOO_LARGE = Code("set_too_large", "Ask the user to do this by hand, or in a smaller Set.")
OUT_OF_RANGE = Code("out_of_range", "Call the same tool with values inside the limit.")
BACKWARDS = evolve(OUT_OF_RANGE, remedy="Correct the range and call the same tool again.")

TRANSPORT_RUNNING = Code(
    "transport_running", f"{_IF_AGREED} stop with transport_stop.", "transport_stop"
)
TRANSPORT_STOPPED = Code(
    "transport_stopped", f"{_IF_AGREED} start playback with transport_play.", "transport_play"
)
RECORDING = Code(
    "recording",
    f"Wait for the recording to end. {_IF_AGREED} end it with transport_stop.",
    "transport_stop",
)
TRACK_ARMED = Code("track_armed", f"{_IF_AGREED} disarm it with arm_track.", "arm_track")
TRACK_UNARMED = Code("track_unarmed", f"{_IF_AGREED} arm it with arm_track.", "arm_track")
TRACK_FROZEN = Code("track_frozen", "Ask the user to unfreeze it in Live, or to choose another.")
LAUNCH_PENDING = Code(
    "launch_pending",
    "Wait until get_scene_launch_context shows nothing waiting there, then plan again.",
)
CLIP_PLAYING = Code("clip_playing", f"{_IF_AGREED} stop that clip with stop_clip.", "stop_clip")
TRACK_OVERRIDDEN = Code(
    "track_overridden",
    f"{_IF_AGREED} hand them back with return_tracks_to_arrangement.",
    "return_tracks_to_arrangement",
)
RANGE_OCCUPIED = Code(
    "range_occupied",
    "Find empty space with list_arrangement_clips, or ask the user whether to add a track with "
    "create_track. Nothing is ever replaced.",
)
SLOT_OCCUPIED = Code("slot_occupied", "Choose an empty slot from list_clips.", "list_clips")
EMPTY_SLOT = Code("empty_slot", "Choose a slot that has a clip from list_clips.", "list_clips")
WRONG_KIND_OF_CLIP = Code(
    "wrong_kind_of_clip", "Choose a suitable clip from list_clips or list_arrangement_clips."
)

TAKE_UNRESOLVED = Code(
    "take_unresolved",
    f"Wait for it with get_arrangement_take. {_IF_AGREED} cancel it with finish_arrangement_take.",
    "get_arrangement_take",
)
TOO_MANY_TAKES = Code("too_many_takes", "Release an ended take with finish_arrangement_take.")
TRACK_HELD = Code(
    "track_held",
    f"Wait for it with get_session_clip_hold. {_IF_AGREED} release it, or retry a failed release, "
    "with finish_session_clip_hold and cancel: true.",
    "get_session_clip_hold",
)

BAD_DESTINATION = Code(
    "bad_destination", "Ask the user where the copy should go, and give that one destination."
)
