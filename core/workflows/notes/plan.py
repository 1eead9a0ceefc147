"""Planning a reversal: what it binds, what stands in its way, and what it offers to do."""

from collections.abc import Iterator
from typing import Any, Literal

from attrs import evolve, field, frozen

from ... import Change, Proposal, argument
from ...live import codes, destinations, guards, limits, notes
from ...live.destinations import Destination
from ...live.guards import Blockers
from ...live.observations import Clip, Music, Range, Track, Transport
from ...live.wording import label
from ...live.world import LiveContext, LiveWorld
from ...text import counted
from . import refusals, repeats, selection
from .state import Reversal, examples

_START = "In the clip's own quarter notes: not song time, not an offset from the loop."
_END = "At most 1024 beats after the start."
_KEPT = (
    "Other notes, durations, loop and markers. Per-note expression and envelopes are neither "
    "reversed nor verified."
)

NO_COPY = evolve(
    codes.BAD_DESTINATION,
    remedy="Leave those out. Or, if a copy is meant, ask for a copy.",
)


@frozen
class ReversePhrase:
    track_id: str = argument("The clip's track.")
    clip_id: str = argument("A Session or Arrangement MIDI clip.")
    start_beats: float = argument(_START)
    end_beats: float = argument(_END)
    note_ids: tuple[int, ...] | None = argument("Omit for all in the window.", default=None)
    mode: Literal["copy", "in-place"] = argument("in-place only if asked for.", default="copy")
    name: str | None = argument("The copy's name.", default=None)
    destination_clip_id: str | None = argument(
        "A slot on the track. Default: the first empty one.", default=None
    )
    destination_start_beats: float | None = argument(
        "Empty Arrangement space, in song time. An Arrangement source needs it.", default=None
    )

    @property
    def window(self) -> tuple[float, float]:
        return self.start_beats, self.end_beats


@frozen
class ReverseTime:
    type: Literal["reverseTime"]
    start_beats: float = argument(_START)
    end_beats: float = argument(_END)


@frozen
class TransformNotes:
    track_id: str = argument("The clip's track.")
    clip_id: str = argument("A Session or Arrangement MIDI clip.")
    note_ids: tuple[int, ...] = argument("Each note once. An empty list never means all.")
    operation: ReverseTime = argument("The window to reflect the notes in.")

    @property
    def in_place(self) -> ReversePhrase:
        window = (self.operation.start_beats, self.operation.end_beats)
        return ReversePhrase(self.track_id, self.clip_id, *window, self.note_ids, "in-place")


@frozen(kw_only=True)
class Bound:
    """Playback can start or stop without voiding the plan, so the transport is only guarded."""

    track: Track
    clip: Clip
    notes: bytes = field(repr=notes.checksum)
    note_count: int
    destination: Destination | None
    transport: Transport = field(eq=False)
    music: Music = field(eq=False)
    launching: tuple[Track, ...] = field(eq=False)
    track_count: int = field(eq=False)
    clip_count: int = field(eq=False)
    fingerprint: str = field(eq=False)
    earlier: tuple[str, Any] | None = field(eq=False)
    document: str = field(eq=False)


def bind(context: LiveContext, request: ReversePhrase) -> Bound:
    world = context.world
    track = world.track(request.track_id)
    clip = world.clip(track.ref, request.clip_id)
    count, packed = world.notes(clip.ref, 0, limits.MAX_NOTES) if clip.type == "midi" else (0, b"")
    document, fingerprint = world.identity(), notes.fingerprint(packed)
    return Bound(
        track=track,
        clip=clip,
        notes=packed,
        note_count=count,
        destination=_destination(world, request, track, clip) if request.mode == "copy" else None,
        transport=world.transport(),
        music=world.music(),
        launching=others_launching(world, track),
        track_count=world.track_count(),
        clip_count=world.clip_count(track.ref, arrangement=clip.slot is None),
        fingerprint=fingerprint,
        earlier=context.history.recall(_mark(fingerprint, clip.ref))
        or context.history.recall(_mark(fingerprint, document, track.name, clip.name)),
        document=document,
    )


def others_launching(world: LiveWorld, track: Track) -> tuple[Track, ...]:
    """The other tracks that wait to launch a clip, or will not say whether they do."""
    others = (other for other in world.tracks() if other.ref != track.ref)
    return tuple(t for t in others if t.waits_to_launch or t.fired_slot_index is None)


def _destination(
    world: LiveWorld, request: ReversePhrase, track: Track, clip: Clip
) -> Destination | None:
    if request.destination_start_beats is not None:
        return destinations.on_timeline(world, clip, request.destination_start_beats)
    if clip.slot is None:
        return None
    if request.destination_clip_id is not None:
        return destinations.in_slot(
            world, track, world.slot(track.ref, request.destination_clip_id)
        )
    slot = world.first_empty_slot(track.ref)
    return destinations.in_slot(world, track, slot) if slot else None


def _mark(fingerprint: str, *clip: str) -> str:
    """A clip is marked by ref, which survives renaming, and by names, which survive a restart."""
    return f"reversed/{fingerprint}/{clip}"


def guard(request: ReversePhrase, bound: Bound) -> Blockers:
    track, clip = bound.track, bound.clip
    yield from guards.midi(clip)
    if clip.type == "midi" and not clip.notes_editable:
        yield refusals.NOTES_NOT_EDITABLE(
            f"Live cannot modify the notes of {label(clip)} in place."
        )
    yield from guards.at_most(bound.track_count, limits.MAX_TRACKS, "tracks")
    yield from guards.at_most(bound.clip_count, limits.MAX_CLIPS, "clips or slots beside it")
    yield from guards.at_most(bound.note_count, limits.MAX_NOTES, "notes in the clip")
    width = request.end_beats - request.start_beats
    if not 0 < width <= limits.MAX_WINDOW_BEATS + limits.NOTE_TOLERANCE:
        limit = f"it must increase, by at most {limits.MAX_WINDOW_BEATS:g}"
        yield codes.OUT_OF_RANGE(f"The window is {width:g} beats wide; {limit}.")
    elif clip.type == "midi" and bound.note_count <= limits.MAX_NOTES:
        yield from selection.guard(bound.notes, request.window, request.note_ids, clip.timing)
    yield from destinations.may_edit(track, clip, bound.transport, bound.launching)
    yield from _one_destination(request, bound)
    if bound.destination:
        yield from destinations.guard(bound.destination, track, clip, bound.transport)


def _one_destination(request: ReversePhrase, bound: Bound) -> Blockers:
    given = [request.destination_clip_id, request.destination_start_beats]
    if request.mode == "in-place":
        if given != [None, None] or request.name is not None:
            yield NO_COPY("An in-place reversal takes no destination and no name.")
    elif None not in given:
        yield codes.BAD_DESTINATION("Both a slot and an Arrangement position are given.").about(
            "destinationClipId", "destinationStartBeats"
        )
    elif bound.destination is None and bound.clip.slot is None:
        yield codes.BAD_DESTINATION(
            "The copy of an Arrangement clip goes in the Arrangement."
        ).about("destinationStartBeats")
    elif bound.destination is None:
        yield refusals.NO_EMPTY_SLOT(f"Track {bound.track.name!r} has no empty slot for the copy.")


def propose(request: ReversePhrase, bound: Bound) -> Proposal[Reversal]:
    track, clip, packed = bound.track, bound.clip, bound.notes
    rows, window = notes.rows_by_id(packed), Range(*request.window)
    selected = [rows[id] for id in selection.select(packed, request.window, request.note_ids)]
    moves = notes.mirror(selected, *request.window)
    packed_moves = notes.pack_moves(moves)
    moved, after = notes.moved(packed, moves), notes.fingerprint(packed, packed_moves)
    place = bound.destination and bound.destination.place
    name = f"{clip.name} (reversed)".lstrip() if request.name is None else request.name
    if place:
        where, kept = (
            f"in a copy named {name!r} at {bound.destination}",
            f"The original clip. {_KEPT}",
        )
        change = place.change("phrase", after)
        marks = [_mark(after, bound.document, track.name, name)]
    else:
        where, kept = "in place", _KEPT
        change = Change("clip.phrase", bound.fingerprint, after, clip.ref)
        marks = [_mark(after, bound.document, track.name, clip.name), _mark(after, clip.ref)]
    count = counted(len(moves), "note")
    return Proposal(
        summary=f"Reverse {count} of {label(clip)} on {track.name!r} from beat "
        f"{window.start_beats:g} to {window.end_beats:g}, {where}.",
        targets=(track.target, clip.target),
        changes=(change,),
        leaves_alone=kept,
        warnings=tuple(_warnings(request, bound, moves, after, moves_any=bool(moved))),
        details={
            "mode": request.mode,
            "window": window,
            "noteCount": bound.note_count,
            "selectedCount": len(moves),
            "movedCount": len(moved),
            "examples": examples(packed, moves),
            "destination": place,
        },
        marks=dict.fromkeys(marks if moved else (), bound.fingerprint),
        data=Reversal(
            track=track.target,
            clip=clip.target,
            window=window,
            timing=clip.timing,
            notes=packed,
            moves=packed_moves,
            changes_anything=bool(moved),
            copy_to=place,
            copy_name=name if place else "",
        ),
    )


def _warnings(
    request: ReversePhrase, bound: Bound, moves: notes.Moves, after: str, *, moves_any: bool
) -> Iterator[str]:
    packed, timing = bound.notes, bound.clip.timing
    if not moves_any:
        yield "These notes are symmetric in the window, so none will move."
    else:
        if bound.earlier and bound.earlier[1] == after != bound.fingerprint:
            yield f"This exactly undoes the reversal by command {bound.earlier[0]}."
        yield from selection.overlap_warnings(packed, in_place=bound.destination is None)
        yield from selection.loop_warnings(packed, request.window, moves, timing)
        if bound.destination is None:
            yield from repeats.warnings(packed, moves, timing, bound.music)
    if bound.destination and bound.destination.slot is None:
        yield destinations.MOVES_PLAYHEAD
