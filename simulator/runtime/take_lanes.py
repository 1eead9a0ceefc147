"""Take lanes. Every recorded pass is kept in one; nothing else in the main lane is."""

from ..model import Clip, TakeLane, Track
from . import clip_edits
from .open_set import OpenSet


def keep_pass(doc: OpenSet, recorded: Clip) -> None:
    """Put a separate copy of the pass in a lane that has room for it, or else in a new one."""
    clip, switches = clip_edits.copy_of(doc, recorded), doc.switches
    track = clip.track

    def place() -> None:
        if track.deleted:
            return
        if not track.take_lanes and switches.first_take_adds_two_lanes:
            add(doc, track)
            add(doc, track)
        free = [lane for lane in track.take_lanes if not lane.overlapping(clip.start, clip.end)]
        clip.lane = free[0 if switches.reused_lane == "first" else -1] if free else add(doc, track)
        clip_edits.put_in_arrangement(doc, clip)

    if switches.lane_clips_listed_after_seconds:
        doc.after(switches.lane_clips_listed_after_seconds, place)
    else:
        place()


def add(doc: OpenSet, track: Track, name: str = "Lane") -> TakeLane:
    doc.listeners.notify(track, "take_lanes")
    return track.add_take_lane(name)


def destroy(doc: OpenSet, lane: TakeLane) -> None:
    for subject in (*lane.arrangement, lane):
        doc.destroy(subject)
