"""Plans and refusals in Python's terms. Their own wording is for an agent that has a user."""

import re
from collections.abc import Iterable, Mapping

from ...core.text import reworded

_CAMEL_CASE = re.compile(r"\b[a-z]+(?:[A-Z][a-z]+)+\b")
_VOICE = {
    "If the user agrees": "If that is wanted",
    "If the user wants": "If you want",
    "If the user means": "If you mean",
    "they mean": "you mean",
    "Ask the user": "Decide",
    "ask the user": "decide",
    "Ask the user to": "You need to",
    "ask the user to": "you need to",
    "and ask the user to": "and",
    "the same tool": "it",
    "plan again with the same tool": "plan again",
}
_CALLS = {
    "list_tracks": "live.tracks()",
    "list_clips": "live.slots(track)",
    "list_arrangement_clips": "live.spans(track)",
    "list_clips or list_arrangement_clips": "live.clips(track)",
    "get_track_routing": "live.routing(track)",
    "get_midi_clip_notes_extended": "live.notes(clip)",
    "get_command_receipt": "live.receipt(command_id)",
    "List recent commands with get_command_receipt": "Find its full ID with `punchin journal show`",
    "of this Set with get_command_receipt": "of this Set in `punchin journal list`",
    "inspect_command": "live.inspect(command_id)",
    "Wait until get_scene_launch_context shows nothing waiting there": (
        "Call live.wait_for_launches()"
    ),
    "cancel_all_workflows": "live.cancel_all()",
    "arm_track": "live.plan_arm(track)",
    "disarm it with arm_track": "disarm it with live.plan_arm(track, armed=False)",
    "launch_clip": "live.plan_launch(clip)",
    "stop_clip": "live.plan_stop_clip(clip)",
    "transport_play": "live.plan_play()",
    "transport_stop": "live.plan_stop()",
    "restore_setup": "live.plan_restore()",
    "return_tracks_to_arrangement": "live.plan_return(*tracks)",
    "set_clip_timing": 'live.plan("set_clip_timing", ...)',
    "set_track_routing": 'live.plan("set_track_routing", ...)',
    "create_track": 'live.plan("create_track", ...)',
    "get_arrangement_take": "take.wait()",
    "finish_arrangement_take": "take.cancel()",
    "Release an ended take with finish_arrangement_take": "Free an ended one with take.finish()",
    "get_session_clip_hold": "hold.wait()",
    "finish_session_clip_hold": "hold.cancel()",
    "finish_session_clip_hold and cancel: true": "hold.cancel()",
    "call the same tool with cancel: true": "call cancel()",
    "call hold_session_clip with allowPlaying: true": "pass allow_playing=True",
    "launchQuantization": "launch_quantization",
}


def in_python_terms(text: str, keywords: Mapping[str, str] | None = None) -> str:
    """`keywords` are the caller's own names for arguments, by their names on the wire."""
    return reworded(text, {**_VOICE, **_CALLS, **(keywords or {})})


def keywords_in(messages: Iterable[str], typed: Mapping[str, str]) -> dict[str, str]:
    """The camelCase names in some messages, as the caller `typed` them or else in snake_case."""
    found = (name for message in messages for name in _CAMEL_CASE.findall(message))
    return {name: typed.get(name) or re.sub("(?=[A-Z])", "_", name).lower() for name in found}
