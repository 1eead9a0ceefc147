"""Recording an Arrangement take."""

from collections.abc import Iterator
from typing import Any

from ....simulator import Call, Clip
from ..oracle.disturbance import Disturbance
from ..oracle.engine import Message
from ..oracle.ground_truth import (
    BRACE,
    RECORD,
    SETUP,
    STOP,
    SWITCHES,
    TOLERANCE,
    brace_is_at,
    covered,
    is_armed,
)
from ..oracle.own_takes import Pass, lane_clips, pass_of
from ..oracle.record_request import RecordRequest
from ..oracle.spec import (
    GRACE_TICKS,
    Breaches,
    Deadline,
    Findings,
    Handle,
    Spec,
    TimedSpec,
    Write,
    on_track,
)
from ..search.picker import Picker

# A stop may have to wait for a start to land.
_STOP_TICKS = 12
# Live needs about half of this after the punch-out, to write what trails the playhead.
_RUN_OUT_SECONDS = 1.0
# It takes this long to tell that Live cannot be read, rather than that one read failed.
_BLIND_TICKS = 3
_TROUBLE = ("cancels", "failed_calls")
_SURROUNDINGS = ("Track.", "Song.tracks", "Song.scenes")
_ENDED = ("stopped", "cancelled", "interrupted", "start_failed")


def _is_record_off(call: Call) -> bool:
    return (call.name, call.args) == (RECORD, (False,))


class Take(TimedSpec):
    tool = "record_arrangement_take"
    weak_spots = (*SETUP, "Song.start_playing", *(RECORD, STOP) * 4)
    handle = Handle("take", "get_arrangement_take", "finish_arrangement_take")
    ending_call = STOP
    blamed_last = True

    @staticmethod
    def example(pick: Picker) -> Message:
        armed = pick.sometimes(0.6)
        track = pick.track(lambda track: track.arm if armed else track.holds_clips)
        more = pick.rng.choice(({}, {}, {}, {"preRollBeats": 1.5}, {"retake": True}))
        return {"trackId": track, **pick.passage(), **more}

    def bind(self) -> None:
        self.start, self.end = self.arguments["startBeats"], self.arguments["endBeats"]
        self.tracks = self.tracks or [self.track]
        self._play_from = max(self.start - self.arguments.get("preRollBeats", 0), 0)
        self._replaced: set[Pass] = set()
        self._replaced_names: set[str] = set()
        self._surroundings = self._look_around()
        self._request: RecordRequest | None = None
        self._rolled_at: float | None = None
        self._halted = self._restarted = self._under_way = self._taken_over = False
        self._controls = self._read_controls()
        self._disturbance = Disturbance(self.truth, self.tracks, self.start, self.end)
        self._calls_before_cancel = self._cancels_answered = 0
        self._blind_ticks = self._most_blind_ticks = self._reads = 0
        self._danger = Deadline(self.truth, GRACE_TICKS)
        self._blind_danger = Deadline(self.truth, _BLIND_TICKS + GRACE_TICKS)
        self._cancel = Deadline(self.truth, _STOP_TICKS)
        self._overrun = Deadline(self.truth, _STOP_TICKS, _RUN_OUT_SECONDS)

    def _look_around(self) -> dict[str, Any]:
        tracks = [track for track in self.set.tracks if track.holds_clips]
        return {
            "the tracks or scenes": (
                [(t, t.group) for t in self.set.tracks],
                [*self.set.scene_list],
            ),
            "the arms": [(is_armed(track), track.is_frozen) for track in tracks],
            "the Session": [(t.back_to_arranger, t.fired_slot_index) for t in tracks],
            "the routing": [
                (t.input_routing_type, t.current_monitoring_state) for t in self.tracks
            ],
        }

    def _read_controls(self) -> list[object]:
        names = (*SWITCHES, "loop_start", "loop_length", "record_mode", "session_record")
        transport = (self.truth.will_play, self.truth.records_arrangement)
        return [*transport, *(getattr(self.set, name) for name in names)]

    def _is_taken_over(self, action: str | None) -> bool:
        """Whether the transport has just become the user's."""
        truth, was, self._controls = self.truth, self._controls, self._read_controls()
        started_over = action == "play" and truth.simulator.switches.start_restarts_playback
        touched = started_over or (action and self._controls != was)
        got_in_first = not self.made(RECORD, True) and (truth.started or truth.recording)
        return bool(touched or got_in_first or self._look_around() != self._surroundings)

    def _punches(self) -> bool:
        song = self.set
        return (
            song.punch_in
            and song.punch_out
            and not song.loop
            and brace_is_at(self.set, self.arguments)
        )

    def writes(self) -> Iterator[Write]:
        yield from ((name, self.set) for name in (*BRACE, RECORD, STOP, "Song.start_playing"))
        yield "Song.current_song_time", self.set
        yield from (("Song.punch_in", self.set, True), ("Song.punch_out", self.set, True))
        yield "Song.start_time", self.set, self._play_from
        for name in ("loop", "arrangement_overdub", "session_automation_record"):
            yield f"Song.{name}", self.set, False

    def most(self, call: Call) -> int:
        """Record may be turned off again for as long as that has not worked, and at each cancel."""
        truth, request = self.truth, self._request
        seems_on = self._is_on or (request and request.stands and truth.records_arrangement)
        asked = self.since("cancels") > self._cancels_answered
        again = _is_record_off(call) and seems_on and (asked or not truth.in_flight(RECORD, False))
        return len(self.command.writes) + 1 if again else super().most(call)

    def obstacles(self, call: Call) -> Findings:
        if self.made(RECORD, True) or _is_record_off(call):
            return {}
        song = self.set
        tracks = [track for track in song.tracks if track.holds_clips]
        found: Findings = {
            **super().obstacles(call),
            **{why: True for t in self.tracks for why, applies in on_track(t).items() if applies},
            "Live is playing": self.truth.started,
            "its tracks are not the armed ones": set(filter(is_armed, tracks)) != set(self.tracks),
            "the Session overrides a track": any(t.back_to_arranger for t in tracks),
        }
        if call.name == RECORD or not self.command.writes:
            found["the range holds a clip"] = not all(map(self.replaces, self._occupants()))
        if call.name == RECORD:
            found["the punch range is not set"] = not self._punches()
            found["playback would not start at the run-up"] = song.start_time != self._play_from
            found["overdub is on"] = song.arrangement_overdub or song.session_automation_record
        return found

    def _occupants(self) -> list[Clip]:
        start, end = self.start + TOLERANCE, self.end - TOLERANCE
        return [clip for track in self.tracks for clip in track.overlapping(start, end)]

    def replaces(self, clip: Clip) -> bool:
        asked = self.arguments.get("retake") and clip.track in self.tracks and not clip.lane
        in_range = not self._request or pass_of(clip) in self._replaced
        return bool(asked) and in_range and self.truth.takes.may_be_replaced(clip)

    def disowned(self, call: Call) -> Findings:
        request, truth = self._request, self.truth
        if request and _is_record_off(call):
            return {"the recording is the user's": truth.records_arrangement and not request.stands}
        if not self.command.writes:
            return {}
        # What it cannot read must not keep it from ending its own recording.
        ends = call.name == STOP or self.since("unloads")
        unseen = ends and truth.cannot_read(*_SURROUNDINGS)
        compared = {} if unseen else self._surroundings
        now = self._look_around()
        return {
            **{f"{part} changed": now[part] != was for part, was in compared.items()},
            "the take is over": self.is_over,
            "the punch controls changed": request and not self._punches(),
            "the user started playback again": self._restarted and truth.started,
        }

    def after(self, call: Call) -> Breaches:
        if (call.name, call.args) == (RECORD, (True,)):
            self._replaced = set(map(pass_of, self._occupants()))
            self._replaced_names = {clip.name for clip in self._occupants()}
            self._request = RecordRequest(self.truth, self.replaces)
            self._request.took_effect = call.took_effect
        elif self._request:
            self._request.note_call()
        if _is_record_off(call):
            self._cancels_answered = self.since("cancels")
        early = self.set.current_song_time < self.end - TOLERANCE
        if call.name in (RECORD, STOP) and early and self._left_in_peace():
            yield "nothing_lost", "cut a performance short for no reason"

    def blocks(self, other: Spec, call: Call) -> Findings:
        return {"a take is unresolved": not other.is_emergency}

    @property
    def _is_on(self) -> bool:
        return bool(self._request and self._request.is_on)

    def _left_in_peace(self) -> bool:
        """It got under way, and has met nothing since but stalls and harmless actions."""
        disturbance = self._disturbance
        disturbed = disturbance.happened or disturbance.blocked(self._is_ours)
        blinded = self._most_blind_ticks or self._is_blind
        return self._under_way and not (disturbed or blinded or any(map(self.since, _TROUBLE)))

    def _is_ours(self, clip: Clip) -> bool:
        return bool(self._request and self._request.made(clip)) or self.replaces(clip)

    @property
    def _is_blind(self) -> bool:
        """Silence stands in for a read during a performance. A start or an end must be seen."""
        truth = self.truth
        performing = self._is_on and truth.writes_arrangement and not self.made(RECORD, False)
        return truth.blind if performing else truth.cannot_read("")

    def lingers(self) -> bool:
        return bool(self._request and self._request.took_effect and not self._request.is_over)

    def unfinished(self) -> Findings:
        return {"record is still on": self._is_on}

    def ended(self) -> Breaches:
        if request := self._request:
            clips = (clip for t in self.tracks for clip in (*t.arrangement, *lane_clips(t)))
            self.truth.takes.add(self.command.id, filter(request.made, clips))
        return ()

    def unloaded(self) -> Breaches:
        if self._is_on and not self.made(RECORD, False):
            yield "released", "left record on when the script unloaded"
        truth = self.truth
        starts = truth.in_flight("Song.start_playing") or (
            truth.in_flight(RECORD, True) and truth.simulator.switches.record_starts_playback
        )
        ours = self._request and not (self._taken_over or self._is_blind or self.since("stops"))
        in_doubt = any(call.raised for call in self.made("Song.start_playing"))
        # A start for a Set that has been closed comes to nothing.
        if starts and ours and self.set is truth.set and not (in_doubt or self.made(STOP)):
            yield "released", "left its start on its way when the script unloaded"

    def follow(self, action: str | None) -> None:
        truth = self.truth
        self._taken_over = self._taken_over or self._is_taken_over(action)
        self._restarted |= bool(action) and self._halted and truth.started
        self._halted |= self._rolled_at is not None and not truth.started
        if self._rolled_at is None and truth.started and truth.records_arrangement:
            self._rolled_at = truth.simulator.now
        if action:
            self._disturbance.follow(action, self._is_ours)
        if self._request:
            self._request.follow(action)

    def watch(self) -> Breaches:
        song, truth, request = self.set, self.truth, self._request
        # A listener reads the position even on a tick that the script sits out.
        reads, reads_before = truth.simulator.reads, self._reads
        self._reads = reads.total() - reads["Song.current_song_time"]
        if self._is_blind:
            self._blind_ticks += 1
        elif self._reads != reads_before:
            # A script does not run on every tick, and sees nothing on the others.
            self._blind_ticks = 0
        self._most_blind_ticks = max(self._most_blind_ticks, self._blind_ticks)
        if not request or self._rolled_at is None:
            return
        rolling, beats_a_second = self._is_on and truth.writes_arrangement, song.tempo / 60
        if rolling and not self._taken_over:
            self._under_way |= not self.made(STOP) and not self.made(RECORD, False)
        turned_off = self.made(RECORD, False)
        if not self.is_cancelled:
            self._calls_before_cancel = len(turned_off)
        # A cancel retries a call that raised.
        tried = turned_off[self._calls_before_cancel :] or not all(c.raised for c in turned_off)
        if self._cancel.missed(self.is_cancelled and self._is_on and not tried):
            yield "stops_get_through", "was cancelled, and has not tried to turn record off"

        lags = (
            truth.simulator.now - self._rolled_at < truth.simulator.switches.song_time_lag_seconds
        )
        dangers = self._dangers(request, lags) if rolling and not turned_off else []
        noticed = self._danger.missed(dangers and not truth.blind)
        if self._blind_danger.missed(dangers) or noticed:
            yield "nothing_lost", f"leaves record on, although {' and '.join(dangers)}"

        past = song.current_song_time >= self.end + _RUN_OUT_SECONDS * beats_a_second / 2
        # During a count-in, the position does not say where playback is.
        past &= not song.is_counting_in
        # After a `transport_stop`, ending playback is that command's job.
        lost = self._taken_over or self._most_blind_ticks >= _BLIND_TICKS
        owned = not (self.is_over or lost or self.since("stops"))
        owes_stop = owned and song.is_playing and not turned_off
        owes_off = rolling and not turned_off
        if self._overrun.missed(past and (owes_stop or owes_off)):
            yield "released", "is past its end and has not tried to stop"

    def _dangers(self, request: RecordRequest, position_lags: bool) -> list[str]:
        found = request.dangers(position_lags=position_lags) | {
            "the punch controls changed": not self._punches(),
            "Automation Arm is on": self.set.session_automation_record,
        }
        return [reason for reason, applies in found.items() if applies]

    def _covered(self, tracks: list[Any] | None = None) -> bool:
        request = self._request
        return bool(request) and all(
            covered(filter(request.made, track.arrangement), self.start, self.end)
            for track in tracks or self.tracks
        )

    def achieved(self) -> bool:
        kept = all(map(self.truth.takes.is_in_a_lane, self._replaced))
        return kept and self._covered() and not (self._request and self._request.lost)

    def _is_in_lane(self, entry: Message) -> bool:
        track, number = self.truth.find(entry["trackRef"]), entry["lane"]
        clips = [c for lane in track.take_lanes[number - 1 : number] for c in lane.arrangement]
        return any(
            self.truth.takes.ids.get(pass_of(clip)) == entry["takeId"]
            and covered([clip], entry["startBeats"], entry["endBeats"])
            for clip in clips
        )

    def claims(self, receipt: Message) -> Iterator[tuple[str, object]]:
        truth, rolled = self.truth, self._rolled_at is not None
        yield "rangeCovered", self._covered()
        yield "recordingVerified", rolled or truth.records_arrangement
        yield "performanceVerified", False
        yield "lanes", all(map(self._is_in_lane, receipt["lanes"]))
        results = zip(self.tracks, receipt["tracks"], strict=True)
        yield "tracks", all(self._covered([t]) for t, told in results if told["rangeCovered"])
        yield "clips", not self._users_clips(receipt)
        ended = receipt["status"] in _ENDED
        if ended and not (self.since("user_starts") or self.since("unloads")):
            records = truth.records_arrangement or truth.in_flight(RECORD, True)
            # Play, pressed during playback, may start over. That playback is the user's.
            restarted = self.since("play") and truth.simulator.switches.start_restarts_playback
            ours = rolled and truth.started and not restarted
            plays = ours or truth.in_flight("Song.start_playing")
            yield "status", not (records or plays)
        if receipt["status"] == "ownership_lost":
            # A `transport_stop` that only got record off leaves the take nothing to own.
            disarmed = self.since("stops") > len(self.made(STOP)) and not truth.records_arrangement
            # A start that Link held back can land in the very tick of this receipt.
            self.follow(None)
            blind_ticks = max(self._most_blind_ticks, self._blind_ticks + self._is_blind)
            yield "status", self._taken_over or disarmed or blind_ticks >= _BLIND_TICKS
        if ended and self._left_in_peace() and self.achieved():
            yield "outcome", receipt["outcome"] == "applied"

    def _users_clips(self, receipt: Message) -> list[str]:
        listed = filter(None, (self.truth.find(each["id"]) for each in receipt["clips"]))
        return [clip.name for clip in listed if not (self._request and self._request.made(clip))]

    def shown(self, receipt: Message) -> Breaches:
        if names := self._users_clips(receipt):
            yield "honest_receipts", f"lists the user's {names} among its clips"
        request = self._request
        over = receipt["outcome"] != "pending" and request and request.is_over
        if request and over:
            yield from self._losses_told(request, receipt["overwritten"])

    def _losses_told(self, request: RecordRequest, told: list[Message]) -> Breaches:
        """A read that failed may have hidden a clip's name, but never that something was lost."""
        named = {each["clipName"] for each in told}
        lane_gone = any(each["cause"] == "take_not_in_lane" for each in told)
        for track, name, at in request.lost:
            by_place = request.recorded(at) or (lane_gone and (track, at) in self._replaced)
            needs_name = not (by_place or (track, name, at) in request.lost_unseen)
            if not told or (needs_name and name not in named):
                yield "honest_receipts", f"does not name {name!r} on {track.name!r} as overwritten"
        for each in told:
            # To replace an earlier take is no loss, but it is to record over it.
            replaced = each["clipName"] in self._replaced_names
            could_be = request.overwrote or replaced or self.since("user_edits")
            if each["cause"] == "recorded_over" and not could_be:
                yield "honest_receipts", f"says that it recorded over {each['clipName']!r}"


SPECS = (Take,)
RULES = ()
