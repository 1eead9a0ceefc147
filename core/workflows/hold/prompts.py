"""How an agent should go about a hold. It may follow this to the letter."""

from ...live.prompts import live_prompt

_STEPS = """\
Hold one Session clip of the open Live Set down for a set time.

1. Settle which existing clip, and for how long: 0.25 to 8 seconds of wall-clock time. It is not \
timed to the beat, and the release can come late. To launch a clip once, use launch_clip instead.
2. Read list_clips, get_clip_timing and get_transport_recording_context. The launch mode must \
already be Gate or Repeat. Changing it with set_clip_timing needs the user's word and a stopped \
transport, and performs nothing. Set launchQuantization in that same call: for a stab, gate and \
none, or the launch can outlast the hold; for a stutter, repeat and 1/8 or 1/16, since Repeat \
retriggers at the quantization. Then start playback.
3. Plan hold_session_clip. It needs playback running, recording off, and an unarmed, unfrozen \
track with no launch pending and no other clip playing. Pass allowPlaying: true only if they want \
a playing clip pressed again. Tell them that the track will leave the Arrangement and stay out of \
it, that quantization can delay the launch past a short hold, and that a press of their own on the \
same button may be released with yours.
4. Confirm, and keep the holdId. Live releases the clip itself, even if you disconnect or cancel a \
request. Call get_session_clip_hold with waitSeconds until the hold ends; omit holdId to list the \
holds after a lost reply. Never press again to find out.
5. To release early on the user's word, or to retry a release that failed, use \
finish_session_clip_hold with cancel: true. A failed release keeps the track reserved. A handle \
that is missing after a restart does not prove a release.
6. Complete means only that the release call returned. Live cannot say whether the button is down \
or what was heard; playbackObserved says whether the clip was seen playing. A Gate clip may stop, \
and a Repeat clip may play on: if isPlaying stays true, offer stop_clip. Look at errors and \
playback. finish_session_clip_hold frees the handle, but no later hold needs that. Do not \
stop other clips, return the track or record unless asked."""

PROMPT = live_prompt(
    "perform-session-clip",
    "Hold a Gate or Repeat clip down for a few seconds, then let go.",
    _STEPS,
)
