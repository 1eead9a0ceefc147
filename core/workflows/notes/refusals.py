"""Why a reversal is refused, beside the reasons that all of Live's tools share."""

from ... import Code

NO_EMPTY_SLOT = Code("no_empty_slot", "Add a scene in Live, or name empty Arrangement space.")
NOTES_NOT_EDITABLE = Code("notes_not_editable", "Update Live to 12.1 or later.")
BAD_SELECTION = Code("bad_selection", "Name each note once, by its ID in the clip.")
NOTE_OUTSIDE_WINDOW = Code(
    "note_outside_window",
    "Notes are never trimmed. Widen the window, or name the notes and leave those out.",
)
NEW_OVERLAP = Code("new_overlap", "Select other notes, or change the window.")
