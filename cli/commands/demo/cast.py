"""Choosing the demo's tracks and clips in any Set, and adding what the simulated copy lacks."""

import math
from collections.abc import Collection

from attrs import frozen

from ....core.live.limits import MAX_WINDOW_BEATS
from ....simulator import Clip, LiveSet, Track, builtin_set
from ....simulator.model import EXTERNAL, GATE

_MOST_NOTES = 256
_UNQUANTIZED = 1


@frozen(kw_only=True)
class Cast:
    """`arranged` lists every change that was made to the Set, in words."""

    performer: Track
    take: tuple[float, float]
    held: Clip
    phrase: Clip
    arranged: tuple[str, ...]


def cast(live_set: LiveSet) -> Cast:
    arranged: list[str] = []
    phrase = _phrase(live_set, arranged)
    held = _held(live_set, phrase, arranged)
    performer = _performer(live_set)
    _arm_the_wrong_track(live_set, (performer, held.track, phrase.track), arranged)
    bar, last = live_set.beats_per_bar, max((clip.end for clip in performer.arrangement), default=0)
    start = max(math.ceil(last / bar), 1) * bar
    return Cast(
        performer=performer,
        take=(start, start + bar),
        held=held,
        phrase=phrase,
        arranged=tuple(arranged),
    )


def _phrase(live_set: LiveSet, arranged: list[str]) -> Clip:
    if phrases := list(filter(_shows_a_reversal, _session_clips(live_set))):
        return max(phrases, key=_tunefulness)
    return _borrow("Keys", live_set, arranged)


def _tunefulness(clip: Clip) -> int:
    pitches, starts = {note.pitch for note in clip.notes}, {note.start for note in clip.notes}
    return min(len(pitches), len(starts), 8)


def _shows_a_reversal(clip: Clip) -> bool:
    """Its notes all lie in the loop, and sound different backwards."""
    start, end = clip.loop_start, clip.loop_end
    if not 3 <= len(clip.notes) <= _MOST_NOTES or end - start > MAX_WINDOW_BEATS:
        return False
    forwards = {(note.pitch, round(note.start - start, 3)) for note in clip.notes}
    backwards = {(note.pitch, round(end - note.start - note.duration, 3)) for note in clip.notes}
    return forwards != backwards and all(start <= n.start <= end - n.duration for n in clip.notes)


def _held(live_set: LiveSet, phrase: Clip, arranged: list[str]) -> Clip:
    others = [clip for clip in _session_clips(live_set) if clip is not phrase]
    clip = max(others, key=_is_ready_to_hold, default=None) or _borrow("Pad", live_set, arranged)
    if not _is_ready_to_hold(clip):
        clip.launch_mode, clip.launch_quantization = GATE, _UNQUANTIZED
        arranged.append(f"made {clip.name!r} on {clip.track.name!r} an unquantized Gate clip")
    return clip


def _is_ready_to_hold(clip: Clip) -> bool:
    return clip.launch_mode == GATE and clip.launch_quantization == _UNQUANTIZED


def _performer(live_set: LiveSet) -> Track:
    return max(
        _usable(live_set),
        key=lambda t: (t.input_routing_type.category == EXTERNAL, t.arm, t.kind == "midi"),
    )


def _arm_the_wrong_track(live_set: LiveSet, needed: Collection[Track], arranged: list[str]) -> None:
    """Give the take's job something to prepare, and to put back."""
    others = (track for track in _usable(live_set) if track not in needed)
    wrong = max(others, key=lambda track: (track.arm, track.kind == "audio"), default=None)
    for track in live_set.tracks:
        if track.arm != (track is wrong):
            track.arm = track is wrong
            arranged.append(f"{'armed' if track.arm else 'disarmed'} {track.name!r}")
        if track.holds_clips and track.back_to_arranger:
            track.back_to_arranger = False
            arranged.append(f"returned {track.name!r} to the Arrangement")


def _borrow(name: str, live_set: LiveSet, arranged: list[str]) -> Clip:
    """Add a track with the first clip of the built-in Set's track of that name."""
    model = builtin_set().track(name).clips()[0]
    track = live_set.add_track(f"Demo {name}")
    arranged.append(f"added {track.name!r} with the clip {model.name!r}")
    launch = {"launch_mode": model.launch_mode, "launch_quantization": model.launch_quantization}
    return track.add_clip(0, model.name, model.length, model.notes, **launch)


def _usable(live_set: LiveSet) -> list[Track]:
    return [track for track in live_set.tracks if track.holds_clips and not track.is_frozen]


def _session_clips(live_set: LiveSet) -> list[Clip]:
    return [clip for track in _usable(live_set) for clip in track.slots if clip]
