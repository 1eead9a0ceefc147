"""What a reversal knows, and what it sees."""

from itertools import islice
from typing import Any

from attrs import frozen

from ... import Observed, Target
from ...live import destinations, notes
from ...live.observations import Clip, Range, Timing, Track, Transport
from .receipt import NoteMove, NotesSeen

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
