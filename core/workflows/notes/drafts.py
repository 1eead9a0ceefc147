"""What a transform makes of a clip's notes. The plan around it is the same for every transform."""

from collections.abc import Collection, Mapping
from functools import cached_property
from reprlib import repr as brief

from attrs import field, frozen

from ... import Blocker, pitch_name
from ...live import notes
from ...live.guards import Blockers
from ...live.limits import NOTE_TOLERANCE
from . import refusals
from .rows import Edit, Rows, Window, any_overlap, first_clash, same_note


@frozen(kw_only=True, eq=False, slots=False)
class Draft:
    """`edited` are the chosen notes as they would be. `action` starts the plan's summary."""

    blockers: tuple[Blocker, ...] = ()
    before: Rows = field(factory=dict)
    edited: Rows = field(factory=dict)
    window: Window = (0.0, 0.0)
    fields: tuple[str, ...] = ("start",)
    reverses: bool = False
    action: str = ""
    warnings: tuple[str, ...] = ()
    details: Mapping[str, object] = field(factory=dict)

    @cached_property
    def edit(self) -> Edit:
        return Edit.of(self.before, self.edited.values())

    @cached_property
    def changed(self) -> list[notes.Row]:
        return [row for id, row in self.edited.items() if not same_note(self.before[id], row)]

    @cached_property
    def fingerprint(self) -> str:
        return notes.fingerprint_of({**self.before, **self.edited}.values())

    @cached_property
    def already_overlap(self) -> bool:
        return any_overlap(self.before.values())


def each_named_once(ids: Collection[int], rows: Rows, argument: str) -> Blockers:
    if not ids:
        yield refusals.BAD_SELECTION("No note is named.").about(argument)
    if len(set(ids)) < len(ids):
        yield refusals.BAD_SELECTION("A note is named more than once.").about(argument)
    if missing := [id for id in ids if id not in rows]:
        found = f"The clip has no notes with the IDs {brief(missing)}."
        yield refusals.BAD_SELECTION(found).about(argument)


def no_notes(*, selected: bool) -> Blocker:
    if selected:
        return refusals.NONE_SELECTED("None of the clip's notes is selected in Live.")
    return refusals.EMPTY_CLIP("The clip has no notes.")


def no_new_overlap(before: Rows, edited: Rows) -> Blockers:
    if clash := first_clash(before, {**before, **edited}):
        first, second = (notes.Note(*row) for row in clash)
        both = f"Notes {first.note_id} and {second.note_id}, both {pitch_name(first.pitch)}, would"
        yield refusals.NEW_OVERLAP(
            f"{both} start together at beat {second.start:.9g}. Live would delete one."
            if second.start - first.start <= NOTE_TOLERANCE
            else f"{both} overlap at beat {second.start:.9g}. Live would cut one short."
        )
