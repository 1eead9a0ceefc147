"""Placing, copying and deleting clips. Like Live, these overwrite whatever is in the way."""

from __future__ import annotations

import math
from bisect import bisect_left, insort
from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from ..model import EPSILON, Clip, Note, Slot, TakeLane, Track, resolve_overlaps
from .open_set import OpenSet

_START = attrgetter("start")


def copy_of(doc: OpenSet, clip: Clip, **changes: Any) -> Clip:
    copy = clip.copy(**changes)
    if not doc.switches.copies_keep_note_ids:
        for note_id, note in enumerate(reversed(copy.notes), copy.next_note_id):
            note.note_id = note_id
        copy.next_note_id += len(copy.notes)
    return copy


def put_in_slot(doc: OpenSet, clip: Clip, slot: Slot) -> Clip:
    if slot.clip:
        delete(doc, slot.clip)
    clip.track, clip.scene = slot.track, slot.scene
    slot.track.slots[slot.index] = clip
    doc.listeners.notify(slot, "has_clip")
    return clip


def put_in_arrangement(doc: OpenSet, clip: Clip) -> Clip:
    clear_span(doc, clip.row, clip.start, clip.end)
    _insert(doc, clip)
    return clip


def lift(doc: OpenSet, clip: Clip) -> None:
    """Take a clip out of its place, leaving the object alive."""
    track = clip.track
    if clip.scene:
        doc.before_leaving_slot(clip)
        track.slots[clip.scene.index] = None
        doc.listeners.notify(track.slot_in(clip.scene), "has_clip")
    else:
        clips = clip.row.arrangement
        del clips[clips.index(clip, bisect_left(clips, clip.start, key=_START))]
        _arrangement_changed(doc, clip.row)


def delete(doc: OpenSet, clip: Clip) -> None:
    lift(doc, clip)
    doc.destroy(clip)


def restore(doc: OpenSet, deleted: Clip) -> Clip:
    """Undo `delete`. The clip comes back as a new object."""
    clip = copy_of(doc, deleted)
    if clip.scene:
        return put_in_slot(doc, clip, clip.track.slot_in(clip.scene))
    return put_in_arrangement(doc, clip)


def lift_to_edit(doc: OpenSet, clip: Clip) -> Clip:
    """Lift a clip, and return the object that carries on in its stead."""
    lift(doc, clip)
    if doc.switches.edited_clips_keep_identity:
        return clip
    doc.destroy(clip)
    return clip.copy()


def clear_span(doc: OpenSet, row: Track | TakeLane, start: float, end: float) -> None:
    for clip in row.overlapping(start, end):
        has_head, has_tail = clip.start < start - EPSILON, clip.end > end + EPSILON
        if not (has_head or has_tail):
            delete(doc, clip)
            continue
        clip = lift_to_edit(doc, clip)
        if has_head and has_tail and doc.switches.overwrite_splits_clips:
            tail = copy_of(doc, clip)
            trim(doc, tail, end, tail.end)
            _insert(doc, tail)
        trim(doc, clip, *((clip.start, start) if has_head else (end, clip.end)))
        _insert(doc, clip)


def trim(doc: OpenSet, clip: Clip, start: float, end: float) -> None:
    """Move a lifted clip's edges; its content stays where it is on the timeline."""
    units_per_beat = 1.0 if clip.warping else 60 / doc.set.tempo
    marker = clip.start_marker + (start - clip.start) * units_per_beat
    if not clip.looping:
        doc.assign(clip, "loop_start", marker)
        doc.assign(clip, "loop_end", marker + (end - start) * units_per_beat)
        doc.assign(clip, "end_marker", clip.loop_end)
    elif marker >= clip.loop_end:
        marker = clip.loop_start + (marker - clip.loop_start) % clip.length
    doc.assign(clip, "start_marker", marker)
    place(doc, clip, start, end)


def place(doc: OpenSet, clip: Clip, start: float, end: float) -> None:
    if start != clip.start:
        doc.listeners.notify(clip, "start_time")
    if end != clip.end:
        doc.listeners.notify(clip, "end_time")
    clip.start, clip.end = float(start), float(end)


def timeline_length(doc: OpenSet, clip: Clip) -> float:
    if not clip.scene:
        return clip.end - clip.start
    return clip.length if clip.warping else clip.length * doc.set.tempo / 60


def _insert(doc: OpenSet, clip: Clip) -> None:
    insort(clip.row.arrangement, clip, key=_START)
    _arrangement_changed(doc, clip.row)


def _arrangement_changed(doc: OpenSet, row: Track | TakeLane) -> None:
    doc.listeners.notify(row, "arrangement_clips")
    doc.listeners.notify(doc.set, "song_length")


def notes_edited(doc: OpenSet, clip: Clip) -> None:
    if doc.switches.same_pitch_overlaps != "held":
        clip.notes = resolve_overlaps(clip.notes)
    doc.listeners.notify(clip, "notes")


def notes_on_timeline(clip: Clip) -> Iterator[Note]:
    """An Arrangement clip's notes at the song beats where they sound, loops unrolled."""
    shift, first = clip.start - clip.start_marker, clip.start_marker
    while shift + first < clip.end:
        last = min(clip.loop_end if clip.looping else math.inf, clip.end - shift)
        yield from (note.copy(0, shift) for note in clip.notes if first <= note.start < last)
        if not clip.looping:
            return
        shift, first = shift + clip.length, clip.loop_start
