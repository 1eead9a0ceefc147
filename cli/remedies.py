"""Remedies in the shell's terms. A refusal's own wording is for an agent that has a user."""

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import evolve

from ..adapters.client.errors import Refused

_AGAIN = "Run the command again"
_REMEDIES = {
    "plan_expired": f"It ran out while it waited for your answer. {_AGAIN} for a new one.",
    "state_changed": f"{_AGAIN} to see the plan as things are now.",
    "deadline_passed": f"Close any open menu or dialog in Live. {_AGAIN} if you still want it.",
    "unknown_track": "`punchin status` lists the tracks. As JSON:",
    "unknown_clip": "`punchin status TRACK` lists a track's clips.",
    "unknown_command": "`punchin status` lists what is under way. For recent commands:",
    "ambiguous_name": "Give the ID of the one that you mean.",
    "out_of_range": f"{_AGAIN} with values inside the limit.",
    "group_track": "Name the tracks inside the Group instead.",
    "track_frozen": "Unfreeze it in Live, or choose another track.",
    "track_armed": "To disarm it:",
    "track_unarmed": "To arm it:",
    "track_overridden": "To return them to the Arrangement:",
    "transport_running": "To stop playback:",
    "transport_stopped": "To start playback:",
    "recording": "Wait for the recording to end, or stop it:",
    "clip_playing": "To stop that clip:",
    "launch_pending": f"Wait for the launch. {_AGAIN} then.",
    "take_unresolved": "Wait for it, or stop it with `punchin cancel`. To see how it stands:",
    "track_held": "Wait for it, or release it with `punchin cancel`. To see how it stands:",
    "range_occupied": "Nothing is ever replaced. `punchin status TRACK` shows where the clips are.",
    "no_empty_slot": "Add a scene in Live, or give --to-beat.",
    "wrong_launch_mode": "Set the clip's launch mode to Gate or Repeat.",
    "already_playing": "To press it while it plays, add --allow-playing.",
    "bad_selection": "Choose a window that has notes in it.",
    "note_outside_window": "Notes are never trimmed. Move START or END to take them in whole.",
    "new_overlap": "Move START or END to take in the other note too.",
    "bad_destination": "Give one of --to-slot, --to-beat and --in-place; --name needs a copy.",
}


@contextmanager
def in_shell_terms() -> Iterator[None]:
    try:
        yield
    except Refused as refused:
        refused.blockers = [
            evolve(each, remedy=_REMEDIES.get(each.code, each.remedy)) for each in refused.blockers
        ]
        raise
