"""How an agent should go about a hold. It may follow this to the letter."""

from ...live.prompts import live_prompt

_STEPS = """\
Hold one Session clip of the open Live Set down for a set time.

1. Settle which existing clip, for how long (durationBeats or durationSeconds, within 0.25 to 8 \
seconds) and when: at is "next beat", "next bar" or a place, and without it the press is at once. \
To launch a clip once, use launch_clip instead.
2. For a stutter, plan run_steps with restore: true and two steps: set_clip_timing with launchMode \
repeat, launchQuantization 1/8 or 1/16 and duringPlayback: true, then hold_session_clip with its \
own at, and allowPlaying: true if the clip already plays. Confirm it, and call get_job with \
waitSeconds only if the outcome is still pending. For several clips on one line, plan \
run_steps with together: true and at.
3. Otherwise plan hold_session_clip. It needs a Gate or Repeat clip, playback running, recording \
off, and an unarmed, unfrozen track with no launch pending and no other clip playing. A refusal's \
fixAll prepares that, on the user's word. Pass allowPlaying: true only if they want a playing clip \
pressed again. Tell them that the track will leave the Arrangement and stay out of it, that \
quantization can delay the launch past a short hold, and that a press of their own on the same \
button may be released with yours.
4. Confirm, and keep the holdId. Live releases the clip itself, even if you disconnect or cancel a \
request. Call get_session_clip_hold with waitSeconds until the hold ends; omit holdId to list the \
holds after a lost reply. Never press again to find out.
5. A line that was missed is not played late. To let go early, use finish_session_clip_hold with \
release: true; to abort, or to retry a release that failed, with cancel: true. A failed release \
keeps the track reserved. A handle that is missing after a restart does not prove a release.
6. Complete means only that the release call returned. Live cannot say whether the button is down \
or what was heard; playbackObserved says whether the clip was seen playing. A Gate clip may stop, \
and a Repeat clip may play on: if isPlaying stays true, offer stop_clip. Look at errors and \
playback. finish_session_clip_hold frees the handle, but no later hold needs that. Do not \
stop other clips, return the track or record unless asked."""

PROMPT = live_prompt(
    "perform-session-clip",
    "Hold a Gate or Repeat clip down for some beats or seconds, then let go.",
    _STEPS,
)
