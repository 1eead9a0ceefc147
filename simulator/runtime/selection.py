"""What is selected, and the arming that follows it."""

from ..model import Track
from .open_set import OpenSet


def select_track(doc: OpenSet, track: Track, also: tuple[Track, ...] = ()) -> None:
    doc.assign(doc.set, "selected_track", track)
    doc.set.also_selected = also
    doc.push_must_rearm = True


def keep_valid(doc: OpenSet) -> None:
    """Some track and some scene are always selected."""
    live_set = doc.set
    if not live_set.selected_track or live_set.selected_track.deleted:
        select_track(doc, live_set.all_tracks()[0])
    if not live_set.selected_scene or live_set.selected_scene.deleted:
        doc.assign(live_set, "selected_scene", next(iter(live_set.scene_list), None))


def arm(doc: OpenSet, track: Track, on: bool, *, with_links: bool) -> None:
    linked = with_links and track.link_group >= 0
    for each in doc.set.tracks if linked else [track]:
        if each.link_group == track.link_group:
            doc.assign(each, "arm", on)
    doc.push_must_rearm = True


def rearm_for_push(doc: OpenSet) -> None:
    """Push implicitly arms the selected MIDI track, unless some track is armed outright."""
    doc.push_must_rearm = False
    may_arm = not any(track.arm for track in doc.set.tracks)
    for track in doc.set.tracks:
        wanted = may_arm and track is doc.set.selected_track and track.kind == "midi"
        doc.assign(track, "implicit_arm", wanted)
