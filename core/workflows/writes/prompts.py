"""How an agent should go about an audition. It may follow this to the letter."""

from ...live.prompts import live_prompt

_STEPS = """\
Loop and play a passage of the open Live Set's Arrangement.

1. Settle the tracks and the passage, at most 512 quarter-note song beats. This makes sound and \
moves the loop and the playhead, so the user must have asked to listen.
2. Read list_tracks, get_scene_launch_context, get_transport_recording_context and each track's \
list_arrangement_clips.
3. Plan audition_arrangement_passage. It needs a stopped transport with recording off. Named \
tracks that the Session overrides return to the Arrangement. The plan names other overrides, which \
stay, and nothing is muted or soloed: tell the user what else may sound.
4. Confirm, and keep the commandId. It loops until it is stopped; use transport_stop when they \
have heard enough.
5. Offer restore_setup with that commandId, which puts back only the controls that still hold the \
audition's values.
6. You cannot hear it. A receipt shows that Live is playing, not what is audible. Ask what they \
hear, and change nothing on your own judgement of the music."""

PROMPT = live_prompt(
    "audition-arrangement-passage",
    "Loop and play a passage of the Arrangement for the user to hear.",
    _STEPS,
)
