"""The half of the Live client that reads, and finds the tracks and clips that people mean."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from attrs import field, frozen

from ...core.kernel.codec import from_wire
from ...core.kernel.refusals import Refusal
from ...core.live import codes
from ...core.live.limits import MAX_NOTES
from .abandoning import no_later_than
from .arguments import mistaken, one_by_one, plain
from .client import Client
from .deferred import observations, results
from .errors import Refused, StillRunning, from_refusal
from .names import find

if TYPE_CHECKING:
    from ...core import Target
    from ...core.live.observations import Slot, Span, Track

    # A take's span, a slot and a reversal's copy each stand for their clip.
    AnyClip: TypeAlias = "Clip | Span | Slot | Target"

T = TypeVar("T")

_LOOK_AGAIN_SECONDS = 0.02


@frozen
class Clip:
    """A Session clip, which has a `slot`, or an Arrangement clip. `ref` follows it as it moves."""

    id: str
    ref: str
    name: str
    track: observations.Track = field(repr=lambda track: repr(track.name))
    slot: int | None


class Reading(Client):
    def state(self) -> results.LiveState:
        return self._read("get_live_state", results.LiveState)

    def transport_state(self) -> results.RecordingContext:
        return self._read("get_transport_recording_context", results.RecordingContext)

    def tracks(self) -> tuple[Track, ...]:
        return self._read("list_tracks", results.Tracks).tracks

    def track(self, track: Track | str) -> Track:
        """A track as it is now. A name that fits several is refused, with the candidates."""
        if not isinstance(track, observations.Track | str):
            advice = 'Give its name, or its position as in "track-0", which is the first.'
            raise mistaken(
                track, "a track", "Write clip.track." if isinstance(track, Clip) else advice
            )
        return find(self.tracks(), plain(track), "track", codes.UNKNOWN_TRACK)

    def routing(self, track: Track | str) -> results.TrackRouting:
        return self._read("get_track_routing", results.TrackRouting, trackId=self._track(track))

    def slots(self, track: Track | str) -> tuple[Slot, ...]:
        return self._read("list_clips", results.Slots, trackId=self._track(track)).clips

    def spans(self, track: Track | str) -> tuple[Span, ...]:
        track = self._track(track)
        return self._read("list_arrangement_clips", results.Spans, trackId=track).clips

    def clips(self, track: Track | str) -> tuple[Clip, ...]:
        """A track's Session clips, then its Arrangement clips."""
        track = self._track(track)
        session = [
            Clip(s.id, s.ref, s.name or "", track, s.index) for s in self.slots(track) if s.ref
        ]
        return (*session, *(Clip(s.id, s.ref, s.name, track, None) for s in self.spans(track)))

    def clip(self, track: Track | str, clip: str | int, *, in_session: bool = False) -> Clip:
        """A clip of a track, by name, ID or ref, or by its slot's index.

        With `in_session`, a Session clip wins over its namesakes in the Arrangement.
        """
        track, wanted = self._track(track), plain(clip)
        if not isinstance(wanted, str):
            slot = self._slot(track, wanted)
            if slot.ref is None:
                empty = f"Slot {slot.index} of {track.name!r} is empty. Slots count from 0."
                raise from_refusal(Refusal(codes.EMPTY_SLOT(empty, trackId=track.ref)))
            wanted = slot.ref
        clips = self.clips(track)
        if in_session:
            with suppress(Refused):
                session = [each for each in clips if each.slot is not None]
                return find(session, wanted, "clip", codes.UNKNOWN_CLIP)
        return find(clips, wanted, "clip", codes.UNKNOWN_CLIP)

    def timing(self, clip: AnyClip) -> results.ClipTiming:
        return self._read("get_clip_timing", results.ClipTiming, **self._named(clip))

    def notes(self, clip: AnyClip) -> tuple[results.NoteRow, ...]:
        """All of a MIDI clip's notes. If it is edited between two pages, reading starts over."""
        which = {**self._named(clip), "limit": MAX_NOTES}
        read = partial(self._read, "get_midi_clip_notes_extended", results.NotePage, **which)
        pages = [read()]
        while (offset := pages[-1].next_offset) is not None:
            page = read(offset=offset)
            pages = [*pages, page] if page.revision == pages[0].revision else [read()]
        notes = (note for page in pages for note in page.notes)
        return tuple(sorted(notes, key=lambda note: (note.start, note.pitch)))

    def wait_for_launches(
        self, *tracks: Track | str | Iterable[Track | str], timeout: float | None = 30.0
    ) -> None:
        """Wait until no launch or stop is queued on these tracks, or on any track.

        Live holds those back until the launch quantization, and meanwhile most plans refuse.
        """
        seconds = math.inf if timeout is None else float(timeout)
        give_up, why = self.transport.now() + seconds, "Live did not answer"
        with no_later_than(give_up, self.transport.now):
            refs = {self._track(track).ref for track in one_by_one(tracks)}
            while queued := self._queued(refs):
                why = f"{queued[0].name!r} still waits"
                if not self.state().is_playing:
                    raise StillRunning(f"{why} for Live to play again.")
                if self.transport.now() >= give_up:
                    break
                self.sleep(_LOOK_AGAIN_SECONDS)
            else:
                return
        raise StillRunning(f"{why} after {seconds:g} s.")

    def _queued(self, refs: set[str]) -> list[Track]:
        queued = (t for t in self.tracks() if t.fired_slot_index != observations.NOTHING_FIRED)
        return [track for track in queued if not refs or track.ref in refs]

    def _read(self, tool: str, result: type[T], **arguments: Any) -> T:
        return from_wire(self.call(tool, plain(arguments)), result)

    def _track(self, track: Track | str) -> Track:
        return track if isinstance(track, observations.Track) else self.track(track)

    def _slot(self, track: Track, index: object) -> Slot:
        if type(index) is not int:
            raise mistaken(index, "a slot's index", "The first slot is 0.")
        slots = self.slots(track)
        if not 0 <= index < len(slots):
            found = f"Track {track.name!r} has {len(slots)} slots, from 0, so no slot {index}."
            raise from_refusal(Refusal(codes.UNKNOWN_CLIP(found)))
        return slots[index]

    def _clip(self, clip: AnyClip) -> Clip:
        if isinstance(clip, Clip):
            return clip
        if not str(getattr(clip, "ref", "")).startswith("clip@"):
            raise mistaken(clip, "a clip", "Get one with live.clip(track, name_or_slot).")
        # It names its track only by a position, which may be out of date, so that is tried first.
        position = clip.id.partition(":")[0]
        for track in sorted(self.tracks(), key=lambda track: track.id != position):
            for each in () if track.is_group else self.clips(track):
                if each.ref == clip.ref:
                    return each
        raise from_refusal(Refusal(codes.UNKNOWN_CLIP(f"The clip {clip.name!r} is gone.")))

    def _named(self, clip: AnyClip) -> dict[str, Any]:
        found = self._clip(clip)
        return {"trackId": found.track.ref, "clipId": found.ref}
