"""The person at Live. Each action takes effect at once and fires the listeners it would."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from . import clip_edits, live_notes, routing, track_edits
from .document import Document
from .model import Clip, Kind, Note, NoteLike, Route, Scene, Slot, Track, as_note, in_lives_terms
from .notes import notes_edited

P = ParamSpec("P")
R = TypeVar("R")
TrackLike = Track | str


def _action(method: Callable[Concatenate["User", P], R]) -> Callable[Concatenate["User", P], R]:
    @wraps(method)
    def act(user: "User", *args: P.args, **kwargs: P.kwargs) -> R:
        result = method(user, *args, **kwargs)
        user._doc.listeners.deliver()
        return result

    return act


class User:
    def __init__(self, document: Callable[[], Document]) -> None:
        self._document = document
        self._last_deletion: tuple[Document, Callable[[], Any]] | None = None

    @_action
    def play(self) -> None:
        self._doc.transport.start()

    @_action
    def stop(self) -> None:
        self._doc.transport.stop()

    @_action
    def locate(self, beat: float) -> None:
        """Move the playhead and, while stopped, the start marker."""
        doc = self._doc
        if not doc.transport.started:
            doc.assign(doc.set, "start_time", float(beat))
        doc.transport.jump(float(beat))

    @_action
    def set(self, **properties: Any) -> None:
        """Set Song properties in the order given, free of the API's song-length limits."""
        doc, transport = self._doc, self._doc.transport
        for name, value in in_lives_terms(properties).items():
            if name == "is_playing":
                if value != transport.started:
                    (transport.start if value else transport.stop)()
            elif name == "is_counting_in":
                if value != doc.set.is_counting_in:
                    (transport.begin_count_in if value else transport.stop)()
            elif name == "record_mode":
                transport.set_record(value)
            elif name in ("session_record", "overdub"):
                transport.set_session_record(value)
            elif name == "current_song_time":
                transport.jump(float(value))
            elif name == "back_to_arranger" and not value:
                doc.launcher.back_to_arrangement(doc.set.tracks)
            elif name == "loop_length":
                doc.assign(doc.set, name, max(value, 1.0))
            else:
                doc.assign(doc.set, name, value)

    @_action
    def set_track(self, track: TrackLike, **properties: Any) -> None:
        """A routing type is given by its display name, as a `Route`, or as the other `Track`."""
        doc, track = self._doc, self._track(track)
        for name, value in in_lives_terms(properties).items():
            if name in ("input_routing_type", "output_routing_type"):
                side = "input" if name == "input_routing_type" else "output"
                routing.set_type(doc, track, side, _route(track, side, value))
            elif name == "back_to_arranger" and value:
                doc.launcher.override(track, True)
            elif name == "back_to_arranger":
                doc.launcher.back_to_arrangement([track])
            else:
                doc.assign(track, name, value)

    @_action
    def set_clip(self, clip: Clip, **properties: Any) -> None:
        if properties.keys() & {"start", "end"}:
            raise ValueError("Use move_clip or resize_clip to change a clip's edges")
        for name, value in in_lives_terms(properties).items():
            self._doc.assign(clip, name, value)

    @_action
    def launch(self, track: TrackLike, slot: int) -> None:
        """Click a slot. Launch quantization applies while the transport runs."""
        self._doc.launcher.fire(self._slot(track, slot))

    @_action
    def stop_clips(self, track: TrackLike | None = None, *, quantized: bool = True) -> None:
        self._doc.launcher.stop_all(quantized, self._one_or_all(track))

    @_action
    def back_to_arrangement(self, track: TrackLike | None = None) -> None:
        self._doc.launcher.back_to_arrangement(self._one_or_all(track))

    @_action
    def add_track(
        self,
        name: str,
        kind: Kind = "midi",
        group: TrackLike | None = None,
        *,
        index: int | None = None,
        **properties: Any,
    ) -> Track:
        track = self._doc.set.add_track(name, kind, group, **properties)
        track_edits.tracks_changed(self._doc, track)
        if index is not None:
            track_edits.move_track(self._doc, track, index, track.group)
        return track

    @_action
    def move_track(self, track: TrackLike, index: int, group: TrackLike | None = None) -> None:
        parent = self._track(group) if group else None
        track_edits.move_track(self._doc, self._track(track), index, parent)

    @_action
    def delete_track(self, track: TrackLike) -> None:
        doc, track = self._doc, self._track(track)
        index = track_edits.row_of(track).index(track)
        block = track_edits.delete_track(doc, track)
        self._last_deletion = doc, lambda: track_edits.restore_tracks(doc, block, index)

    @_action
    def add_scene(self, index: int | None = None, name: str = "") -> Scene:
        doc = self._doc
        return track_edits.add_scene(doc, doc.set.scenes if index is None else index, name)

    @_action
    def delete_scene(self, index: int) -> None:
        doc = self._doc
        scene = doc.set.scene_list[index]
        clips = [clip for track in doc.set.tracks if (clip := track.slots[index])]
        track_edits.delete_scene(doc, scene)

        def restore() -> Scene:
            restored = track_edits.add_scene(doc, scene.index, scene.name)
            for clip in clips:
                slot = clip.track.slot_in(restored)
                clip_edits.put_in_slot(doc, clip_edits.copy_of(doc, clip), slot)
            return restored

        self._last_deletion = doc, restore

    @_action
    def add_clip(
        self,
        track: TrackLike,
        slot: int,
        name: str = "",
        length: float = 4.0,
        notes: Iterable[NoteLike] = (),
        **properties: Any,
    ) -> Clip:
        clip = self._track(track).new_clip(name, length, notes, **properties)
        notes_edited(self._doc, clip)
        return clip_edits.put_in_slot(self._doc, clip, self._slot(track, slot))

    @_action
    def add_arrangement_clip(
        self,
        track: TrackLike,
        start: float,
        end: float,
        name: str = "",
        notes: Iterable[NoteLike] = (),
        **properties: Any,
    ) -> Clip:
        clip = self._track(track).new_arrangement_clip(start, end, name, notes, **properties)
        notes_edited(self._doc, clip)
        return clip_edits.put_in_arrangement(self._doc, clip)

    @_action
    def move_clip(self, clip: Clip, to: float, track: TrackLike | None = None) -> Clip:
        """Drag a Session clip to slot `to`, or an Arrangement clip to beat `to`."""
        doc, target = self._doc, self._track(track or clip.track)
        if target.kind != clip.track.kind:
            raise ValueError(f"{target.name!r} cannot hold a {clip.track.kind} clip")
        if clip.scene:
            slot = self._slot(target, int(to))
            return clip_edits.put_in_slot(doc, clip_edits.lift_to_edit(doc, clip), slot)
        clip = clip_edits.lift_to_edit(doc, clip)
        clip.track = target
        clip_edits.place(doc, clip, to, to + clip.end - clip.start)
        return clip_edits.put_in_arrangement(doc, clip)

    @_action
    def resize_clip(self, clip: Clip, start: float, end: float) -> Clip:
        if clip.scene or end <= start:
            raise ValueError("Only an Arrangement clip has edges, and its end follows its start")
        clip = clip_edits.lift_to_edit(self._doc, clip)
        clip_edits.trim(self._doc, clip, start, end)
        return clip_edits.put_in_arrangement(self._doc, clip)

    @_action
    def delete_clip(self, clip: Clip) -> None:
        doc = self._doc
        clip_edits.delete(doc, clip)

        def restore() -> Clip:
            copy = clip_edits.copy_of(doc, clip)
            if clip.scene:
                return clip_edits.put_in_slot(doc, copy, clip.track.slot_in(clip.scene))
            return clip_edits.put_in_arrangement(doc, copy)

        self._last_deletion = doc, restore

    @_action
    def undo_delete(self) -> Any:
        """Bring back the track, scene or clip deleted last, as the new object returned."""
        deletion, self._last_deletion = self._last_deletion, None
        if not deletion or deletion[0] is not self._doc:
            raise ValueError("There is no deletion to undo")
        return deletion[1]()

    @_action
    def add_notes(self, clip: Clip, notes: Iterable[NoteLike]) -> list[Note]:
        added = clip.add_notes(notes)
        notes_edited(self._doc, clip)
        return added

    @_action
    def edit_note(self, clip: Clip, note: Note | int, **fields: Any) -> None:
        (found,) = _notes(clip, [note])
        for name, value in fields.items():
            setattr(found, name, type(getattr(found, name))(value))
        notes_edited(self._doc, clip)

    @_action
    def delete_notes(self, clip: Clip, notes: Iterable[Note | int]) -> None:
        live_notes.remove(self._doc, clip, _notes(clip, notes))

    def play_notes(self, notes: Iterable[NoteLike]) -> None:
        """From now on, play these notes at their song beats whenever the playhead passes."""
        self._doc.studio.midi_input = [as_note(note) for note in notes]

    def set_input_level(self, level: float) -> None:
        """The peak of the tone at the audio input, from 0 (silence) to 1."""
        if not 0 <= level <= 1:
            raise ValueError(f"An input level runs from 0 to 1, not {level}")
        self._doc.studio.input_level = level

    def lose_audio_device(self) -> None:
        self._doc.studio.has_audio_device = False

    def restore_audio_device(self) -> None:
        self._doc.studio.has_audio_device = True

    def open_dialog(self) -> None:
        self._doc.studio.open_dialogs += 1

    def close_dialogs(self) -> None:
        self._doc.studio.open_dialogs = 0

    def stop_timers(self) -> None:
        """Stop every script's Timers, which leaves them `update_display` alone."""
        self._doc.clock.timers.clear()

    @property
    def _doc(self) -> Document:
        return self._document()

    def _track(self, track: TrackLike) -> Track:
        found = self._doc.set.track(track) if isinstance(track, str) else track
        if found.deleted or found.set is not self._doc.set:
            raise ValueError(f"{found.name!r} is not in the open Set")
        return found

    def _one_or_all(self, track: TrackLike | None) -> list[Track]:
        return [self._track(track)] if track else self._doc.set.tracks

    def _slot(self, track: TrackLike, index: int) -> Slot:
        return self._track(track).slot_in(self._doc.set.scene_list[index])


def _notes(clip: Clip, notes: Iterable[Note | int]) -> list[Note]:
    return live_notes.find(clip, [n.note_id if isinstance(n, Note) else n for n in notes])


def _route(track: Track, side: routing.Side, wanted: Route | Track | str) -> Route:
    if isinstance(wanted, Route):
        return wanted
    for route in routing.available_types(track, side):
        if wanted in (route.display_name, route.track):
            return route
    raise ValueError(f"{track.name!r} has no {side} {wanted!r}")
