"""A person at Live, who tends to touch the very track, clip or range that a command is about."""

from typing import Any

from .orders import SWITCHES
from .requests import Requests
from .truth import clip_id


def meddle(s: Any, near: Requests) -> None:
    """One action, now or at the moment that `s` stands for."""
    chance, tracks = near.chance, near.set.tracks
    if not tracks:
        s.user("add_track", "New")
        return
    target = near.focus if near.focus in tracks and chance.random() < 0.7 else chance.choice(tracks)
    assert target
    track, slot = f"track-{tracks.index(target)}", chance.randrange(near.set.scenes)
    kind = chance.random()
    if kind < 0.25:
        _transport(s, near)
    elif kind < 0.4:
        s.user("set", **dict([chance.choice(_song_settings(near))]))
    elif kind < 0.55 and target.holds_clips:
        s.user("set_track", track, **dict([chance.choice(_track_settings(target.arm))]))
    elif kind < 0.65:
        plays = [("launch", track, slot)] * 3
        s.user(*chance.choice([*plays, ("stop_clips", track), ("back_to_arrangement", track)]))
    elif kind < 0.77:
        s.user(*chance.choice([
            ("move_track", track, chance.randrange(len(tracks))),
            ("move_track", track, 0),
            ("add_track", "New"),
            ("delete_track", track),
            ("add_scene", 0),
            ("delete_scene", slot) if near.set.scenes > 1 else ("add_scene",),
            ("undo_delete",),
        ]))  # fmt: skip
    elif kind < 0.85 or not target.clips():
        empty = target.slots.index(None) if None in target.slots else slot
        in_range = ("add_arrangement_clip", track, near.beat, near.beat + 1, "Mine")
        s.user(*chance.choice([("add_clip", track, empty, "Mine"), in_range, in_range]))
    else:
        _edit_clip(s, near, near.clip if near.clip in target.clips() else target.clips()[0])


def interfere(s: Any, near: Requests) -> None:
    """One of the few actions that matter most to a take or a hold under way."""
    tracks, kind = near.set.tracks, near.chance.randrange(6)
    if near.focus not in tracks:
        return
    assert near.focus
    at = tracks.index(near.focus)
    if kind < 3:
        s.user("stop")
    if kind < 2 and not near.clip:
        s.user("play")
    elif kind == 3:
        s.user("set_track", f"track-{at}", arm=not near.focus.arm)
    elif kind == 4:
        s.user("add_track", "New", index=0)
    elif kind == 5:
        s.user("add_scene", 0)


def _transport(s: Any, near: Requests) -> None:
    match near.chance.randrange(10):
        case 0 | 1 | 2:
            s.user("stop")
        case 3 | 4:
            s.user("stop")
            s.user("play")
        case 5:
            s.user("play")
        case 6 | 7:
            s.user("locate", max(near.beat + near.chance.choice((-4, 0.5, 20)), 0))
        case 8:
            s.user(near.chance.choice(("lose_audio_device", "stop_timers")))
        case _:
            s.user("set", record_mode=near.sometimes(0.5))


def _song_settings(near: Requests) -> list[tuple[str, object]]:
    chance = near.chance
    return [
        *((name, not getattr(near.set, name)) for name in SWITCHES),
        ("loop_start", float(chance.randint(0, 20))),
        ("loop_length", float(chance.randint(1, 40))),
        ("tempo", chance.choice((40.0, 120.0, 300.0))),
        ("count_in_duration", chance.choice((0, 1))),
        ("record_mode", chance.random() < 0.6),
        ("session_record", chance.random() < 0.6),
    ]


def _track_settings(armed: bool) -> list[tuple[str, object]]:
    return [
        *[("arm", not armed)] * 3,
        *((name, on) for name in ("implicit_arm", "is_frozen") for on in (True, False)),
        ("name", "Renamed"),
        ("monitoring", "off"),
        ("input_routing_type", "No Input"),
    ]


def _edit_clip(s: Any, near: Requests, clip: Any) -> None:
    chance, name = near.chance, clip_id(clip)
    match chance.randrange(6):
        case 0:
            s.user("delete_clip", name)
        case 1:
            s.user("move_clip", name, chance.randrange(near.set.scenes if clip.scene else 40))
        case 2 | 3 if clip.notes:
            note = chance.choice(clip.notes)
            change = chance.choice(({"start": note.start + 0.25}, {"velocity": 30}))
            s.user("edit_note", name, note.note_id, **change)
        case _:
            s.user("set_clip", name, launch_mode=chance.choice(("gate", "repeat", "trigger")))
