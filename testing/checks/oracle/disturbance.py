"""Which of the user's actions give a take cause to end early. All the others are harmless."""

from collections.abc import Callable
from typing import Any

from ....simulator import Clip, Track
from .ground_truth import SWITCHES, TOLERANCE, GroundTruth, is_armed, notes_of

# How far what Live has recorded may trail the playhead.
_TRAIL_SECONDS = 0.4
_CONTROLS = (*SWITCHES, "loop_start", "loop_length", "record_mode", "session_record")


class Disturbance:
    """`happened` once the take's tracks, its range or the transport are no longer as it needs."""

    def __init__(self, truth: GroundTruth, tracks: list[Track], start: float, end: float):
        self._truth, self._set = truth, truth.set
        self._tracks, self._start, self._end = tracks, start, end
        self._before: list[Any] = []
        self._position = 0.0
        self.happened = False

    def follow(self, action: str, is_ours: Callable[[Clip], bool]) -> None:
        """Call this with "wait" before each action of the user, and with its name after it."""
        before, self._before = self._before, self._look()
        position, self._position = self._position, self._set.current_song_time
        if action == "wait":
            return
        restarts = action == "play" and self._truth.simulator.switches.start_restarts_playback
        # In a stall, lost time looks like a jump back.
        loses_time = action == "lose_audio_device"
        # Even a jump forward leaves a gap, so that the take cannot be whole.
        jumped = self._position != position
        changed = self._before != before
        self.happened |= restarts or loses_time or jumped or changed or self.blocked(is_ours)

    def blocked(self, is_ours: Callable[[Clip], bool]) -> bool:
        """Whether someone else's clip lies in what is left to record, on any armed track."""
        song = self._set
        trail = song.current_song_time - _TRAIL_SECONDS * song.tempo / 60
        start, end = max(trail, self._start) + TOLERANCE, self._end - TOLERANCE
        armed = (track for track in song.tracks if track.holds_clips and is_armed(track))
        return not all(is_ours(clip) for track in armed for clip in track.overlapping(start, end))

    def _look(self) -> list[Any]:
        song, start, end = self._set, self._start + TOLERANCE, self._end - TOLERANCE
        in_the_session = [
            track
            for track in song.tracks
            if track.playing_clip or track.fired_slot_index != -1 or track.back_to_arranger
        ]
        own_tracks = [
            (track.deleted, track.records_input, [*map(_state, track.overlapping(start, end))])
            for track in self._tracks
        ]
        # The plan counted its bars by the meters up to the punch-in.
        runs_up = song.current_song_time < self._start
        meter = runs_up and (song.signature_numerator, song.signature_denominator)
        controls = [getattr(song, name) for name in _CONTROLS]
        return [self._truth.will_play, controls, in_the_session, own_tracks, meter]


def _state(clip: Clip) -> tuple[object, ...]:
    return clip, clip.start, clip.end, clip.name, notes_of(clip)
