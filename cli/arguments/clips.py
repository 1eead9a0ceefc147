"""The clip that a word on the command line means."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ...adapters.client.live import Live
    from ...adapters.client.live.reading import Clip

_LONGEST_SLOT = 9


def find_clip(live: "Live", track: str, word: str, *, in_session: bool = False) -> "Clip":
    """A number is a slot, unless only a clip's name fits it."""
    clips = live.clips(track) if word.isdecimal() else ()
    fitting = [clip for clip in clips if word in (str(clip.slot), clip.name.strip())]
    if in_session:
        fitting = [clip for clip in fitting if clip.slot is not None] or fitting
    if len(fitting) > 1:
        ids = " or ".join(clip.id for clip in fitting)
        raise click.UsageError(f"{word} is the slot or name of several clips. Give an ID: {ids}.")
    if fitting:
        return fitting[0]
    is_slot = word.isdecimal() and len(word) <= _LONGEST_SLOT
    return live.clip(track, int(word) if is_slot else word, in_session=in_session)
