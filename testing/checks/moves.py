"""The random check's moves on Live. Each is a few steps with a purpose, and trouble aimed at it."""

from functools import partial
from random import Random
from typing import Any

from . import mishaps
from .meddling import interfere, meddle
from .mishaps import recent_label
from .requests import Requests
from .script import Player
from .stage import CALL_FAULTS
from .truth import BUTTON, RECORD, STOP

_TAKE, _HOLD = "record_arrangement_take", "hold_session_clip"
_COPIES = ("ClipSlot.duplicate_clip_to", "Track.duplicate_clip_to_arrangement", "Clip.name")
_EDITS = ("Clip.apply_note_modifications",) * 2 + ("Song.begin_undo_step", "Song.end_undo_step")
_SETUP = ("Song.loop", "Song.loop_start", "Song.loop_length", "Song.start_time", "Song.punch_in")
_READS = (
    *("Song.is_playing", "Song.record_mode", "Song.tracks", "Track.arm", "Track.is_frozen"),
    *("Track.back_to_arranger", "Track.arrangement_clips", "Clip.get_all_notes_extended"),
)
# The members whose failure tests each tool most.
_WEAK_SPOTS: dict[str, tuple[str, ...]] = {
    _TAKE: (*_SETUP, "Song.start_playing", *(RECORD, STOP) * 4),
    _HOLD: (BUTTON,),
    "reverse_midi_phrase": (*_COPIES, *_EDITS),
    "transform_midi_notes": _EDITS,
    "return_tracks_to_arrangement": ("Track.back_to_arranger",),
    "audition_arrangement_passage": (*_SETUP, "Song.start_playing", "Track.back_to_arranger"),
    "restore_setup": _SETUP,
    "arm_track": ("Track.arm",),
    "set_track_routing": ("Track.input_routing_type", "Track.current_monitoring_state"),
    "create_track": ("Song.create_midi_track", "Song.create_audio_track", "Track.name"),
    "set_clip_timing": ("Clip.launch_mode",),
    "launch_clip": ("Clip.fire",),
    "stop_clip": ("Track.stop_all_clips",),
    "duplicate_midi_clip_variations": _COPIES,
    "duplicate_arrangement_clip": _COPIES,
    "transport_play": ("Song.start_playing", "Song.continue_playing"),
    "transport_stop": (STOP, RECORD),
}
_FINISHERS = {
    _TAKE: ("finish_arrangement_take", "takeId"),
    _HOLD: ("finish_session_clip_hold", "holdId"),
}
_PLAIN_READS = (
    *("get_live_state", "list_tracks", "get_scene_launch_context", "get_command_receipt"),
    *("get_transport_recording_context", "get_arrangement_take", "get_session_clip_hold"),
)


def _requests(s: Player, chance: Random) -> Requests:
    return Requests(s.bench.simulator.set, chance)


def _break_live(s: Any, chance: Random, tool: str) -> None:
    if chance.random() < 0.2:
        times = chance.choice((1, 3, 40, None))
        s.fail(chance.choice(_READS), on="read", times=times, skip=chance.choice((0, 2, 12)))
    else:
        member, when = chance.choice(_WEAK_SPOTS[tool]), chance.choice(list(CALL_FAULTS))
        twice = member in (BUTTON, RECORD)
        s.fail(member, when, times=chance.choice((1, 1, 2)), skip=chance.randint(0, twice))


def _trouble(s: Player, near: Requests, tool: str, client: int) -> None:
    chance = near.chance
    for _ in range(chance.choice((0, 1, 1, 2, 2))):
        writes = chance.randint(1, 8 if _SETUP[0] in _WEAK_SPOTS[tool] else 2)
        later = s.when(writes=chance.choice((1, writes)), ticks=chance.choice((0, 0, 2, 3, 9)))
        match chance.randrange(11):
            case 0 | 1:
                mishaps.plant(s, chance, client)
            case 2 | 3 | 4:
                _break_live(s, chance, tool)
            case 5 | 6:
                meddle(s, near)
            case 7 | 8:
                meddle(later, near)
            case 9 if chance.random() < 0.5:
                later.fail("Song.is_playing", on="read", times=None)
            case _:
                mishaps.disrupt(later, chance)


def _attempt(s: Player, near: Requests, tool: str, **arguments: Any) -> str | None:
    if hasattr(near, tool):
        arguments = getattr(near, tool)() | arguments
    return mishaps.attempt(s, near.chance, tool, arguments, partial(_trouble, s, near, tool))


def _finish(s: Player, chance: Random, tool: str, label: str, *, cancel: bool) -> None:
    finish, id_name = _FINISHERS[tool]
    if cancel and chance.random() < 0.25:
        s.call("cancel_all_workflows", client=chance.randrange(2))
    else:
        s.run(s.label(), finish, client=chance.randrange(2), **{id_name: label}, cancel=cancel)


def _accompany(s: Player, near: Requests, tool: str, label: str) -> None:
    """Stay with a take or a hold while it runs."""
    chance = near.chance
    for _ in range(chance.randint(1, 4)):
        if s.bench.plans[label].command_id not in s.bench.auditor.open:
            break
        s.wait(chance.choice((0.01, 0.02, 0.04, 0.08, 0.15)))
        match chance.randrange(18):
            case 0 | 1 | 2:
                meddle(s, near)
            case 3 | 4:
                _finish(s, chance, tool, label, cancel=True)
            case 5:
                mishaps.disrupt(s, chance)
            case 6:
                _break_live(s, chance, tool)
            case 7:
                rival = chance.choice(("transport_stop", "return_tracks_to_arrangement", _HOLD))
                s.run(s.label(), rival, **getattr(near, rival)())
            case 8:
                if chance.random() < 0.3:
                    s.reopen()
                else:
                    s.confirm(label)
            case 9:
                s.break_disk("full_disk")
            case 10 | 11 | 12:
                interfere(s, near)
            case 13:
                s.reload()
            case 14:
                s.fail(STOP if tool == _TAKE else BUTTON)
            case _:
                s.crawl(chance.choice((0.3, 1.0, 3.5)))
    if chance.random() < 0.7:
        s.crawl(chance.choice((1.5, 4.0)))
        _finish(s, chance, tool, label, cancel=chance.random() < 0.5)


def _timed(tool: str, s: Player, chance: Random) -> None:
    near = _requests(s, chance)
    if label := _attempt(s, near, tool):
        _accompany(s, near, tool, label)


def _one_of(tools: tuple[str, ...], s: Player, chance: Random) -> None:
    _attempt(s, _requests(s, chance), chance.choice(tools))


def take_over(s: Player, chance: Random) -> None:
    """A take with no fault in its way, so that it is rolling when the user starts it afresh."""
    label, arguments = s.label(), _requests(s, chance).record_arrangement_take()
    s.heal()
    s.prepare(label, _TAKE, **arguments)
    if s.confirm(label):
        s.wait(0.3)
        s.user("stop")
        s.user("play")
        s.crawl(2.5)


def launch_and_return(s: Player, chance: Random) -> None:
    near = _requests(s, chance)
    for _ in range(chance.randint(1, 2)):
        if (where := near.on_clip()) and near.clip and near.clip.scene:
            s.user("launch", where["trackId"], near.clip.scene.index)
    s.crawl(chance.choice((0.1, 2.0)))
    _attempt(s, near, "return_tracks_to_arrangement")


def restore(s: Player, chance: Random) -> None:
    tool = chance.choice((_TAKE, _TAKE, "audition_arrangement_passage"))
    if label := recent_label(s, chance, tool):
        _attempt(s, _requests(s, chance), "restore_setup", commandId=label)


def race(s: Player, chance: Random) -> None:
    """Plans made on one state, and confirmed in one tick or in the next."""
    near, labels = _requests(s, chance), [s.label(), s.label()]
    tools = [tool for tool in _WEAK_SPOTS if hasattr(near, tool)] + ["transport_stop"] * 4
    tool = chance.choice(tools)
    arguments = getattr(near, tool)()
    s.prepare(labels[0], tool, **arguments)
    if chance.random() < 0.5:
        tool = chance.choice(tools)
        arguments = getattr(near, tool)()
    s.plan(labels[1], tool, client=1, **arguments)
    s.send(labels[0])
    if chance.random() < 0.4:
        s.wait(0.01)
    s.confirm(labels[1], client=1)


def crowd(s: Player, chance: Random) -> None:
    """Press on the limits: many holds at once, or many left unfinished."""
    if chance.random() < 0.5:
        return
    s.heal()
    tracks, together = s.bench.simulator.set.tracks, chance.random() < 0.85
    held = []
    for _ in range(5 if together else 1):
        s.user("add_track", "Held")
        held.append(f"track-{len(tracks) - 1}")
        s.user("add_clip", held[-1], 0, "Gate", launch_mode="gate", launch_quantization="none")
    for track in held if together else held * 18:
        label, seconds = s.label(), 8.0 if together else 0.25
        where = {"trackId": track, "clipId": f"{track}:clip-0", "allowPlaying": True}
        s.prepare(label, _HOLD, **where, durationSeconds=seconds)
        s.confirm(label)
        if not together:
            s.crawl(0.4)
    s.call("get_session_clip_hold")


def look(s: Player, chance: Random) -> None:
    """Reads may write nothing, and must survive any state."""
    near = _requests(s, chance)
    label = recent_label(s, chance) or "none"
    track, clip = {"trackId": near.track()}, near.on_clip(lambda _: True)
    reads = {
        **{tool: {} for tool in _PLAIN_READS},
        **dict.fromkeys(("list_clips", "list_arrangement_clips", "get_track_routing"), track),
        **dict.fromkeys(("get_clip_timing", "get_midi_clip_notes_extended"), clip),
        "get_audio_clip_state": clip,
        "inspect_command": {"commandId": label},
    }
    for tool in chance.sample(sorted(reads), 3):
        s.call(tool, client=chance.randrange(2), **reads[tool])


def user_works(s: Player, chance: Random) -> None:
    meddle(s, _requests(s, chance))


_REVERSALS = ("reverse_midi_phrase", "reverse_midi_phrase", "transform_midi_notes")
_STEPS = tuple(tool for tool in _WEAK_SPOTS if tool not in (_TAKE, _HOLD, "restore_setup"))

MOVES = (
    *[partial(_timed, _TAKE)] * 4,
    *[partial(_timed, _HOLD)] * 3,
    *[partial(_one_of, _REVERSALS)] * 3,
    *[partial(_one_of, _STEPS)] * 3,
    *(take_over, launch_and_return, restore, race, crowd, look, user_works),
    *mishaps.MOVES,
)
