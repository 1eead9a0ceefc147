"""How an agent should go about a take. It may follow this to the letter."""

from ...live.prompts import live_prompt

_STEPS = """\
Record one take into the Arrangement of the open Live Set.

1. Settle the track, its input, the range in quarter-note song beats, and when to start. \
Permission to prepare an input is not permission to record. The meter that you read is the one at \
the playhead; if the song changes meter, ask for beats rather than work them out from bars.
2. Read list_tracks, list_arrangement_clips, get_track_routing and \
get_transport_recording_context. Mention the count-in, the metronome and any recording \
quantization. Resampling records the whole mix, not a stem. A chosen input does not show that a \
signal arrives, or that the player hears it.
3. Plan record_arrangement_take. It needs an empty range of 1 to 512 beats and at most 300 s, on \
the only armed tracks, none of them frozen, with the transport stopped. No track may be playing, \
awaiting or overridden by a Session clip, since Live would record that too; the backing comes from \
the Arrangement. Do not clear the way step by step: plan the take first, and if it is refused, \
plan its fixAll. That changes the user's work, so say what and ask. \
Give a player a run-up with preRollBeats. If they ask to go again, use retake: true; it replaces \
only Punchin's own unedited takes, and the receipt's lanes say where each is kept. Only they can \
choose among the lanes, in Live. Anything else needs empty space, or create_track if they ask.
4. Say that recording is about to begin, and confirm once they are ready. Keep the takeId.
5. Call get_arrangement_take with waitSeconds until the take ends. Starting and stopping mean \
wait, not retry. Live stops the take itself, even if you disconnect or cancel a request. If you \
lost the reply, omit takeId to list the takes. To end it early on the user's word, or after \
looking into a start that was not verified or a stop that failed, use finish_arrangement_take with \
cancel: true. If ownership was lost, playback is the user's: tell them. While watchingRecord is \
true, Live still records, and turns record off by itself. Report whatever overwritten lists.
6. Call inspect_arrangement_take, and again if it says that a file is still being written. \
rangeCovered compares clip spans only. Report empty, silent, short or interrupted material as \
such, and keep it. Nothing here verifies the performance or how it sounds.
7. finish_arrangement_take frees the ended handle, but no later take needs that. The \
clips, the arm and the punch setup stay; offer restore_setup. Ask what they want to keep. \
Listening back is a step of its own: the audition-arrangement-passage workflow."""

PROMPT = live_prompt(
    "record-arrangement-take", "Record into the Arrangement, and check the take.", _STEPS
)
