"""Editing a MIDI clip's notes."""

from collections.abc import Iterable
from typing import Literal

from ....core.workflows.notes.receipt import ReversalReceipt
from ..arguments import mistaken, plain
from ..methods import operation
from ..plan import AsyncPlan
from .planning import Planning
from .reading import AnyClip


class Notes(Planning):
    @operation
    async def plan_reverse(
        self,
        clip: AnyClip,
        start: float | None = None,
        end: float | None = None,
        *,
        note_ids: Iterable[int] | None = None,
        mode: Literal["copy", "in-place"] = "copy",
        name: str | None = None,
        to_slot: int | None = None,
        to_beat: float | None = None,
    ) -> AsyncPlan[ReversalReceipt]:
        """Reverse the notes from `start` to `end`, in the clip's own beats; by default, its loop.

        The copy goes to `to_slot`, to `to_beat` of the Arrangement, or to the first empty slot.
        """
        clip = await self._clip(clip)
        if start is None or end is None:
            loop = (await self.timing(clip)).loop
            start = loop.start_beats if start is None else start
            end = loop.end_beats if end is None else end
        if not isinstance(note_ids, Iterable | None):
            raise mistaken(note_ids, "several note IDs", "Put them in a list.")
        if to_slot is not None:
            to_slot = (await self._slot(clip.track, plain(to_slot))).index
        return await self._plan(
            "reverse_midi_phrase",
            ReversalReceipt,
            **await self._named(clip),
            start=start,
            end=end,
            note_ids=None if note_ids is None else list(note_ids),
            mode=mode,
            name=name,
            to_slot=None if to_slot is None else f"{clip.track.ref}:clip-{to_slot}",
            to_beat=to_beat,
        )
