"""The clip that a word on the command line means."""

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from ..adapters.client.errors import Refused
from ..adapters.client.names import find
from ..core.live.codes import UNKNOWN_CLIP

if TYPE_CHECKING:
    from ..adapters.client.live import Live
    from ..adapters.client.reading import Clip


def find_clip(live: "Live", track: str, word: str, *, in_session: bool = False) -> "Clip":
    """A number is a slot, unless only a clip's name fits it.

    With `in_session`, a Session clip wins over its namesakes in the Arrangement.
    """
    clips = live.clips(track) if word.isdecimal() else ()
    fitting = [clip for clip in clips if word in (str(clip.slot), clip.name.strip())]
    if len(fitting) > 1:
        ids = " or ".join(clip.id for clip in fitting)
        raise click.UsageError(f"{word} is the slot or name of several clips. Give an ID: {ids}.")
    if fitting:
        return fitting[0]
    if in_session:
        with suppress(Refused):
            session = [clip for clip in live.clips(track) if clip.slot is not None]
            return find(session, word, "clip", UNKNOWN_CLIP)
    return live.clip(track, word)
