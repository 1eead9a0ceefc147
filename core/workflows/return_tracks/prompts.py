"""How an agent should go about a return. It may follow this to the letter."""

from ...live.prompts import live_prompt

_STEPS = """\
Hand tracks of the open Live Set back from the Session to the Arrangement.

1. Settle exactly which ordinary tracks, from 1 to 64. A Group is refused: agree which tracks \
inside it are meant, and name those. Every other track keeps its override.
2. Read list_tracks, get_scene_launch_context, get_transport_recording_context and each track's \
list_arrangement_clips. Tell the user which Session clips will stop, and whether Arrangement \
material or silence lies at the playhead. It happens at once, not on the next bar, and it neither \
records nor copies what they performed.
3. Plan return_tracks_to_arrangement. Recording, a count-in, and a track that is armed, frozen, \
held or awaiting a launch all refuse it. Do not stop a recording or change an arm to get past that \
without their word. If they want a hold ended early, use finish_session_clip_hold with cancel: \
true, and read how the release went before you plan again.
4. Confirm. The playhead, the loop and playback are left alone, and a track that has already \
returned is not written to. requestedTrackIds says what was asked of Live; returned, partial and \
verification say what was seen. None of it shows what is audible, or that parts are in phase.
5. After a partial result or a lost reply some tracks may have returned. Read them again, and \
plan only for those still missing. Never relaunch clips to put things back: their earlier phase \
is gone.

To restart a passage with a new loop and playhead, use the audition-arrangement-passage workflow, \
if the user wants that."""

PROMPT = live_prompt(
    "resume-arrangement-tracks",
    "Hand named tracks back from the Session to the Arrangement.",
    _STEPS,
)
