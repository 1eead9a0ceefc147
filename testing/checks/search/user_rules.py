"""A person at Live, who tends to touch the very track, clip or range that a command is about."""

from typing import Any

from ..oracle.ground_truth import SWITCHES, clip_id
from .picker import Picker


def meddle(s: Any, pick: Picker) -> None:
    """One action, now or at the moment that `s` stands for."""
    rng, tracks = pick.rng, pick.set.tracks
    if not tracks:
        s.user("add_track", "New")
        return
    target = pick.focus if pick.focus in tracks and rng.random() < 0.7 else rng.choice(tracks)
    assert target
    track, slot = f"track-{tracks.index(target)}", rng.randrange(pick.set.scenes)
    kind = rng.random()
    if kind < 0.25:
        _transport(s, pick)
    elif kind < 0.4:
        s.user("set", **dict([rng.choice(_song_settings(pick))]))
    elif kind < 0.55 and target.holds_clips:
        s.user("set_track", track, **dict([rng.choice(_track_settings(target.arm))]))
    elif kind < 0.65:
        plays = [("launch", track, slot)] * 3
        s.user(*rng.choice([*plays, ("stop_clips", track), ("back_to_arrangement", track)]))
    elif kind < 0.77:
        s.user(*rng.choice([
            ("move_track", track, rng.randrange(len(tracks))),
            ("move_track", track, 0),
            ("add_track", "New"),
            ("delete_track", track),
            ("add_scene", 0),
            ("delete_scene", slot) if pick.set.scenes > 1 else ("add_scene",),
            ("undo_delete",),
        ]))  # fmt: skip
    elif kind < 0.85 or not target.clips():
        empty = target.slots.index(None) if None in target.slots else slot
        in_range = ("add_arrangement_clip", track, pick.beat, pick.beat + 1, "Mine")
        s.user(*rng.choice([("add_clip", track, empty, "Mine"), in_range, in_range]))
    else:
        _edit_clip(s, pick, pick.clip if pick.clip in target.clips() else target.clips()[0])


def interfere(s: Any, pick: Picker) -> None:
    """One of the few actions that matter most to a take or a hold under way."""
    tracks, kind = pick.set.tracks, pick.rng.randrange(6)
    if pick.focus not in tracks:
        return
    assert pick.focus
    at = tracks.index(pick.focus)
    if kind < 3:
        s.user("stop")
    if kind < 2 and not pick.clip:
        s.user("play")
    elif kind == 3:
        s.user("set_track", f"track-{at}", arm=not pick.focus.arm)
    elif kind == 4:
        s.user("add_track", "New", index=0)
    elif kind == 5:
        s.user("add_scene", 0)


def _transport(s: Any, pick: Picker) -> None:
    match pick.rng.randrange(10):
        case 0 | 1 | 2:
            s.user("stop")
        case 3 | 4:
            s.user("stop")
            s.user("play")
        case 5:
            s.user("play")
        case 6 | 7:
            s.user("locate", max(pick.beat + pick.rng.choice((-4, 0.5, 20)), 0))
        case 8:
            s.user(pick.rng.choice(("lose_audio_device", "stop_timers")))
        case _:
            s.user("set", record_mode=pick.sometimes(0.5))


def _song_settings(pick: Picker) -> list[tuple[str, object]]:
    rng = pick.rng
    return [
        *((name, not getattr(pick.set, name)) for name in SWITCHES),
        ("loop_start", float(rng.randint(0, 20))),
        ("loop_length", float(rng.randint(1, 40))),
        ("tempo", rng.choice((40.0, 120.0, 300.0))),
        ("is_ableton_link_enabled", rng.random() < 0.5),
        ("count_in_duration", rng.choice((0, 1))),
        ("record_mode", rng.random() < 0.6),
        ("session_record", rng.random() < 0.6),
    ]


def _track_settings(armed: bool) -> list[tuple[str, object]]:
    return [
        *[("arm", not armed)] * 3,
        *((name, on) for name in ("implicit_arm", "is_frozen") for on in (True, False)),
        ("name", "Renamed"),
        ("monitoring", "off"),
        ("input_routing_type", "No Input"),
    ]


def _edit_clip(s: Any, pick: Picker, clip: Any) -> None:
    rng, name = pick.rng, clip_id(clip)
    match rng.randrange(6):
        case 0:
            s.user("delete_clip", name)
        case 1:
            s.user("move_clip", name, rng.randrange(pick.set.scenes if clip.scene else 40))
        case 2 | 3 if clip.notes:
            note = rng.choice(clip.notes)
            change = rng.choice(({"start": note.start + 0.25}, {"velocity": 30}))
            s.user("edit_note", name, note.note_id, **change)
        case _:
            s.user("set_clip", name, launch_mode=rng.choice(("gate", "repeat", "trigger")))
