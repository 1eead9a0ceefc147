"""Searching Arrangement takes, with a user who gets in their way."""

from functools import partial
from random import Random

from ..harness.script import Recorder
from ..oracle.ground_truth import SWITCHES
from ..search.command_rules import emergency, picker, run_timed
from ..search.picker import Picker
from ..search.user_rules import meddle
from .take import Take


def _roll(s: Recorder, pick: Picker, seconds: float) -> str | None:
    """Start a take with no fault in its way, and let it record. Its label, unless refused."""
    label, length = s.label(), pick.rng.choice((4, 8, 8, 16))
    track = pick.track(lambda track: track.holds_clips and not track.is_frozen)
    start = pick.space(length)
    s.heal()
    s.user("restore_audio_device")
    if s.harness.oracle.open:
        s.call("cancel_all_workflows")
    s.prepare(label, Take.tool, trackId=track, startBeats=start, endBeats=start + length)
    if not isinstance(s.confirm(label), dict):
        return None
    s.wait(0.2)
    for _ in range(8):
        if pick.set.current_song_time < start or not s.harness.oracle.truth.writes_arrangement:
            s.crawl(0.5)
    s.crawl(seconds)
    return label


def endanger(s: Recorder, pick: Picker) -> None:
    """One of the user's actions that put a recording, or what lies in its way, at risk."""
    rng, song = pick.rng, pick.set
    tracks = [f"track-{at}" for at, track in enumerate(song.tracks) if track.holds_clips]
    if pick.focus not in song.tracks or not pick.focus:
        return
    target, other, here = (
        f"track-{song.tracks.index(pick.focus)}",
        rng.choice(tracks),
        song.current_song_time,
    )
    ahead, behind = here + rng.choice((0.1, 1, 2)), max(here - rng.choice((0.7, 1.5)), 0)
    match rng.randrange(12):
        case 0 | 1 | 2:
            s.user("add_arrangement_clip", other, rng.choice((ahead, behind)), ahead + 2, "Solo")
            s.user("set_track", other, **{rng.choice(("arm", "implicit_arm")): True})
        case 3:
            s.user("add_scene")
        case 4 | 5:
            s.user("add_arrangement_clip", target, ahead, ahead + rng.choice((0.2, 1, 20)), "Mine")
        case 6:
            s.user("add_arrangement_clip", target, behind, behind + 0.5, "Mine")
        case 7 | 8:
            # After a short jump, nothing but the position shows that there was one.
            just_behind = max(here - rng.uniform(0.02, 0.12) * song.tempo / 60, 0)
            s.user("locate", rng.choice((pick.beat, behind, just_behind, just_behind)))
        case 9:
            s.user("add_clip", other, 0, "Loop")
            s.user("launch", other, 0)
        case 10:
            name = rng.choice(SWITCHES)
            s.user("set", **{name: not getattr(song, name)})
        case _:
            s.user("set", record_mode=False)
            s.user("set", record_mode=True)


def endangered_take(s: Recorder, rng: Random) -> None:
    pick = picker(s, rng)
    if not (label := _roll(s, pick, rng.choice((0.2, 0.7, 1.2)))):
        return
    if rng.random() < 0.4:
        # From here on it owns nothing but its record request.
        s.user("add_scene")
        s.wait(0.05)
    for _ in range(rng.choice((0, 1, 1, 1, 2, 2, 3))):
        endanger(s, pick)
        rng.choice((s.stall, s.crawl, s.crawl))(rng.choice((0.2, 0.8, 1.5, 2.5)))
    match rng.randrange(8):
        case 0 | 1:
            emergency(s, rng, Take, label)
        case 2:
            s.reload()
        case 3:
            s.stall(rng.choice((0.5, 9.0)))
    s.crawl(rng.choice((1.0, 4.0, 10.0)))
    s.call(Take.handle.reader, takeId=label)


def danger_after_a_takeover(s: Recorder, rng: Random) -> None:
    """One danger alone, and every tick after it, so that no other reason hides a late answer."""
    pick = picker(s, rng)
    if _roll(s, pick, 0.4):
        s.user("add_scene")
        s.wait(0.05)
        endanger(s, pick)
        s.wait(0.3)


def loss_in_a_stall(s: Recorder, rng: Random) -> None:
    """By the next tick the harm is done, and the take can go on to its end."""
    pick = picker(s, rng)
    if not (label := _roll(s, pick, 0.3)) or not pick.focus:
        return
    song = pick.set
    track, ahead = f"track-{song.tracks.index(pick.focus)}", song.current_song_time + 0.5
    if rng.random() < 0.6:
        s.user("add_arrangement_clip", track, ahead, ahead + 0.5, "Mine")
    else:
        s.user("locate", pick.beat)
    s.stall(rng.choice((1.5, 12.0)))
    s.crawl(8.0)
    s.call(Take.handle.reader, takeId=label)


def _put_a_namesake(s: Recorder, pick: Picker) -> None:
    """A clip of the user's with the name and the place that the recording has."""
    song, track = pick.set, pick.focus
    if track and track in song.tracks and song.loop_start < song.current_song_time:
        place = song.loop_start, min(song.current_song_time, song.loop_end)
        notes = [(pick.rng.randrange(128), 0.0, 0.1)] * (track.kind == "midi")
        track_id = f"track-{song.tracks.index(track)}"
        s.user("add_arrangement_clip", track_id, *place, track.name, notes)


def namesake_in_a_stall(s: Recorder, rng: Random) -> None:
    pick = picker(s, rng)
    if label := _roll(s, pick, 0.1):
        s.stall(rng.choice((0.1, 0.7)))
        _put_a_namesake(s, pick)
        s.stall(rng.choice((0.5, 12.0)))
        s.crawl(8.0)
        s.call(Take.handle.reader, takeId=label)


def namesake_after_the_punch_out(s: Recorder, rng: Random) -> None:
    pick = picker(s, rng)
    if label := _roll(s, pick, 0.1):
        song = pick.set
        seconds_left = max(song.loop_end - song.current_song_time, 0) * 60 / song.tempo
        rng.choice((s.stall, s.crawl, s.crawl))(round(seconds_left + 0.2, 1))
        _put_a_namesake(s, pick)
        s.crawl(2.0)
        s.call(Take.handle.reader, takeId=label)


def bystander(s: Recorder, rng: Random) -> None:
    """The user works on, mostly at what has no bearing on the take."""
    pick = picker(s, rng)
    if not (label := _roll(s, pick, 0.2)):
        return
    pick.focus = None
    for _ in range(rng.randint(1, 3)):
        meddle(s, pick)
        rng.choice((s.stall, s.crawl))(0.3)
    s.crawl(4.0)
    s.call(Take.handle.reader, takeId=label)


def take_over(s: Recorder, rng: Random) -> None:
    if _roll(s, picker(s, rng), 0.1):
        s.user("stop")
        s.user("play")
        s.crawl(rng.choice((2.5, 10.0)))


SPECS = ()
RULES = (
    *[partial(run_timed, Take)] * 4,
    *[endangered_take, danger_after_a_takeover] * 3,
    loss_in_a_stall,
    namesake_in_a_stall,
    namesake_after_the_punch_out,
    bystander,
    take_over,
)
