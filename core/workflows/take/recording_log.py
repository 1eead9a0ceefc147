"""What happens under a record request of ours, noted by listeners as it happens.

A clip that is recorded over during a stall has gone by the next tick, so it is read at its notice.
"""

import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress

from attrs import evolve

from ... import Effect, is_overdue
from ...live.limits import SPAN_TOLERANCE
from ...live.native import Listener, or_none, text
from ...live.world import LiveWorld
from . import native
from .contents import Contents
from .own_takes import Cut, OwnTakes
from .progress import Progress
from .state import Evidence, Sighting, Take

_MOST_CLIPS_A_TRACK = 64
_STALL_SECONDS = 0.5
# A clip that Live is recording gets longer within this time.
_GROWTH_SECONDS = 0.3


class RecordingLog(Listener):
    def __init__(self, world: LiveWorld):
        self._world, self._live, self._song = world, world.native, world.native.song
        self.own_takes = OwnTakes(world, self.track_changed)
        self._next: Take | None = None
        self._listening = False
        self._punch: list[object] = []
        self._range = (0.0, 0.0)
        self._contents = Contents(self._live, *self._range)
        # The tracks that a retake records on, and the IDs of the takes that it replaces.
        self._retaken: set[str] = set()
        self._replaced: Collection[str] = ()
        self._older_lane_clips: set[str] | None = None
        self._forget()

    def expect(self, take: Take) -> None:
        """The next record request is this take's."""
        self._next = take

    def performing(self, effect: Effect) -> None:
        if self._next and effect.name == "set_record" and effect.arguments["on"]:
            take, self._next = self._next, None
            self._begin(take)

    def tick(self) -> None:
        """Stop listening once no take asks any more."""
        if self._listening:
            self._ticks_unasked += 1
            self._listening = not is_overdue(self._live.now() - self._asked, self._ticks_unasked)

    def transport_changed(self) -> None:
        if self._listening:
            with self._noting_failure():
                self._progress.follow()
                self._sight_beyond_the_punch()

    def track_changed(self, track: str) -> None:
        with self._noting_failure():
            if (found := self._live.find("track", track)) is None:
                return
            if self._listening and native.may_record(found):
                self._unread_since.setdefault(track, self._live.now())
                self._sight(track, *self._reach())
            else:
                self.own_takes.follow(track, self._cut(track))

    def punch_changed(self) -> None:
        if not self._listening:
            return
        with self._noting_failure():
            first = self._punch_changed_at is None and self._read_punch() != self._punch
            if first and self._record_is_on():
                position = or_none(self._song, "current_song_time") or 0.0
                self._punch_changed_at = max(position, self._progress.play_from)
            self._sight_beyond_the_punch()

    def evidence(self, tracks: Iterable[str]) -> Evidence:
        """What has been noticed since our last record request. `tracks` are looked at again."""
        now, playback = self._live.now(), self._live.playback
        self._unwatched = self._was_unwatched()
        self._listening, self._failed, self._asked, self._ticks_unasked = True, False, now, 0
        # Unlike a read at a notice, one that fails here has missed nothing.
        with suppress(Exception):
            self._progress.follow()
        for ref in dict.fromkeys((*tracks, *self._unread_since)):
            with suppress(Exception):
                self._sight(ref, *self._range)
        return Evidence(
            tempo=playback.tempo,
            sightings=tuple(map(self._as_it_stands, self._sightings)),
            reached=self._progress.reached,
            ended_at=self._progress.ended_at,
            just_ended=self._progress.just_ended,
            resumed=self._progress.resumed,
            punch_changed_at=self._punch_changed_at,
            slipped=playback.slips != self._slips,
            unwatched=self._unwatched,
        )

    def keep(self, take_id: str, track: str, clips: Collection[str]) -> None:
        """These are what the last request recorded, which a later retake may replace."""
        if self._older_lane_clips is not None:
            self.own_takes.add(take_id, track, clips, self._older_lane_clips)

    def stop_replacing(self, track: str) -> None:
        """What is left of the earlier takes there has been cut by someone else."""
        if track in self._retaken:
            with self._noting_failure():
                for clip in self._world.spans(track, *self._range):
                    if self.own_takes.gives_way(clip.ref, self._replaced):
                        self.own_takes.protect(clip.ref)
                self._sight(track, *self._range)
                self._retaken.remove(track)

    def _begin(self, take: Take) -> None:
        self._forget(take.play_from)
        self._listening, self._range = True, (take.start, take.end)
        self._contents = Contents(self._live, *self._range)
        self._retaken = {each.track_ref for each in take.replaces}
        self._replaced = {each.take_id for each in take.replaces}
        self._punch = self._read_punch()
        self._older_lane_clips = None
        with suppress(Exception):
            if native.shows_take_lanes(self._world):
                lanes = (native.lane_clips(self._live, t, *self._range) for t in take.track_refs)
                self._older_lane_clips = {clip.ref for clips in lanes for clip in clips}

    def _forget(self, play_from: float = 0.0) -> None:
        self._sightings: dict[tuple[str, str], Sighting] = {}
        # By track: when a change was announced that has not been read yet.
        self._unread_since: dict[str, float] = {}
        self._progress = Progress(self._live, play_from)
        self._punch_changed_at: float | None = None
        self._unwatched = self._failed = False
        self._slips = self._live.playback.slips
        self._asked, self._ticks_unasked = self._live.now(), 0

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self._failed = True

    def _unseen_seconds(self) -> float:
        return self._live.now() - self._asked

    def _was_unwatched(self) -> bool:
        stalled = self._unseen_seconds() > _STALL_SECONDS
        return self._unwatched or (stalled and (self._live.deaf or self._failed))

    def _record_is_on(self) -> bool:
        return self._song.record_mode or self._song.is_counting_in

    def _reach(self) -> tuple[float, float]:
        """Without the punch, Live can write wherever it plays."""
        if self._punch_changed_at is None:
            return self._range
        song, (start, _) = self._song, self._range
        position = or_none(song, "current_song_time") or 0.0
        return min(start, position, song.loop_start, song.start_time), math.inf

    def _sight_beyond_the_punch(self) -> None:
        if self._punch_changed_at is not None and self._record_is_on():
            reach = self._reach()
            for track in filter(native.may_record, self._song.tracks):
                self._sight(self._live.ref("track", track), *reach)

    def _is_found_late(self, track: str) -> bool:
        """A clip that is found only after an unwatched recording could be anybody's."""
        now = self._live.now()
        unread = now - self._unread_since.get(track, now) > _STALL_SECONDS
        if self._progress.ended_at is not None:
            return unread or self._was_unwatched()
        return unread and not self._progress.has_recorded

    def _read_punch(self) -> list[object]:
        return [getattr(self._song, name) for name in native.PUNCH]

    def _cut(self, track: str) -> Cut | None:
        cuts = self._listening and track in self._retaken
        return self._progress.cut(*self._range) if cuts else None

    def _sight(self, ref: str, start: float, end: float) -> None:
        track, position = self._live.find("track", ref), self._progress.follow()
        if track is None:
            return
        self.own_takes.follow(ref, self._cut(ref))
        reached = None if self._is_found_late(ref) else self._progress.reached
        room = _MOST_CLIPS_A_TRACK - sum(of == ref for of, _ in self._sightings)
        for clip in self._world.spans(ref, start, end, room):
            if (key := (ref, clip.ref)) in self._sightings:
                continue
            if not (ref in self._retaken and self.own_takes.gives_way(clip.ref, self._replaced)):
                new = Sighting(
                    track=ref,
                    track_name=text(track.name),
                    clip=clip,
                    is_recording=bool(or_none(self._live.clip(clip.ref), "is_recording")),
                    was_a_take=self.own_takes.knows(clip.ref),
                    stalled=self._unseen_seconds(),
                    position=position,
                    reached=reached,
                    tempo=self._live.playback.tempo,
                    record_starts=self._live.playback.record_starts,
                )
                self._sightings[key] = evolve(new, unlike=self._contents.add(new))
        self._unread_since.pop(ref, None)

    def _as_it_stands(self, key: tuple[str, str]) -> Sighting:
        sighting = self._sightings[key]
        with suppress(Exception):
            was, now = sighting.clip, self._live.clip(sighting.clip.ref)
            longer = now.end_time - was.end_beats
            if longer < SPAN_TOLERANCE and self._was_left_behind(sighting, longer):
                sighting = self._sightings[key] = evolve(sighting, stood_still=True)
            if longer > SPAN_TOLERANCE and not sighting.grew:
                sighting = self._sightings[key] = evolve(sighting, grew=True)
            self._contents.follow(sighting, was.end_beats + longer)
            if max(now.start_time - was.start_beats, -longer) < SPAN_TOLERANCE:
                return self._checked_against_its_lane(sighting)
        return evolve(sighting, intact=False)

    def _was_left_behind(self, sighting: Sighting, longer: float) -> bool:
        """Whether the recording has gone on without a clip that has not grown, or has cut it."""
        reached, end = self._progress.reached or 0.0, self._range[1] - SPAN_TOLERANCE
        if sighting.is_growing or sighting.position >= end or reached <= sighting.position:
            return False
        ahead = (reached - max(sighting.clip.end_beats, sighting.position)) * 60 / sighting.tempo
        stands_short = sighting.clip.end_beats < end and ahead > _GROWTH_SECONDS
        return stands_short or longer < -SPAN_TOLERANCE

    def _checked_against_its_lane(self, sighting: Sighting) -> Sighting:
        older = self._older_lane_clips
        if self._progress.ended_at is not None and older is not None:
            with suppress(Exception):
                if self._contents.is_unlike_its_lane(sighting, older):
                    return evolve(sighting, unlike_its_lane=True)
        return sighting
