"""A Session take's calls on Live."""

from ...live.native import Native

# Only one Session take runs at a time.
_FIRED = "session_take/slot"


def fire_empty_slot(live: Native, track: str, slot: int, beats: float) -> None:
    """Unlike the Session Record button, this reaches one track. Live raises if the slot is full."""
    fired = live.kept[_FIRED] = live.slot(track, slot)
    fired.fire(record_length=beats)  # pyright: ignore[reportCallIssue] - the stubs omit this form


def stop_fired_slot(live: Native) -> None:
    """Live can only stop a whole track, so this does nothing once another launch has the track.

    It looks for itself, since a cancel must also work when the rest of Live cannot be read.
    """
    slot = live.kept[_FIRED]
    track = slot.canonical_parent
    try:
        nothing_waits = track.fired_slot_index < 0
        on_its_way = not slot.has_clip and track.playing_slot_index < 0
        ours = slot.is_triggered or (nothing_waits and (slot.is_recording or on_its_way))
    except Exception:
        # A launch that is dropped can be made again, but an overdub changes a clip.
        ours = True
    if ours:
        track.stop_all_clips(False)
