"""A return's call on Live."""

from ...live.native import Native


def return_track(live: Native, track: str) -> None:
    live.track(track).back_to_arranger = False
