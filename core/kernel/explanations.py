"""What a workflow says of its recorded commands. The audit and inspections know only this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from attrs import field, frozen

from ..note_changes import NoteChanges
from .ports import Record
from .projections import Projection
from .proposals import Change
from .refusals import NextCall


@frozen(kw_only=True)
class Leftover:
    """Something that a command can leave switched on, and what ends it.

    `look` takes the world, the command, and each of its facts as they are now: none, if its
    targets could not be identified. It gives the names of what is still on, if anything.
    """

    name: str
    look: Callable[[Any, Projection, Mapping[str, object]], Sequence[str]]
    # What an inspection adds when it is on. `{}` stands for the names.
    found: str
    remedy: str
    ended_by: Callable[[Projection], NextCall]
    # Said of a command that ended as it should, if this stays on by design.
    stays: str = ""
    # A field of the inspection's reply that tells of this alone.
    reply_field: str | None = None


@frozen(kw_only=True)
class Explanation:
    """Every sentence is plain words for a musician. A workflow that needs none declares none."""

    # What people call one, if no part of the tool's name says it.
    noun: str = ""
    # For each flag that is false in every receipt, what is not known.
    never_verified: Mapping[str, str] = field(factory=dict)
    # Anything else that a recorded command leaves unproven.
    unproven: Callable[[Projection], Iterable[str]] = lambda _: ()
    # What may still be on after a crash, until an inspection looks for the `leftovers`.
    may_be_left_on: str = ""
    leftovers: tuple[Leftover, ...] = ()
    # What an inspection compares beside the plan's changes.
    also_compare: Callable[[Projection], Iterable[Change]] = lambda _: ()
    # Added to the next step once an inspection has made a finding.
    after_finding: Callable[[Projection, str], str] = lambda *_: ""
    # What it changes beside the plan's changes, and words for facts whose names will not do.
    also_changes: Callable[[Projection], Iterable[Change]] = lambda _: ()
    fact_names: Mapping[str, str] = field(factory=dict)
    # The notes that it edited, from its records.
    notes: Callable[[Sequence[Record]], NoteChanges | None] | None = None
    # How to turn each field that it stores as bytes into plain data, by the field's stored name.
    unpack: Mapping[str, Callable[[bytes], object]] = field(factory=dict)
