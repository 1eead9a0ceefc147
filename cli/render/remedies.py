"""Remedies in the shell's terms. A refusal's own wording is for an agent that has a user."""

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import evolve

from ...adapters.client.errors import CommandError
from ...core.text import reworded

_AGAIN = "Run the command again"
_REMEDIES = {
    "plan_expired": f"It ran out while it waited for your answer. {_AGAIN} for a new one.",
    "state_changed": f"{_AGAIN} to see the plan as things are now.",
    "deadline_passed": f"Close any open menu or dialog in Live. {_AGAIN} if you still want it.",
    "unknown_tool": "For a machine of your own, use `punchin call`. For Live, `punchin doctor`.",
    "unknown_track": "To list the tracks:",
    "unknown_clip": "`punchin status TRACK` lists a track's clips.",
    "unknown_command": "`punchin status` lists what is under way. For recent commands:",
    "outcome_unknown": "Do not repeat it. To see what is on record, and the safe next step:",
    "handle_lost": "Check in Live what is still running, and read `punchin journal list`.",
    "command_in_flight": f"Wait until it has settled. {_AGAIN} then. To see how it stands:",
    "journal_unavailable": f"Free disk space, or make the journal's folder writable. {_AGAIN}.",
    "state_unreadable": f"Close any open dialog in Live. {_AGAIN} then.",
    "internal_error": "Read `punchin journal show last` before you repeat it. Please report this.",
    "not_an_ordinary_track": "Choose an audio or MIDI track. To list them:",
    "flag_unreadable": "Check the track in Live, and that Live is 12.1 or later.",
    "notes_not_editable": "Update Live to 12.1 or later.",
    "set_too_large": "Do this by hand, or in a smaller Set.",
    "slot_occupied": "Choose an empty slot. To see which have clips:",
    "empty_slot": "Choose a slot that has a clip. To list them:",
    "wrong_kind_of_clip": "Choose another; `punchin status TRACK` lists a track's clips.",
    "too_many_holds": "Wait for one to end, or release one with `punchin cancel`.",
    "nothing_to_restore": "Give a take of this Set; `punchin journal list --tool take` lists them.",
    "ambiguous_name": "Give the ID of the one that you mean, or a Session clip's slot.",
    "out_of_range": f"{_AGAIN} with that corrected.",
    "group_track": "Name the tracks inside the Group instead.",
    "track_frozen": "Unfreeze it in Live, or choose another track.",
    "track_armed": "To disarm it:",
    "track_unarmed": "To arm it:",
    "track_overridden": "To return them to the Arrangement:",
    "transport_running": "To stop playback:",
    "transport_stopped": "To start playback:",
    "recording": "Wait for the recording to end, or stop it:",
    "clip_playing": "To stop that clip:",
    "launch_pending": f"Wait for that. {_AGAIN} then.",
    "take_unresolved": "Wait for it, or stop it with `punchin cancel`. To see how it stands:",
    "track_held": "Wait for it, or release it with `punchin cancel`. To see how it stands:",
    "range_occupied": "Nothing is ever replaced. `punchin status TRACK` shows where the clips are.",
    "no_empty_slot": "Add a scene in Live, or give --to-beat.",
    "wrong_launch_mode": "Set the clip's launch mode to Gate or Repeat, while Live is stopped.",
    "already_playing": "To press it while it plays, add --allow-playing.",
    "bad_selection": "Choose a clip and a window with notes in it; `punchin notes` lists them.",
    "note_outside_window": "Notes are never trimmed. Move START or END to take them in whole.",
    "new_overlap": "Change the window, or edit one of those notes in Live.",
    "bad_destination": f"{_AGAIN} with that corrected.",
}
_WORDS = {
    "destinationStartBeats": "--to-beat",
    "restore_setup": "`punchin restore`",
    "stop_clip": "`punchin launch --stop`",
    "set_clip_timing": "`punchin call set_clip_timing`",
    "transport_stop": "`punchin stop`",
}


def in_shell_words(text: str) -> str:
    return reworded(text, _WORDS)


@contextmanager
def in_shell_terms() -> Iterator[None]:
    try:
        yield
    except CommandError as error:
        error.blockers = [
            evolve(
                each,
                message=in_shell_words(each.message),
                remedy=_REMEDIES.get(each.code, each.remedy),
            )
            for each in error.blockers
        ]
        raise
