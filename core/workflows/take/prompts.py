"""How an agent should go about a take. It may follow this to the letter."""

from ...live.prompts import live_prompt

_STEPS = """\
Record one take into the Arrangement of the open Live Set.

1. Settle the track and the range from get_set_overview: a section, or a start and an end as bars \
or locators. Give the player a run-up with preRollBeats, such as "2 bars". Permission to prepare \
an input is not permission to record.
2. Plan record_arrangement_take at once, with nothing cleared first. If playback, arms or Session \
clips are in the way, the refusal's fixAll is a job that clears them, records, and puts back the \
arms, loop and punch. It does not restart what it stopped, so say that. If the user wants things \
left as they were, plan the take as the one step of run_steps with restore: true.
3. To go again, plan the same with retake: true. It replaces only Punchin's own unedited takes, \
and the take's lanes say where each is kept. Only the user can choose among the lanes, in Live. \
Any other clip in the range means another range, or create_track if they ask.
4. The plan names the input, which does not show that a signal arrives. Resampling records the \
whole mix. Say that recording is about to begin, and confirm once they are ready.
5. While the outcome is pending, call get_job, or get_arrangement_take if there is no job, with \
waitSeconds: 30. In a job, the takeId is the commandId of the take's step. Live stops the take \
itself, even if you disconnect. To end it early on the user's word, use finish_job or \
finish_arrangement_take with cancel: true. If it did not end as applied, read \
get_arrangement_take. If ownership was lost, playback is the user's: tell them. While \
watchingRecord is true, Live still records, and turns record off by itself. Report whatever \
overwritten lists.
6. Call inspect_arrangement_take, and again if a file is still being written. Report empty, \
silent, short or interrupted material as such, and keep it. Nothing here verifies the performance \
or how it sounds.
7. No handle needs finishing. Without a job, the arm and the punch setup stay: offer \
restore_setup."""

PROMPT = live_prompt(
    "record-arrangement-take", "Record into the Arrangement, and check the take.", _STEPS
)
