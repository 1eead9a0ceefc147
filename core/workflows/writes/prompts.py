"""How an agent should go about an audition. It may follow this to the letter."""

from ...live.prompts import live_prompt

_STEPS = """\
Loop and play a passage of the open Live Set's Arrangement.

1. Settle the passage from get_set_overview: a section, or a start and an end as bars or locators. \
This makes sound and moves the loop and the playhead, so the user must have asked to listen.
2. Plan audition_arrangement_passage with the tracks that they want to hear from the Arrangement. \
Those that the Session overrides are returned. Nothing is muted or soloed, so other tracks sound \
too. If Live is playing, the refusal's fixAll stops it first.
3. Confirm. It loops until transport_stop. Afterwards offer restore_setup, which puts the loop \
back.
4. You cannot hear it. A receipt shows that Live is playing, not what is audible. Ask what they \
hear, and change nothing on your own judgement of the music."""

PROMPT = live_prompt(
    "audition-arrangement-passage",
    "Loop and play a passage of the Arrangement for the user to hear.",
    _STEPS,
)
