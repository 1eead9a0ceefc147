"""The part of a clip that plays, and the notes that an edit moves into or out of it."""

import math
from collections.abc import Iterator

from ... import counted
from ...live.limits import NOTE_TOLERANCE
from ...live.observations import Timing
from .drafts import Draft
from .rows import Rows, Window


def warnings(draft: Draft, timing: Timing) -> Iterator[str]:
    played = _played(timing)
    if any(start <= draft.window[0] and draft.window[1] <= end for start, end in played):
        return

    def sounding(rows: Rows) -> set[int]:
        return {
            id
            for start, end in played
            for id in draft.edited
            if start <= rows[id][2] + NOTE_TOLERANCE < end
        }

    before, after = sounding(draft.before), sounding(draft.edited)
    part = " and ".join(f"{start:.9g} to {end:.9g}" for start, end in played)
    for crossing, what in (
        (before - after, "out of that, and fall silent"),
        (after - before, "into that, and start to sound"),
    ):
        if crossing:
            count = counted(len(crossing), "note")
            yield f"The clip plays only its beats {part}. {count} will move {what}."


def entry_beat(timing: Timing) -> float:
    """Live ignores the start marker of a clip that does not loop."""
    return (timing.markers if timing.looping else timing.loop).start_beats


def _played(timing: Timing) -> list[Window]:
    """An Arrangement clip can end before it has been round its loop."""
    entry, span = entry_beat(timing), timing.timeline
    start, end = timing.loop.start_beats, timing.loop.end_beats
    reach = entry + (span.end_beats - span.start_beats if span else math.inf)
    if not timing.looping or reach <= end:
        return [(entry, min(reach, end))]
    again = start + reach - end
    return [(start, again), (entry, end)] if again < entry else [(min(entry, start), end)]
