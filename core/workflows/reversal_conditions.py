"""What a reversal knows and sees, and the questions that its table asks about them."""

from itertools import islice
from typing import Any

from attrs import frozen

from .. import Confirmed, Observed, Target
from ..live import notes
from ..live.observations import Clip, Range, Timing, Track, Transport
from ..live.receipts import NoteMove, NotesSeen
from . import destinations

EXAMPLES = 4


@frozen(kw_only=True)
class Findings:
    reversal_verified: bool | None = None
    target_identity_preserved: bool | None = None
    note_ids_preserved: bool | None = None
    unrequested_notes_preserved: bool | None = None
    clip_timing_preserved: bool | None = None
    observed: NotesSeen | None = None


@frozen(kw_only=True)
class Reversal:
    """`clip`, `timing`, `notes` and `moves` are the source's, then the copy's once it is found.

    `notes` are packed rows as they were before the edit; `moves` are packed IDs and new starts.
    """

    track: Target
    clip: Target
    window: Range
    timing: Timing
    notes: bytes
    moves: bytes
    changes_anything: bool = True
    copy_to: destinations.Place | None = None
    copy_name: str = ""
    copy: Target | None = None
    write_requested: bool = False
    native_returned: bool = False
    findings: Findings = Findings()
    error: str | None = None
    observation_error: str | None = None


@frozen
class ReversalSeen:
    """The clip to edit, or None if it is not there, with its notes as packed rows.

    `launching` are the other tracks that wait to launch a clip, or will not say.
    """

    transport: Transport
    track: Track | None
    clip: Clip | None
    notes: bytes = b""
    launching: tuple[Track, ...] = ()


Look = Observed[ReversalSeen]


def examples(packed: bytes, starts: dict[int, Any]) -> tuple[NoteMove, ...]:
    rows = notes.rows_by_id(packed)
    first = islice(starts.items(), EXAMPLES)
    return tuple(NoteMove(id, rows[id][1], rows[id][3], rows[id][2], start) for id, start in first)


# Copying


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
