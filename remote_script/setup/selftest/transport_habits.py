"""How Live's transport and recorder behave. Each public function is named for its switch."""

from collections.abc import Callable
from itertools import pairwise, takewhile
from statistics import median

from ....core.live.observations import Span
from ...sampling import Sample
from .evidence import (
    CUT_START,
    TAKE_START,
    Evidence,
    NotMeasured,
    Trace,
    last,
    require_prompt,
    roundest,
    split,
    split_after,
)

_STARTS = ("gate", "early gate", "repeat", "launch")
_READ_BACK: dict[str, Callable[[Sample], bool]] = {
    "stop_playing": lambda s: not s.playing,
    "start_playing": lambda s: s.playing or s.counting_in,
    "press_clip": lambda s: max(s.fired_slot, s.playing_slot) >= 0,
    "fire_clip": lambda s: max(s.fired_slot, s.playing_slot) >= 0,
}
# A start that takes longer than this was waiting for something.
_PROMPT_START_SECONDS = 0.4
# Live moves its playhead about 80 times a second, so a reading can be this old.
_PLAYHEAD_AGE_SECONDS = 1 / 80
# How long after a recording the simulator's "late" clip appears.
_LATE_SECONDS = 0.05
_LINK_IS_OFF = "Link was off. Turn it on, with a peer, and run the selftest again."
_LINK_IS_ON = "Link was on, and a wait for a peer would look the same."

# Ticks and starts


def timer_period_ms(seen: Evidence) -> int:
    return round(1000 * median(b.at - a.at for a, b in pairwise(seen.trace("take"))))


def deferred_ticks(seen: Evidence) -> int:
    """The slowest of many writes, since a turn of the display can let one land a tick sooner."""
    waits = [
        len(split(trace[index + 1 :], shows, f"A {effect} never read back.")[0])
        for trace in map(seen.trace, ("take", "cut take", *_STARTS))
        for index, sample in enumerate(trace)
        for effect, shows in _READ_BACK.items()
        # With Link on, a slow start may be a wait for a peer.
        if effect in sample.effects and not (effect == "start_playing" and sample.link)
    ]
    if not waits:
        raise NotMeasured("Punchin made no write that Live defers.")
    return max(waits) + 1


def song_time_lag_seconds(seen: Evidence) -> float:
    trace = seen.trace("launch")
    if trace[0].link:
        raise NotMeasured(_LINK_IS_ON)
    stopped, playing = split(trace, lambda s: s.playing, "Playback never started.")
    rested = last(stopped, "Live was playing already.")
    stale, moved = split(playing, lambda s: s.position != rested.position, "Time stood still.")
    require_prompt(rested, playing[0])
    if not stale:
        return 0.0
    require_prompt(stale[-1], moved[0])
    # The start itself fell between two ticks too.
    return roundest(max(stale[-1].at - stale[0].at, 0.001), moved[0].at - rested.at)


def link_start_waits(seen: Evidence) -> bool:
    return bool(_link_wait(seen))


def link_wait_reads_playing(seen: Evidence) -> bool:
    waiting = _link_wait(seen)
    return waiting[len(waiting) // 2].playing


def _link_wait(seen: Evidence) -> Trace:
    """The samples of the first start that waited."""
    for trace in map(seen.trace, _STARTS):
        if not trace[0].link:
            raise NotMeasured(_LINK_IS_OFF)
        _, after = split_after(trace, "start_playing")
        # One move may be only the jump to the start marker.
        moves = [index for index, (a, b) in enumerate(pairwise(after)) if a.position != b.position]
        if len(moves) > 1 and after[moves[1]].at - after[0].at > _PROMPT_START_SECONDS:
            return after[: moves[1]]
    raise NotMeasured("No start waited for Link, but no script can see whether it had a peer.")


def record_starts_playback(seen: Evidence) -> bool:
    _, after = split_after(seen.trace("take"), "set_record")
    resting, _ = split(after, lambda s: s.playing or s.counting_in, "The take never started.")
    asked_to_play = any("start_playing" in sample.effects for sample in resting)
    if asked_to_play and after[0].link:
        raise NotMeasured(_LINK_IS_ON)
    return not asked_to_play


# Count-in


def count_in_with_punch_in(seen: Evidence) -> bool:
    if not seen.scratch.context.count_in_bars:
        raise NotMeasured("Count-In was off. Choose 1 Bar in the metronome's menu, and run again.")
    _, started = split(seen.trace("take"), lambda s: s.playing or s.counting_in, "No take began.")
    counted = any(sample.counting_in for sample in started)
    if started[0].link and not counted:
        raise NotMeasured("There was no count-in, for which Link or punch-in may be the cause.")
    if not counted and any(started[0].position < s.position < TAKE_START for s in started):
        raise NotMeasured("There was no count-in, for which the pre-roll may be the cause.")
    return counted


def count_in_with_link(seen: Evidence) -> bool:
    if not seen.trace("take")[0].link:
        raise NotMeasured(_LINK_IS_OFF)
    return count_in_with_punch_in(seen)


def count_in_reads_playing(seen: Evidence) -> bool:
    return _late_in_the_count_in(seen)[0].playing


def count_in_reads_recording(seen: Evidence) -> bool:
    return _late_in_the_count_in(seen)[0].record


def count_in_moves_song_time(seen: Evidence) -> bool:
    counting = _late_in_the_count_in(seen)
    return counting[0].position != counting[-1].position


def _late_in_the_count_in(seen: Evidence) -> Trace:
    """Early on, the readings may be stale, or Live may be waiting for Link."""
    if not count_in_with_punch_in(seen):
        raise NotMeasured("Live does not count in with punch-in on, as it is in every take.")
    counting = [sample for sample in seen.trace("take") if sample.counting_in]
    if len(counting) < 10:
        raise NotMeasured("The count-in was over in too few ticks.")
    return counting[-5:]


# The end of a take, and the song's length


def punch_out_clears_record(seen: Evidence) -> bool:
    return not _past_the_punch_out(seen).record


def song_length_padding(seen: Evidence) -> float:
    before, _ = split_after(seen.trace("take"), "set_record")
    if before[-1].song_length <= before[0].song_length:
        raise NotMeasured("The song did not have to grow for the take.")
    return round(before[-1].song_length - before[-1].loop_end, 3)


def playhead_holds_song_length(seen: Evidence) -> bool:
    past = _past_the_punch_out(seen)
    return past.song_length - past.loop_end > song_length_padding(seen) + 1e-3


def _past_the_punch_out(seen: Evidence) -> Sample:
    _, after = split_after(seen.trace("take"), "set_record")
    _, rolling = split(after, lambda s: s.playing, "The take never started.")
    undisturbed, stopping = split(rolling, _ends_the_take, "Punchin did not end the take.")
    past = (s for s in (*undisturbed, stopping[0]) if s.playing and s.position > s.loop_end + 1e-3)
    return last(past, "The take did not play past its punch-out.")


def _ends_the_take(sample: Sample) -> bool:
    return not {"stop_playing", "set_record"}.isdisjoint(sample.effects)


# The recorded clip, from the take that is cut short


def recording_lag_seconds(seen: Evidence) -> float:
    recording, after = _cut(seen)
    before, stopped, end = recording[-1], after[0], _finished_clip(after).end_beats
    if not stopped.playing and stopped.position >= before.position:
        return round(max(seen.seconds(stopped.position - end), 0.0), 3)
    # The playhead has moved on or jumped back, so only the clock says how far it had come.
    require_prompt(before, stopped)
    lost = seen.seconds(before.position - end)
    return roundest(lost, lost + stopped.at - before.at)


def recorded_clip(seen: Evidence) -> str:
    recording, after = _cut(seen)
    finished = _finished_clip(after)
    if growing := _new_clip(recording[-1]):
        return "grows" if growing.ref == finished.ref else "replaced"
    if not _new_clip(after[0]):
        return "late"
    require_prompt(recording[-1], after[0], _LATE_SECONDS)
    return "at_end"


def growing_clip_listed_after_seconds(seen: Evidence) -> float:
    unlisted, listed = _growing(seen)
    before = last(unlisted, "The clip was there before the take.")
    require_prompt(before, listed[0])
    low, high = (seen.seconds(each.position - CUT_START) for each in (before, listed[0]))
    # No clip can be listed before any material has arrived.
    if low <= recording_lag_seconds(seen) + 1e-6:
        return 0.0
    return roundest(low, high + _PLAYHEAD_AGE_SECONDS)


def growing_clip_end(seen: Evidence) -> str:
    sample = _growing(seen)[1][-1]
    end = _finished_clip([sample]).end_beats
    if end > sample.loop_end:
        return "far"
    if seen.seconds(end - sample.position) > 1:
        raise NotMeasured(f"It read {end:g} at beat {sample.position:g}, which no switch imitates.")
    return "recorded"


def growing_clip_reads_recording(seen: Evidence) -> bool:
    return _growing(seen)[1][-1].last_clip_recording


def pre_roll_frames(seen: Evidence) -> int:
    if not (audio := seen.audio):
        raise NotMeasured("The audio take left no clip.")
    start = audio.markers.start_beats
    if audio.unit == "beats":
        first = audio.warp_markers[0]
        start = first.seconds + seen.seconds(start - first.beat_time)
    return round(start * audio.source.sample_rate)


def _cut(seen: Evidence) -> tuple[Trace, Trace]:
    """The samples until our stop had ended the recording, and those from then on."""
    asked, after = split_after(seen.trace("cut take"), "stop_playing")
    if not (asked[-1].playing and asked[-1].record and asked[-1].position < asked[-1].loop_end):
        raise NotMeasured("The take had ended before it could be cut short.")
    going_on = list(takewhile(lambda s: s.playing and s.record, after))
    if len(going_on) == len(after):
        raise NotMeasured("The stop never read back.")
    return asked + going_on, after[len(going_on) :]


def _growing(seen: Evidence) -> tuple[Trace, Trace]:
    return split(_cut(seen)[0], _new_clip, "Live listed no clip while it recorded.")


def _new_clip(sample: Sample) -> Span | None:
    return next((clip for clip in sample.clips if clip.end_beats > CUT_START), None)


def _finished_clip(after: Trace) -> Span:
    if not (clip := _new_clip(after[-1])):
        raise NotMeasured("The take that was cut short left no clip.")
    return clip
