"""The person at Live. Each action takes effect at once and fires the listeners it would."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, NoReturn, ParamSpec, TypeVar

from ..api import notes as live_notes
from ..model import Clip, Kind, LiveSet, Note, NoteLike, Scene, Track, as_note
from ..names import closest
from ..runtime import clip_edits, routing, track_edits
from ..runtime.clip_edits import notes_edited
from ..runtime.document import Document
from . import lookup
from .lookup import ClipLike, SlotLike, TrackLike

P = ParamSpec("P")
R = TypeVar("R")

_ROUTING_SIDES: dict[str, routing.Side] = {f"{side}_routing_type": side for side in routing.SIDES}
_UNDOABLE = {
    *("tempo", "signature_numerator", "signature_denominator", "loop_start", "loop_length"),
    *("name", "mute", "is_frozen", "input_routing_channel", "output_routing_channel"),
    *_ROUTING_SIDES,
}


def _action(method: Callable[Concatenate["User", P], R]) -> Callable[Concatenate["User", P], R]:
    @wraps(method)
    def act(user: "User", *args: P.args, **kwargs: P.kwargs) -> R:
        result = method(user, *args, **kwargs)
        user._doc.launcher.end_batch()
        user._doc.listeners.deliver()
        return result

    return act


def _edit(method: Callable[Concatenate["User", P], R]) -> Callable[Concatenate["User", P], R]:
    """An action that Live can undo, which closes the scripts' open undo step."""

    @wraps(method)
    def act(user: "User", *args: P.args, **kwargs: P.kwargs) -> R:
        result = method(user, *args, **kwargs)
        user._doc.ledger.undo_step_open = False
        return result

    return _action(act)


class User:
    def __init__(self, document: Callable[[], Document]) -> None:
        self._document = document
        self._last_deletion: tuple[Document, Callable[[], Any]] | None = None

    @_action
    def play(self) -> None:
        self._doc.playback.start()

    @_action
    def stop(self) -> None:
        self._doc.playback.stop()

    @_action
    def locate(self, beat: float) -> None:
        """Move the playhead and, while stopped, the start marker."""
        doc, beat = self._doc, lookup.number(beat, "beat")
        if not doc.set.is_started:
            doc.assign(doc.set, "start_time", beat)
        doc.playback.jump(beat)

    @_action
    def set(self, **properties: Any) -> None:
        """Set Song properties in the order given, free of the API's song-length limits."""
        doc, playback = self._doc, self._doc.playback
        for name, value in lookup.properties(LiveSet, properties, back_to_arranger="bool").items():
            if name in _UNDOABLE:
                doc.ledger.undo_step_open = False
            if name == "is_playing":
                if value != doc.set.is_started:
                    (playback.start if value else playback.stop)()
            elif name == "is_counting_in":
                if value != doc.set.is_counting_in:
                    (playback.begin_count_in if value else playback.stop)()
            elif name == "record_mode":
                playback.set_record(value)
            elif name in ("session_record", "overdub"):
                doc.launcher.set_session_record(value)
            elif name == "current_song_time":
                playback.jump(float(value))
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
        properties = lookup.properties(Track, properties, **dict.fromkeys(_ROUTING_SIDES, "Any"))
        for name, value in properties.items():
            if name in _UNDOABLE:
                doc.ledger.undo_step_open = False
            if side := _ROUTING_SIDES.get(name):
                routing.set_type(doc, track, side, lookup.route(track, side, value))
            elif name == "back_to_arranger" and value:
                doc.launcher.override(track, True)
            elif name == "back_to_arranger":
                doc.launcher.back_to_arrangement([track])
            else:
                doc.assign(track, name, value)

    @_edit
    def change_devices(self, track: TrackLike) -> None:
        """Add or remove a device. Devices are not simulated, but the routing notices are."""
        self._track(track)
        self._doc.notify_routing()

    @_edit
    def set_clip(self, clip: ClipLike, **properties: Any) -> None:
        if properties.keys() & {"start", "end"}:
            raise ValueError("Use move_clip or resize_clip to change a clip's edges")
        clip = self._clip(clip)
        for name, value in lookup.properties(Clip, properties).items():
            self._doc.assign(clip, name, value)

    @_action
    def launch(self, track: TrackLike, slot: SlotLike) -> None:
        """Click a slot. Launch quantization applies while the playback runs."""
        self._doc.launcher.fire(lookup.slot(self._track(track), slot))

    @_action
    def stop_clips(self, track: TrackLike | None = None, *, quantized: bool = True) -> None:
        self._doc.launcher.stop_all(quantized, self._one_or_all(track))

    @_action
    def back_to_arrangement(self, track: TrackLike | None = None) -> None:
        self._doc.launcher.back_to_arrangement(self._one_or_all(track))

    @_edit
    def add_track(
        self,
        name: str,
        kind: Kind = "midi",
        group: TrackLike | None = None,
        *,
        index: int | None = None,
        **properties: Any,
    ) -> Track:
        doc, parent = self._doc, None if group is None else self._track(group)
        if index is not None:
            row = doc.set.return_tracks if kind == "return" else doc.set.tracks
            lookup.index(index, len(row) + 1, "a place for a track")
        properties = lookup.properties(Track, {"name": name, **properties})
        track = doc.set.add_track(kind=kind, group=parent, **properties)
        track_edits.track_added(doc, track)
        if index is not None:
            track_edits.move_track(doc, track, index, parent)
        return track

    @_edit
    def move_track(self, track: TrackLike, index: int, group: TrackLike | None = None) -> None:
        track, parent = self._track(track), None if group is None else self._track(group)
        lookup.index(index, len(track_edits.row_of(track)), "a place for a track")
        track_edits.move_track(self._doc, track, index, parent)

    @_edit
    def delete_track(self, track: TrackLike) -> None:
        doc, track = self._doc, self._track(track)
        index = track_edits.row_of(track).index(track)
        block = track_edits.delete_track(doc, track)
        self._last_deletion = doc, lambda: track_edits.restore_tracks(doc, block, index)

    @_edit
    def add_scene(self, index: int | None = None, name: str = "") -> Scene:
        end = self._doc.set.scenes
        index = end if index is None else lookup.index(index, end + 1, "a place for a scene")
        return track_edits.add_scene(self._doc, index, name)

    @_edit
    def delete_scene(self, index: int) -> None:
        doc = self._doc
        scene = doc.set.scene_list[lookup.index(index, doc.set.scenes, "a scene")]
        clips = [clip for track in doc.set.tracks if (clip := track.slots[index])]
        track_edits.delete_scene(doc, scene)
        self._last_deletion = doc, lambda: track_edits.restore_scene(doc, scene, clips)

    @_edit
    def add_clip(
        self,
        track: TrackLike,
        slot: SlotLike,
        name: str = "",
        length: float = 4.0,
        notes: Iterable[NoteLike] = (),
        **properties: Any,
    ) -> Clip:
        track, length = self._track(track), lookup.number(length, "length")
        properties = lookup.properties(Clip, {"name": name, **properties})
        clip = track.new_clip(length=length, notes=notes, **properties)
        notes_edited(self._doc, clip)
        return clip_edits.put_in_slot(self._doc, clip, lookup.slot(track, slot))

    @_edit
    def add_arrangement_clip(
        self,
        track: TrackLike,
        start: float,
        end: float,
        name: str = "",
        notes: Iterable[NoteLike] = (),
        **properties: Any,
    ) -> Clip:
        properties = lookup.properties(
            Clip, {"name": name, "start": start, "end": end, **properties}
        )
        clip = self._track(track).new_arrangement_clip(notes=notes, **properties)
        notes_edited(self._doc, clip)
        return clip_edits.put_in_arrangement(self._doc, clip)

    @_edit
    def move_clip(self, clip: ClipLike, to: float | str, track: TrackLike | None = None) -> Clip:
        """Drag a Session clip to slot `to`, or an Arrangement clip to beat `to`."""
        doc, clip = self._doc, self._clip(clip)
        target = clip.track if track is None else self._track(track)
        if target.kind != clip.track.kind:
            raise ValueError(f"{target.name!r} cannot hold a {clip.track.kind} clip")
        if clip.scene:
            slot = lookup.slot(target, to)
            return clip_edits.put_in_slot(doc, clip_edits.lift_to_edit(doc, clip), slot)
        to = lookup.number(to, "an Arrangement clip's new beat")
        clip = clip_edits.lift_to_edit(doc, clip)
        clip.track = target
        clip_edits.place(doc, clip, to, to + clip.end - clip.start)
        return clip_edits.put_in_arrangement(doc, clip)

    @_edit
    def resize_clip(self, clip: ClipLike, start: float, end: float) -> Clip:
        clip = self._clip(clip)
        start, end = lookup.number(start, "start"), lookup.number(end, "end")
        if clip.scene or end <= start:
            raise ValueError("Only an Arrangement clip has edges, and its end follows its start")
        clip = clip_edits.lift_to_edit(self._doc, clip)
        clip_edits.trim(self._doc, clip, start, end)
        return clip_edits.put_in_arrangement(self._doc, clip)

    @_edit
    def delete_clip(self, clip: ClipLike) -> None:
        doc, clip = self._doc, self._clip(clip)
        clip_edits.delete(doc, clip)
        self._last_deletion = doc, lambda: clip_edits.restore(doc, clip)

    @_edit
    def undo_delete(self) -> Any:
        """Bring back the track, scene or clip deleted last, as the new object returned."""
        deletion, self._last_deletion = self._last_deletion, None
        if not deletion or deletion[0] is not self._doc:
            raise ValueError("There is no deletion to undo")
        return deletion[1]()

    @_edit
    def add_notes(self, clip: ClipLike, notes: Iterable[NoteLike]) -> list[Note]:
        clip = self._clip(clip)
        added = clip.add_notes(notes)
        notes_edited(self._doc, clip)
        return added

    @_edit
    def edit_note(self, clip: ClipLike, note: Note | int, **fields: Any) -> None:
        clip = self._clip(clip)
        (found,) = lookup.notes(clip, [note])
        for name, value in lookup.properties(Note, fields).items():
            setattr(found, name, type(getattr(found, name))(value))
        notes_edited(self._doc, clip)

    @_edit
    def delete_notes(self, clip: ClipLike, notes: Iterable[Note | int]) -> None:
        clip = self._clip(clip)
        live_notes.remove(self._doc, clip, lookup.notes(clip, notes))

    def play_notes(self, notes: Iterable[NoteLike]) -> None:
        """From now on, play these notes at their song beats whenever the playhead passes."""
        self._doc.studio.midi_input = [as_note(note) for note in notes]

    def set_input_level(self, level: float) -> None:
        """The peak of the tone at the audio input, from 0 (silence) to 1."""
        if not 0 <= lookup.number(level, "level") <= 1:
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
        return lookup.track(self._doc.set, track)

    def _clip(self, clip: ClipLike) -> Clip:
        return lookup.clip(self._doc.set, clip)

    def _one_or_all(self, track: TrackLike | None) -> list[Track]:
        return self._doc.set.tracks if track is None else [self._track(track)]

    if not TYPE_CHECKING:  # a type checker that saw this would accept any method

        def __getattr__(self, name: str) -> NoReturn:
            methods = (each for each in vars(User) if not each.startswith("_"))
            raise AttributeError(f"The simulated user has no {name!r}. {closest(name, methods)}")
