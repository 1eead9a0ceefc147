"""The open Set, as the world that the core's workflows read and write."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

from ..core import Catalogue, Effect
from ..core.kernel.ports import Clock
from ..core.live.bars import Locator
from ..core.live.native import Listener, or_none, text
from ..core.live.observations import (
    About,
    Audio,
    Clip,
    Motion,
    Music,
    Ports,
    Routing,
    Slot,
    Span,
    Timeline,
    Track,
    Transport,
)
from ..core.live.world import LiveWorld
from . import reading
from .finder import Finder, arrangement_clips, reaching_into
from .kept import KeptLayout, ThisTick, all_read
from .native import NativeSet
from .playback import Playback
from .refs import Refs
from .settling import Settling
from .watch import Watch
from .writing import Writer

if TYPE_CHECKING:
    import Live

T = TypeVar("T")

# What these do to a track, listeners report, just as when the user presses the same button.
_TRANSPORT_BUTTONS = ("set_control", "set_record", "start_playing", "stop_playing")


class OpenSet(LiveWorld):
    def __init__(
        self,
        song: Live.Song.Song,
        catalogue: Catalogue,
        about: About,
        clock: Clock,
        ref_prefix: str,
    ):
        self._song, self._about = song, about
        self._refs = Refs(ref_prefix)
        self._find = Finder(self._native_tracks, self._refs)
        self._settling = Settling(clock)
        self._playback = Playback(song, clock)
        self._listeners: dict[object, Listener] = {}
        self._watch = Watch(
            song, self._refs, self._playback, self._listeners.values(), self._settling.rerouted
        )
        self._watched = KeptLayout(self, self._watch)
        self._controls: tuple[reading.Controls, int] | None = None
        self._track_types: dict[str, reading.TrackType] = {}
        self._this_tick = ThisTick(self._watch)
        self.native = self._native = NativeSet(
            song, self._refs, self._find, self._playback, self._watch, clock
        )
        self.properties, self._calls = catalogue.properties, catalogue.calls
        self._writer = Writer(self._native, self._settling, self._playback)
        self._listeners |= {
            kind: kind(self) for each in catalogue.features for kind in each.listeners
        }

    def tick(self) -> None:
        self._this_tick.begin()
        self._settling.tick()
        for listener in self._listeners.values():
            listener.tick()
        self._native.begin_tick()
        self._watch.follow_tracks()

    def end_tick(self) -> None:
        self._this_tick.end()

    def close(self) -> None:
        self._watch.close()

    def perform(self, effect: Effect) -> None:
        if effect.name not in _TRANSPORT_BUTTONS:
            self._watched.forget()
        self._native.before_write()
        for listener in self._listeners.values():
            listener.performing(effect)
        with self._this_tick.writing(effect):
            if call := self._calls.get(effect.name):
                call(self.native, **effect.arguments)
            else:
                getattr(self._writer, effect.name)(**effect.arguments)

    def version(self) -> int:
        return self._watch.version()

    def is_recognizable(self) -> bool:
        """All Sets that were never saved have the same, empty path."""
        return bool(self.identity())

    def identity(self) -> str:
        return self._song.file_path

    def watched(self) -> KeptLayout:
        return self._watched

    def about(self) -> About:
        return self._about

    def transport(self) -> Transport:
        self._controls = (reading.controls(self._song), self._watch.control_changes)
        return self._transport(self._controls[0])

    def last_transport(self, *, unchanged: bool) -> Transport | None:
        if self._controls is None:
            return None
        controls, changes = self._controls
        in_doubt = self._watch.deaf or changes != self._watch.control_changes
        return None if unchanged and in_doubt else self._transport(controls)

    def _transport(self, controls: reading.Controls) -> Transport:
        song, playback = self._song, self._playback
        setup, playing, counting_in, record, session_record, song_length = controls
        position, rolling = song.current_song_time, playing and not counting_in
        playback.follow(
            position,
            rolling=rolling,
            recording=record or counting_in,
            lap=setup.loop_length * setup.loop,
            punch_out=setup.loop_end if setup.punch_out else None,
        )
        stop_pending = self._settling.stop_pending(playing or counting_in, playback.plain_stops)
        playback.own_stop_due &= stop_pending
        return Transport(
            playing=playing,
            counting_in=counting_in,
            record=record,
            session_record=session_record,
            slot_record=playing and not (record or session_record) and self._a_slot_records(),
            setup=setup,
            position=position,
            song_length=song_length,
            stops=playback.stops,
            users_stops=playback.users_stops,
            plain_stops=playback.plain_stops,
            record_starts=playback.record_starts,
            rewinds=playback.playhead.rewinds,
            played=playback.playhead.played,
            starting=playing and playback.playhead.last is None,
            just_started=playback.just_started,
            stop_pending=stop_pending,
            standing_still=self._settling.standing_still(rolling, position),
        )

    def _a_slot_records(self) -> bool:
        """A flag that cannot be read never counts as false, and is read again."""

        def may_record() -> tuple[list[object], bool]:
            slots, whole = list[object](), True
            for track in self._song.tracks:
                index = or_none(track, "playing_slot_index")
                if (index is not None and index < 0) or not track.can_be_armed:
                    continue
                arms = (or_none(track, "arm"), or_none(track, "implicit_arm"))
                whole &= None not in (index, *arms)
                if arms != (False, False):
                    row = list(track.clip_slots)
                    slots += row if index is None else row[index : index + 1]
            return slots, whole

        slots, _ = self._watched.keep("armed slots", may_record, lambda read: read[1])
        return any(or_none(slot, "is_recording") is not False for slot in slots)

    def motion(self) -> Motion:
        slot_record = False
        # A whole reading keeps the count of stops up to date.
        with suppress(Exception):
            slot_record = self.transport().slot_record
        flag = partial(or_none, self._song)
        playing, counting_in = flag("is_playing"), flag("is_counting_in")
        session = (flag("session_record"), flag("session_record_status"))
        moving = playing is not False or bool(counting_in)
        return Motion(
            playing=playing,
            counting_in=counting_in,
            record=flag("record_mode"),
            session_record=any(session) or (None if None in session else False),
            slot_record=slot_record,
            stops=self._playback.stops,
            stop_pending=self._settling.stop_pending(moving, self._playback.plain_stops),
        )

    def music(self) -> Music:
        return reading.music(self._song)

    def locators(self) -> tuple[Locator, ...]:
        found = (Locator(cue.name, cue.time) for cue in self._song.cue_points)
        return tuple(sorted(found, key=lambda locator: locator.beats))

    def listener(self, kind: type[T]) -> T:
        return cast(T, self._listeners[kind])

    def overridden(self) -> bool:
        return self._song.back_to_arranger

    def scenes(self) -> tuple[str, ...]:
        return self._this_tick.once("scenes", self._scenes)

    def _scenes(self) -> tuple[str, ...]:
        return tuple([self._refs.of("scene", scene) for scene in self._song.scenes])

    def _native_tracks(self) -> Live.Base.Vector[Live.Track.Track]:
        return self._this_tick.once("native tracks", lambda: self._song.tracks, lambda _: True)

    def track_count(self) -> int:
        return len(self._native_tracks())

    def track_names(self) -> dict[str, str]:
        def read() -> dict[str, str]:
            return {f"track-{i}": text(each.name) for i, each in enumerate(self._native_tracks())}

        return self._this_tick.once("names", read)

    def clip_names(self, track: str) -> dict[str, str]:
        def read() -> dict[str, str]:
            return {id: text(clip.name) for id, clip in self._find.clips(self._find.track(track))}

        return self._this_tick.once(f"names/{track}", read)

    def tracks(self) -> tuple[Track, ...]:
        return self._this_tick.once("tracks", self._tracks, all_read)

    def _tracks(self) -> tuple[Track, ...]:
        found, ids = list[Track](), dict[int, str]()
        named = zip(self._native_tracks(), self.track_names().items(), strict=True)
        for index, (native, (id, name)) in enumerate(named):
            ids[native._live_ptr], ref = id, self._refs.seen_at("track", native, index)
            group = ids[native.group_track._live_ptr] if native.is_grouped else None
            found.append(self._track(native, id, ref, name, group))
        return tuple(found)

    def track(self, track: str) -> Track:
        if found := self._this_tick.track(track):
            return found
        native, id_of = self._find.track(track), self._find.track_id
        group = id_of(native.group_track) if native.is_grouped else None
        ref = self._refs.of("track", native)
        return self._track(native, id_of(native), ref, text(native.name), group)

    def _track(
        self, native: Live.Track.Track, id: str, ref: str, name: str, group: str | None
    ) -> Track:
        # A track never changes its type.
        if ref not in self._track_types:
            self._track_types[ref] = reading.track_type(native)
        return reading.track(native, id, ref, name, self._track_types[ref], group)

    def find_track(self, track: str) -> Track | None:
        return None if self._find.track_or_none(track) is None else self.track(track)

    def routing(self, track: str) -> Routing:
        return reading.routing(self._find.track(track), self._refs)

    def ports(self, track: str, side: str) -> Ports:
        native = self._find.track(track)
        if side == "input" and native.is_foldable:
            return Ports((), ())

        def listed(part: str) -> Any:
            choices = getattr(native, f"available_{side}_routing_{part}")
            return tuple(reading.port(choice, self._refs) for choice in choices)

        # Until Live has filled in a new track's lists, they hold one empty name.
        types = listed("types")
        if not any(port.name for port in types):
            return Ports((), None)
        # Without listeners, a change of type by the user would go unnoticed.
        ref = self._refs.of("track", native)
        settled = not self._watch.deaf and self._settling.routing_settled(ref)
        return Ports(types, listed("channels") if settled else None)

    def slots(self, track: str) -> tuple[Slot, ...]:
        native = self._find.track(track)
        id = self._find.track_id(native)
        return tuple(reading.slot(s, id, i, self._refs) for i, s in enumerate(native.clip_slots))

    def slot(self, track: str, slot: int | str) -> Slot:
        native = self._find.track(track)
        found, index = self._find.slot(native, slot)
        return reading.slot(found, self._find.track_id(native), index, self._refs)

    def first_empty_slot(self, track: str) -> Slot | None:
        slots = enumerate(self._find.track(track).clip_slots)
        return next((self.slot(track, index) for index, slot in slots if not slot.has_clip), None)

    def clip_count(self, track: str, *, arrangement: bool) -> int:
        native = self._find.track(track)
        return len(arrangement_clips(native) if arrangement else native.clip_slots)

    def timeline(self, track: str) -> Timeline:
        def read() -> Timeline:
            return reading.timeline(list(arrangement_clips(self._find.track(track))))

        return self._this_tick.once(f"timeline/{track}", read)

    def spans(self, track: str, start: float, end: float, most: int = -1) -> tuple[Span, ...]:
        native = self._find.track(track)
        id, found = self._find.track_id(native), reaching_into(native, start, end, most)
        return tuple(reading.span(clip, id, index, self._refs) for index, clip in found)

    def spans_by_position(self, track: str, first: int, stop: int | None) -> tuple[Span, ...]:
        native = self._find.track(track)
        id, clips = self._find.track_id(native), arrangement_clips(native)
        positions = range(len(clips))[first:stop]
        return tuple(reading.span(clips[index], id, index, self._refs) for index in positions)

    def clip(self, track: str, clip: str) -> Clip:
        return self._clip(self._find.clip(self._find.track(track), clip))

    def find_clip(self, clip: str) -> Clip | None:
        native = self._refs.native("clip", clip)
        return None if native is None else self._clip(native)

    def notes(self, clip: str, start: int = 0, stop: int | None = None) -> tuple[int, bytes]:
        return self._native.notes(clip, start, stop)

    def audio(self, clip: str) -> Audio:
        return reading.audio(self._refs.native("clip", clip))

    def _clip(self, native: Live.Clip.Clip) -> Clip:
        track, id, slot = self._find.place(native)
        ref_of = self._refs.of
        return reading.clip(native, id, ref_of("clip", native), ref_of("track", track), slot)
