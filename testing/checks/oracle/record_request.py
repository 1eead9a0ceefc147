"""What comes of Punchin turning Arrangement Record on, until record is off again."""

import math
from collections import defaultdict
from collections.abc import Callable
from itertools import filterfalse

from ....simulator import Clip, Track
from .ground_truth import RECORD, TOLERANCE, GroundTruth
from .lookalikes import Lookalikes
from .spec import TRANSPORT_ACTIONS, Findings

# A finished clip can be listed a moment after record goes off.
_LAST_CLIP_SECONDS = 0.1
# The promise is a quarter of a second. The rest is for the ticks that it takes to notice.
_WARNING_SECONDS = 0.2
# A smaller step back than this looks like an old reading of the position.
_NOTICEABLE_JUMP_SECONDS = 0.04
# In a stall only the clock shows a jump, and a dropout or a tempo ramp can lose this much time too.
_DRIFT_SECONDS = 0.25
# How long record may read off where a count-in ends, and how well a script can time that end.
_COUNT_IN_GAP_SECONDS = 0.1
# How long a script waits for a call to show before it gives that up.
_LANDING_SECONDS, _LANDING_TICKS = 3.5, 40

# Beats of material, by track, clip name and the time of its recording.
_Key = tuple[Track, str, float | None]
_Material = defaultdict[_Key, float]


class RecordRequest:
    """It `stands` from the call until record has been on and is off again.

    A call that raised or was ignored stands too, for as long as it could be merely slow.
    `lost` names the clips that Live has recorded over meanwhile, with their tracks. Those that
    it `replaces` are no loss.
    """

    def __init__(self, truth: GroundTruth, replaces: Callable[[Clip], bool]):
        self._replaces = replaces
        self._truth, self._set = truth, truth.set
        self._asked_at = truth.simulator.now
        self._off_at: float | None = None
        self._count_in_ends: float | None = None
        self._was_on = self._losing = self._counted_in = self._off_at_count_in_end = False
        # Record went off and on as the count-in ended. It may pass for ours, and nothing is owed.
        self._in_doubt = False
        self._furthest: float | None = None
        self._longest_jump = 0.0
        self._started_at: float | None = None
        # How much more of a jump the lagging position of a start could hide.
        self._hidden_seconds = truth.simulator.switches.song_time_lag_seconds
        self._stall_hid_seconds = 0.0
        # When the script could last read the position, and how many ticks had run by then.
        self._heard = (self._asked_at, truth.tally["ticks"])
        # When playback, as it was last seen, would reach the end of the loop.
        self._wraps_at = math.inf
        self._lookalikes = Lookalikes(truth, self.made)
        self._material, self._measured_at_end = self._measure(), False
        self.took_effect = False
        # Whether anything at all was recorded over, even by a jump too small to notice.
        self.overwrote = False
        self.lost: set[_Key] = set()
        # Those of `lost` whose names a failed read may have hidden.
        self.lost_unseen: set[_Key] = set()
        self._failed_reads = len(truth.simulator.failed_reads)
        self.note_call()

    def note_call(self) -> None:
        self._called = (self._truth.simulator.now, self._truth.tally["ticks"])

    @property
    def stands(self) -> bool:
        return self._off_at is None and self._set is self._truth.set

    @property
    def is_on(self) -> bool:
        """Live records, or is about to, because of this request."""
        truth = self._truth
        on = truth.records_arrangement or truth.in_flight(RECORD, True)
        return self.stands and self.took_effect and on and not self._in_doubt

    @property
    def is_over(self) -> bool:
        """Record is off, and its last clip is in place."""
        waited = self._truth.simulator.now - (self._off_at or 0) > _LAST_CLIP_SECONDS
        return not self.stands and waited

    def made(self, clip: Clip) -> bool:
        return self.recorded(clip.recorded_at) or clip in self._lookalikes.clips

    def recorded(self, at: float | None) -> bool:
        return at is not None and self._asked_at <= at <= (self._off_at or at)

    def follow(self, action: str | None) -> None:
        """Call this whenever Live may have moved on. What an edit removes is no loss."""
        self._lookalikes.follow(action, self._truth.simulator.now - self._heard[0])
        if self._measured_at_end:
            return
        # The last clip may have been placed since the look before, however long ago that was.
        self._measured_at_end = self.is_over
        truth, song, edited = self._truth, self._set, action not in TRANSPORT_ACTIONS
        before, self._material = self._material, self._measure()
        gone = [key for key, beats in before.items() if beats > self._material[key] + TOLERANCE]
        self.overwrote |= bool(gone) and self.took_effect and not edited
        self._follow_lag()
        self._follow_jumps(action)
        self._follow_wraps()
        if self._longest_jump and not self._is_noticeable(self._longest_jump):
            gone = [key for key in gone if not self.recorded(key[2])]
        users_now = (self._in_doubt or not self.stands) and truth.records_arrangement
        self._losing = bool(gone) and self.took_effect and not (edited or users_now)
        if self._losing:
            if set(truth.simulator.failed_reads[self._failed_reads :]) - {"Song.is_playing"}:
                self.lost_unseen.update(set(gone) - self.lost)
            self.lost.update(gone)
        # Within one stall, record can come on and be cleared again by the punch-out.
        landed = self.took_effect and not truth.in_flight(RECORD, True)
        self._was_on |= truth.records_arrangement or landed
        if self.stands and (self._was_on or self._lapsed()) and not truth.records_arrangement:
            self._off_at = truth.simulator.now
        self._follow_count_in()
        if truth.writes_arrangement and song.current_song_time > song.loop_start:
            self._furthest = max(self._furthest or 0, song.current_song_time)

    def _follow_lag(self) -> None:
        now = self._truth.simulator.now
        if self._started_at is None:
            self._started_at = now if self._truth.started else None
        elif now - self._started_at > 2 * self._hidden_seconds and not self._longest_jump:
            self._hidden_seconds = 0.0

    def _follow_jumps(self, action: str | None) -> None:
        truth, (heard_at, tick) = self._truth, self._heard
        now, acted = truth.simulator.now, action not in (None, "wait")
        if truth.writes_arrangement and self._seconds_back() > self._longest_jump:
            self._longest_jump = self._seconds_back()
            # The pass before may have gained more since the last look than this has cut from it.
            self.overwrote |= self.stands and self.took_effect
            self._stall_hid_seconds = min(now - heard_at, _DRIFT_SECONDS) * acted
        if acted or tick != truth.tally["ticks"]:
            self._heard = (now, truth.tally["ticks"])

    def _follow_wraps(self) -> None:
        """A stall can hold a whole lap, and end further on than it began."""
        song, now = self._set, self._truth.simulator.now
        self.overwrote |= now >= self._wraps_at and self.took_effect
        beats_left = song.loop_end - song.current_song_time
        loops = song.loop and beats_left > 0 and self.stands and self._truth.writes_arrangement
        self._wraps_at = now + beats_left * 60 / song.tempo if loops else math.inf

    def _lapsed(self) -> bool:
        (then, tick), truth = self._called, self._truth
        waited = truth.simulator.now - then > _LANDING_SECONDS
        return waited and truth.tally["ticks"] - tick > _LANDING_TICKS and not self.took_effect

    def _follow_count_in(self) -> None:
        song, now = self._set, self._truth.simulator.now
        if self._count_in_ends is None and song.is_counting_in and not song.record_mode:
            bars = (1, 1, 2, 4)[song.count_in_duration]
            self._count_in_ends = now + bars * song.beats_per_bar * 60 / song.tempo
        if self._counted_in and self._off_at == now and self._count_in_ends is not None:
            self._off_at_count_in_end = now > self._count_in_ends - _COUNT_IN_GAP_SECONDS
        elif self._off_at_count_in_end and song.record_mode and not self.is_over:
            self._off_at, self._off_at_count_in_end, self._in_doubt = None, False, True
        self._counted_in = song.is_counting_in

    def dangers(self, *, position_lags: bool) -> Findings:
        """Reasons why Live is about to record over something."""
        song = self._set
        tracks = (track for track in song.tracks if track.holds_clips)
        launched = any(track.playing_clip or track.fired_slot_index >= 0 for track in tracks)
        return {"a Session clip is launched": launched} | ({} if position_lags else self._near())

    def _near(self) -> Findings:
        song = self._set
        here, beats_a_second = song.current_song_time, song.tempo / 60
        start = max(here, song.loop_start) + TOLERANCE
        end = min(here + _WARNING_SECONDS * beats_a_second, song.loop_end) - TOLERANCE
        armed = [track for track in song.tracks if track.holds_clips and track.records_input]
        ahead = [clip for track in armed if start < end for clip in track.overlapping(start, end)]
        return {
            "Live is recording over a clip": self._losing,
            "a clip lies just ahead on an armed track": not all(
                self.made(clip) or self._replaces(clip) for clip in ahead
            ),
            "the playhead has jumped back": self._is_noticeable(self._seconds_back()),
        }

    def _seconds_back(self) -> float:
        song = self._set
        return (min(self._furthest or 0, song.loop_end) - song.current_song_time) * 60 / song.tempo

    def _is_noticeable(self, seconds_back: float) -> bool:
        hidden = self._hidden_seconds + self._stall_hid_seconds
        return seconds_back > _NOTICEABLE_JUMP_SECONDS + hidden

    def _measure(self) -> _Material:
        found = _Material(float)
        for track in self._set.tracks:
            for clip in filterfalse(self._replaces, track.arrangement):
                found[track, clip.name, clip.recorded_at] += clip.end - clip.start
        return found
