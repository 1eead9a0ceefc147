"""Command lines that a person can paste."""

from collections.abc import Mapping
from typing import Any

from ..quoting import joined


def pasted(*words: str) -> str:
    return f"punchin {joined(words)}"


def step_line(tool: str, arguments: Mapping[str, Any]) -> str:
    """A remedy's next call, as a command for people where there is one.

    Tracks go by ref, not name: pasted after another Set has been opened, the line must refuse.
    """
    match tool, dict(arguments):
        case "transport_play", rest if not rest:
            return pasted("play", "--yes")
        case "transport_stop", _:
            return pasted("stop", "--yes")
        case "arm_track", {"trackId": track, "armed": armed}:
            return pasted("arm", track, *["--off"] * (not armed), "--yes")
        case "return_tracks_to_arrangement", {"trackIds": tracks}:
            return pasted("return", *tracks, "--yes")
        case "stop_clip", {"trackId": track, "clipId": clip}:
            return pasted("launch", track, clip.partition(":")[2] or clip, "--stop", "--yes")
        case "list_clips", {"trackId": track}:
            return pasted("status", track)
        case "list_tracks" | "get_arrangement_take" | "get_session_clip_hold", _:
            return pasted("status")
        case "get_command_receipt" | "inspect_command", {"commandId": command_id}:
            return pasted("journal", "show", command_id)
        case "get_command_receipt", _:
            return pasted("journal", "list")
    return call_line(tool, arguments)


def call_line(tool: str, arguments: Mapping[str, Any], *, confirm: bool = True) -> str:
    """The `punchin call` for a tool. It ends in --confirm only if that tool needs a plan."""
    from ...core.workflows.catalogue import CATALOGUE
    from ..tool_arguments import to_words

    confirming = confirm and CATALOGUE.is_guarded(tool)
    return pasted("call", tool, *to_words(tool, arguments), *["--confirm"] * confirming)
