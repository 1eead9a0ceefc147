"""Rules that run any of Live's commands, with trouble aimed at it."""

from functools import partial
from random import Random
from typing import Any

from ...faults import DISK_FAULTS
from ..harness.script import Recorder
from ..harness.virtual_host import CALL_FAULTS
from ..oracle.ground_truth import BUTTON, RECORD
from ..oracle.spec import Spec, TimedSpec
from . import fault_rules
from .fault_rules import recent_label
from .picker import Picker
from .user_rules import interfere, meddle

_READS = (
    *("Song.is_playing", "Song.record_mode", "Song.tracks", "Track.arm", "Track.is_frozen"),
    *("Track.back_to_arranger", "Track.arrangement_clips", "Clip.get_all_notes_extended"),
)
_PLAIN_READS = (
    *("get_live_state", "list_tracks", "get_scene_launch_context", "get_command_receipt"),
    *("get_transport_recording_context", "get_arrangement_take", "get_session_clip_hold"),
)


def picker(s: Recorder, rng: Random) -> Picker:
    return Picker(s.harness.simulator.set, rng)


def _break_live(s: Any, rng: Random, spec: type[Spec]) -> None:
    if rng.random() < 0.2:
        times = rng.choice((1, 3, 40, None))
        s.fail(rng.choice(_READS), on="read", times=times, skip=rng.choice((0, 2, 12)))
    else:
        member, when = rng.choice(spec.weak_spots), rng.choice(list(CALL_FAULTS))
        twice = member in (BUTTON, RECORD)
        s.fail(member, when, times=rng.choice((1, 1, 2)), skip=rng.randint(0, twice))


def _trouble(s: Recorder, pick: Picker, spec: type[Spec], client: int) -> None:
    rng = pick.rng
    for _ in range(rng.choice((0, 1, 1, 2, 2))):
        writes = rng.randint(1, 8 if "Song.loop" in spec.weak_spots else 2)
        later = s.when(writes=rng.choice((1, writes)), ticks=rng.choice((0, 0, 2, 3, 9)))
        match rng.randrange(11):
            case 0 | 1:
                fault_rules.plant(s, rng, client)
            case 2 | 3 | 4:
                _break_live(s, rng, spec)
            case 5 | 6:
                meddle(s, pick)
            case 7 | 8:
                meddle(later, pick)
            case 9 if rng.random() < 0.5:
                later.fail("Song.is_playing", on="read", times=None)
            case _:
                fault_rules.disrupt(later, rng)


def attempt(s: Recorder, pick: Picker, spec: type[Spec], **arguments: Any) -> str | None:
    """Plan and confirm one command, with trouble aimed at it. Its label, unless refused."""
    arguments = spec.example(pick) | arguments
    return fault_rules.attempt(s, pick.rng, spec.tool, arguments, partial(_trouble, s, pick, spec))


def _finish(s: Recorder, rng: Random, spec: type[TimedSpec], label: str, *, cancel: bool) -> None:
    finish, id_name = spec.handle.finisher, f"{spec.handle.noun}Id"
    if cancel and rng.random() < 0.25:
        s.call("cancel_all_workflows", client=rng.randrange(2))
    else:
        s.run(s.label(), finish, client=rng.randrange(2), **{id_name: label}, cancel=cancel)


def emergency(s: Recorder, rng: Random, spec: type[TimedSpec], label: str) -> None:
    """A stop or a cancel, with something in its way."""
    match obstacle := rng.randrange(8):
        case 0 | 1 | 2:
            s.break_disk(rng.choice(DISK_FAULTS))
            s.plan(s.label(), "transport_play")
        case 3:
            s.hoard_plans()
        case 4 | 5:
            s.fail(rng.choice(spec.weak_spots[-2:]), rng.choice(list(CALL_FAULTS)), times=None)
        case 6:
            for ending in sorted({*spec.weak_spots[-2:]}):
                s.fail(ending, "ignored", times=None)
    match rng.randrange(3):
        case 0:
            s.run(s.label(), "transport_stop", client=rng.randrange(2))
        case 1:
            s.call("cancel_all_workflows", client=rng.randrange(2))
        case _:
            _finish(s, rng, spec, label, cancel=True)
    s.heal()
    if obstacle == 3:
        s.wait(0.1)
        s.stall(61.0)


def _rivals(s: Recorder) -> list[type[Spec]]:
    return [spec for spec in _with_examples(s) if spec.is_emergency or spec.needs_unheld_track]


def _accompany(s: Recorder, pick: Picker, spec: type[TimedSpec], label: str) -> None:
    """Stay with a take or a hold while it runs."""
    rng = pick.rng
    for _ in range(rng.randint(1, 4)):
        if s.harness.plans[label].command_id not in s.harness.oracle.open:
            break
        s.wait(rng.choice((0.01, 0.02, 0.04, 0.08, 0.15)))
        match rng.randrange(18):
            case 0 | 1 | 2:
                meddle(s, pick)
            case 3:
                _finish(s, rng, spec, label, cancel=True)
            case 4:
                emergency(s, rng, spec, label)
            case 5:
                fault_rules.disrupt(s, rng)
            case 6:
                _break_live(s, rng, spec)
            case 7:
                rival = rng.choice(_rivals(s))
                s.run(s.label(), rival.tool, **rival.example(pick))
            case 8:
                if rng.random() < 0.3:
                    s.reopen()
                else:
                    s.confirm(label)
            case 9:
                s.break_disk("full_disk")
            case 10 | 11 | 12:
                interfere(s, pick)
            case 13:
                s.reload()
            case 14:
                s.fail(spec.ending_call)
            case _:
                s.crawl(rng.choice((0.3, 1.0, 3.5)))
    if rng.random() < 0.7:
        s.crawl(rng.choice((1.5, 4.0)))
        _finish(s, rng, spec, label, cancel=rng.random() < 0.5)


def run_timed(spec: type[TimedSpec], s: Recorder, rng: Random, **arguments: Any) -> None:
    pick = picker(s, rng)
    if label := attempt(s, pick, spec, **arguments):
        _accompany(s, pick, spec, label)


def _with_examples(s: Recorder) -> list[type[Spec]]:
    specs = s.harness.oracle.specs.values()
    return [spec for spec in specs if spec.example is not Spec.example]


def any_command(s: Recorder, rng: Random) -> None:
    attempt(s, picker(s, rng), rng.choice(_with_examples(s)))


def race(s: Recorder, rng: Random) -> None:
    """Plans made on one state, and confirmed in one tick or in the next."""
    pick, labels = picker(s, rng), [s.label(), s.label()]
    specs = _with_examples(s)
    specs += [spec for spec in specs if spec.is_emergency] * 4
    spec = rng.choice(specs)
    arguments = spec.example(pick)
    s.prepare(labels[0], spec.tool, **arguments)
    if rng.random() < 0.5:
        spec = rng.choice(specs)
        arguments = spec.example(pick)
    s.plan(labels[1], spec.tool, client=1, **arguments)
    s.send(labels[0])
    if rng.random() < 0.4:
        s.wait(0.01)
    s.confirm(labels[1], client=1)


def look(s: Recorder, rng: Random) -> None:
    """Reads may write nothing, and must survive any state."""
    pick = picker(s, rng)
    label = recent_label(s, rng) or "none"
    track, clip = {"trackId": pick.track()}, pick.on_clip(lambda _: True)
    reads = {
        **{tool: {} for tool in _PLAIN_READS},
        **dict.fromkeys(("list_clips", "list_arrangement_clips", "get_track_routing"), track),
        **dict.fromkeys(("get_clip_timing", "get_midi_clip_notes_extended"), clip),
        "get_audio_clip_state": clip,
        "inspect_command": {"commandId": label},
    }
    for tool in rng.sample(sorted(reads), 3):
        s.call(tool, client=rng.randrange(2), **reads[tool])


def user_works(s: Recorder, rng: Random) -> None:
    meddle(s, picker(s, rng))


RULES = (*[any_command] * 3, race, look, user_works)
