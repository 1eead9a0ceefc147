"""Why a reversal is refused, beside the reasons that all of Live's tools share."""

from ... import Code

NO_EMPTY_SLOT = Code(
    "no_empty_slot", "Ask the user to add a scene in Live, or to name empty Arrangement space."
)
NOTES_NOT_EDITABLE = Code("notes_not_editable", "Ask the user to update Live to 12.1 or later.")
BAD_SELECTION = Code(
    "bad_selection", "Name each note once, by its ID from get_midi_clip_notes_extended."
)
NOTE_OUTSIDE_WINDOW = Code(
    "note_outside_window",
    "Notes are never trimmed. Ask the user whether to widen the window, or to leave those notes "
    "where they are by giving noteIds without them.",
)
NEW_OVERLAP = Code(
    "new_overlap", "Ask the user whether to select other notes, or to change the window."
)
