"""The clip that a word on the command line means."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...adapters.client.live import Live
    from ...adapters.client.live.reading import Clip


def find_clip(live: "Live", track: str, word: str, *, in_session: bool = False) -> "Clip":
    return live.clip(track, word, in_session=in_session)
