"""A reversal from its optional copy, through one native edit, to its readback."""

from collections.abc import Iterator
from itertools import islice

from ... import Confirmed, Effect, Facts, Machine, Observed, Performed, Row, Unreadable, overdue
from ...live import destinations, notes
from ...live.undo import undo_step
from .receipt import NotesSeen
from .state import EXAMPLES, Findings, Look, Reversal, ReversalSeen, examples

# Conditions


def wants_a_copy(reversal: Reversal, _: Confirmed) -> bool:
    return reversal.copy_to is not None


def signs_of_the_copy(reversal: Reversal, seen: ReversalSeen) -> tuple[bool, bool]:
    """Whether the clip at the destination has the copy's name, and its notes."""
    # The user can drag the original there, and it has both.
    if seen.clip is None or seen.clip.ref == reversal.clip.ref:
        return False, False
    same_notes = notes.ids_in_copy(reversal.notes, seen.notes) is not None
    return seen.clip.name == reversal.copy_name, same_notes


def why_not_edit_the_copy(reversal: Reversal, seen: ReversalSeen) -> str | None:
    if reversal.error or seen.track is None or seen.clip is None:
        return reversal.error or f"There is no copy at {reversal.copy_to}."
    if not all(signs_of_the_copy(reversal, seen)):
        return f"The clip at {reversal.copy_to} differs from the copy that was planned."
    blockers = destinations.may_edit(seen.track, seen.clip, seen.transport, seen.launching)
    return " ".join(blocker.message for blocker in blockers) or None


def copy_is_ready(reversal: Reversal, look: Look) -> bool:
    return why_not_edit_the_copy(reversal, look.seen) is None


def copy_is_unusable(reversal: Reversal, look: Look) -> bool:
    return bool(look.seen.clip or reversal.error or look.overdue)


# Effects


def make_copy(reversal: Reversal, _: Confirmed) -> tuple[Effect, ...]:
    assert reversal.copy_to
    return undo_step(reversal.copy_to.copy_here(reversal.clip.ref, reversal.copy_name))


def _edit(reversal: Reversal, clip: str, moves: bytes) -> Iterator[Effect]:
    if reversal.changes_anything:
        yield from undo_step([Effect("move_notes", {"clip": clip, "moves": moves})])


def edit_source(reversal: Reversal, _: Confirmed) -> Iterator[Effect]:
    return _edit(reversal, reversal.clip.ref, reversal.moves)


def edit_copy(reversal: Reversal, look: Look) -> Iterator[Effect]:
    assert look.seen.clip
    return _edit(reversal, look.seen.clip.ref, _moves_in_copy(reversal, look.seen))


def _moves_in_copy(reversal: Reversal, seen: ReversalSeen) -> bytes:
    own_id = notes.ids_in_copy(reversal.notes, seen.notes) or {}
    moves = notes.unpack_moves(reversal.moves)
    return notes.pack_moves({own_id[id]: start for id, start in moves.items()})


# Facts


def _copy_found(reversal: Reversal, look: Look) -> Facts:
    seen = look.seen
    assert seen.clip
    copy = {"copy": seen.clip.target, "clip": seen.clip.target, "timing": seen.clip.timing}
    return {**copy, "notes": seen.notes, "moves": _moves_in_copy(reversal, seen)}


def _copy_abandoned(reversal: Reversal, look: Look) -> Facts:
    clip = look.seen.clip
    return {
        "copy": clip.target if clip and any(signs_of_the_copy(reversal, look.seen)) else None,
        "error": why_not_edit_the_copy(reversal, look.seen),
        "findings": Findings(reversal_verified=False),
    }


def _copy_unseen(reversal: Reversal, unreadable: Unreadable) -> Facts:
    left = f"A copy may be at {reversal.copy_to}; it was not reversed."
    return {"error": reversal.error or left, "observation_error": unreadable.error}


def _edit_sent(_: Reversal, performed: Performed) -> Facts:
    edit = next((call for call in performed.calls if call.name == "move_notes"), None)
    return {
        "write_requested": bool(edit and edit.attempted),
        "native_returned": bool(edit and edit.returned),
        "error": performed.error,
    }


def _read_back(reversal: Reversal, look: Look) -> Facts:
    clip = look.seen.clip
    if clip is None or clip.track != reversal.track.ref:
        gone = Findings(reversal_verified=False, target_identity_preserved=False)
        return {"findings": gone, "observation_error": "The clip was deleted or moved away."}
    before, after = notes.rows_by_id(reversal.notes), notes.rows_by_id(look.seen.notes)
    moves = notes.unpack_moves(reversal.moves)
    same_ids, same_timing = before.keys() == after.keys(), clip.timing == reversal.timing
    others_kept = after.keys() <= before.keys() and all(
        notes.same_note(after.get(id), row, row[2]) for id, row in before.items() if id not in moves
    )
    moved = all(notes.same_note(after.get(id), before[id], start) for id, start in moves.items())
    found = {id: after[id][2] if id in after else None for id in islice(moves, EXAMPLES)}
    seen = NotesSeen(
        len(after), notes.fingerprint(look.seen.notes), examples(reversal.notes, found)
    )
    return {
        "findings": Findings(
            reversal_verified=moved and others_kept and same_ids and same_timing,
            target_identity_preserved=True,
            note_ids_preserved=same_ids,
            unrequested_notes_preserved=others_kept,
            clip_timing_preserved=same_timing,
            observed=seen,
        )
    }


# The table

# fmt: off
REVERSAL = Machine("reversal", Reversal, [
    Row("idle", Confirmed, "copy_requested", "copying", when=wants_a_copy, do=make_copy),
    Row("idle", Confirmed, "edit_requested", "editing", do=edit_source),

    Row("copying", Performed, "copy_sent", "finding_copy",
        facts=lambda _, performed: {"error": performed.error}),
    Row("finding_copy", Observed, "copy_found", "editing", when=copy_is_ready,
        do=edit_copy, facts=_copy_found),
    Row("finding_copy", Observed, "copy_abandoned", "done", when=copy_is_unusable,
        facts=_copy_abandoned),
    Row("finding_copy", Unreadable, "copy_unseen", "done", when=overdue, facts=_copy_unseen),

    Row("editing", Performed, "edit_sent", "verifying", facts=_edit_sent),
    Row("verifying", Observed, "read_back", "done", facts=_read_back),
    Row("verifying", Unreadable, "lost_sight", "done", when=overdue,
        facts=lambda _, unreadable: {"observation_error": unreadable.error}),
], ended=("done",))
# fmt: on
