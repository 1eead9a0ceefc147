"""How an agent should go about a return. It may follow this to the letter."""

from ...live.prompts import live_prompt

_STEPS = """\
Hand tracks of the open Live Set back from the Session to the Arrangement.

1. Settle which tracks from get_set_overview. For a Group, name the tracks inside it. Every other \
track keeps its override.
2. Plan return_tracks_to_arrangement. Tell the user that those tracks' Session clips stop at once, \
not on the next bar, and that nothing they performed is recorded or copied. The plan warns if no \
Arrangement clip lies ahead.
3. Recording, and a track that is armed, frozen, held or awaiting a launch, refuse it. Do not stop \
a recording, end a hold or change an arm without their word.
4. Confirm. The playhead, the loop and playback are left alone. The receipt says what was seen to \
return, not what is audible or that parts are in phase.
5. After a partial result, read get_set_overview and plan only for the tracks still overridden. \
Never relaunch clips to put things back: their earlier phase is gone."""

PROMPT = live_prompt(
    "resume-arrangement-tracks",
    "Hand named tracks back from the Session to the Arrangement.",
    _STEPS,
)
