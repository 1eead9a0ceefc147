"""The client for Ableton Live."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeVar

from attrs import frozen

from ...core import Blocker, Workflow
from ...core.codec import from_wire, parse_arguments, to_wire
from ...core.live import codes, readings
from ...core.live.limits import MAX_NOTES
from ...core.live.observations import Slot, Span, Track
from ...core.live.receipts import ReturnReceipt, ReversalReceipt, WriteReceipt
from ...core.workflows.take_material import INSPECT_TAKE, TakeInspection
from ...journal import DiskStore, JournalReader
from ..host.home import home as default_home
from ..host.home import journal_folder
from ..host.messages import DEADLINE_SECONDS
from .client import TIMEOUT_SECONDS, Client
from .handles import Hold, Take
from .names import find
from .plan import Plan, Reply
from .workers import stop_if_abandoned
from .zeromq import ZmqTransport

T = TypeVar("T")


@frozen
class Clip:
    """A Session clip, which has a `slot`, or an Arrangement clip. `ref` follows it as it moves."""

    id: str
    ref: str
    name: str
    track: Track
    slot: int | None


class Live(Client):
    """Reads Live, and plans changes to it. A track is a `Track`, or a name, ID or ref."""

    def state(self) -> readings.LiveState:
        return self._read("get_live_state", readings.LiveState)

    def transport_state(self) -> readings.RecordingContext:
        return self._read("get_transport_recording_context", readings.RecordingContext)

    def tracks(self) -> tuple[Track, ...]:
        return self._read("list_tracks", readings.Tracks).tracks

    def track(self, track: Track | str) -> Track:
        """A track as it is now. A name that fits several is refused, with the candidates."""
        wanted = track if isinstance(track, str) else track.ref
        return find(self.tracks(), wanted, "track", codes.UNKNOWN_TRACK)

    def routing(self, track: Track | str) -> readings.TrackRouting:
        return self._read("get_track_routing", readings.TrackRouting, trackId=self._ref(track))

    def slots(self, track: Track | str) -> tuple[Slot, ...]:
        return self._read("list_clips", readings.Slots, trackId=self._ref(track)).clips

    def spans(self, track: Track | str) -> tuple[Span, ...]:
        return self._read("list_arrangement_clips", readings.Spans, trackId=self._ref(track)).clips

    def clips(self, track: Track | str) -> tuple[Clip, ...]:
        """A track's Session clips, then its Arrangement clips."""
        track = self.track(track) if isinstance(track, str) else track
        session = [
            Clip(s.id, s.ref, s.name or "", track, s.index) for s in self.slots(track) if s.ref
        ]
        return (*session, *(Clip(s.id, s.ref, s.name, track, None) for s in self.spans(track)))

    def clip(self, track: Track | str, clip: str | int) -> Clip:
        """A clip of a track, by name, ID or ref, or by its slot's index."""
        wanted = clip if isinstance(clip, str) else f"clip-{clip}"
        return find(self.clips(track), wanted, "clip", codes.UNKNOWN_CLIP)

    def timing(self, clip: Clip) -> readings.ClipTiming:
        return self._read("get_clip_timing", readings.ClipTiming, **_named(clip))

    def notes(self, clip: Clip) -> tuple[readings.NoteRow, ...]:
        """All of a MIDI clip's notes. If it is edited between two pages, reading starts over."""
        which = {**_named(clip), "limit": MAX_NOTES}
        read = partial(self._read, "get_midi_clip_notes_extended", readings.NotePage, **which)
        pages = [read()]
        while (offset := pages[-1].next_offset) is not None:
            page = read(offset=offset)
            pages = [*pages, page] if page.revision == pages[0].revision else [read()]
        return tuple(note for page in pages for note in page.notes)

    def plan_take(self, track: Track | str, *, start: float, end: float) -> Plan[Take]:
        """Record the one armed track from beat `start` to beat `end` of the song."""
        arguments = {"track_id": self._ref(track), "start_beats": start, "end_beats": end}
        return self._plan("record_arrangement_take", arguments, partial(Take.of, self))

    def plan_hold(self, clip: Clip, *, seconds: float, allow_playing: bool = False) -> Plan[Hold]:
        """Press a Gate or Repeat clip, and release it after `seconds`."""
        arguments = {**_named(clip), "duration_seconds": seconds, "allow_playing": allow_playing}
        return self._plan("hold_session_clip", arguments, partial(Hold.of, self))

    def plan_reverse(
        self,
        clip: Clip,
        *,
        start: float,
        end: float,
        note_ids: Iterable[int] | None = None,
        mode: Literal["copy", "in-place"] = "copy",
        name: str | None = None,
        to_slot: int | None = None,
        to_beat: float | None = None,
    ) -> Plan[ReversalReceipt]:
        """Reverse the notes from `start` to `end`, in the clip's own beats.

        The copy goes to `to_slot`, to `to_beat` of the Arrangement, or to the first empty slot.
        """
        arguments = {
            **_named(clip),
            "start_beats": start,
            "end_beats": end,
            "note_ids": None if note_ids is None else list(note_ids),
            "mode": mode,
            "name": name,
            "destination_clip_id": None if to_slot is None else f"{clip.track.ref}:clip-{to_slot}",
            "destination_start_beats": to_beat,
        }
        return self._typed_plan("reverse_midi_phrase", ReversalReceipt, **arguments)

    def plan_return(self, *tracks: Track | str) -> Plan[ReturnReceipt]:
        """Hand tracks back from the Session to the Arrangement."""
        refs = [self._ref(track) for track in tracks]
        return self._typed_plan("return_tracks_to_arrangement", ReturnReceipt, track_ids=refs)

    def plan_arm(self, track: Track | str, armed: bool = True) -> Plan[WriteReceipt]:
        return self._typed_plan("arm_track", WriteReceipt, track_id=self._ref(track), armed=armed)

    def plan_play(self) -> Plan[WriteReceipt]:
        return self._typed_plan("transport_play", WriteReceipt)

    def plan_stop(self) -> Plan[WriteReceipt]:
        return self._typed_plan("transport_stop", WriteReceipt)

    def plan_restore(self, command_id: str) -> Plan[WriteReceipt]:
        """Put the loop and punch controls back as they were before a take or an audition."""
        return self._typed_plan("restore_setup", WriteReceipt, command_id=command_id)

    def plan_remedy(self, blocker: Blocker) -> Plan[dict[str, Any]] | None:
        """Plan a blocker's next call. None if it has none, or if that call only reads."""
        from ...core.workflows.catalogue import CATALOGUE

        step = blocker.next_call
        if step is None or not isinstance(CATALOGUE[step.tool], Workflow):
            return None
        return self.plan(step.tool, **step.arguments)

    def takes(self) -> tuple[Take, ...]:
        return tuple(Take.of(self, raw) for raw in self.call(Take.read_tool)["takes"])

    def take(self, take_id: str) -> Take:
        return Take.of(self, self.call(Take.read_tool, {"takeId": take_id}))

    def holds(self) -> tuple[Hold, ...]:
        return tuple(Hold.of(self, raw) for raw in self.call(Hold.read_tool)["holds"])

    def hold(self, hold_id: str) -> Hold:
        return Hold.of(self, self.call(Hold.read_tool, {"holdId": hold_id}))

    def cancel_all(self) -> None:
        """Release our holds and stop our take. Raises `Partial` unless all are seen to end."""
        self.call("cancel_all_workflows")

    def inspect(self, command_id: str) -> readings.Inspection:
        """Compare Live now with how a command found it and meant to leave it."""
        return self._read("inspect_command", readings.Inspection, commandId=command_id)

    def inspect_take(self, take_id: str) -> TakeInspection:
        """What an ended take captured, and whether that is empty, silent or short."""
        return self._read(INSPECT_TAKE.name, TakeInspection, takeId=take_id)

    def _answer(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """Two tools run here in the client; Live answers the rest."""
        stop_if_abandoned()
        if tool == INSPECT_TAKE.name:
            from .take_inspection import inspect_take

            take_id = parse_arguments(arguments, INSPECT_TAKE.arguments).take_id
            # A client that cannot read Live's journal cannot read its recordings either.
            found = inspect_take(self, take_id, shares_files=self.archive is not None)
            return {**to_wire(found), "stateVersion": self._state_version}
        if tool == "get_producer_workflow":
            from ...core.workflows.prompts import WhichWorkflow, producer_workflow

            return to_wire(producer_workflow(parse_arguments(arguments, WhichWorkflow)))
        return super()._answer(tool, arguments)

    def _ref(self, track: Track | str) -> str:
        return (self.track(track) if isinstance(track, str) else track).ref

    def _read(self, tool: str, result: type[T], **arguments: Any) -> T:
        return from_wire(self.call(tool, arguments), result)

    def _typed_plan(self, tool: str, receipt: type[T], /, **arguments: Any) -> Plan[T]:
        return self._plan(tool, arguments, lambda raw: from_wire(raw, receipt))


def _named(clip: Clip) -> dict[str, Any]:
    return {"trackId": clip.track.ref, "clipId": clip.ref}


def connect(
    *,
    wait: float = 0.0,
    instance: str | None = None,
    endpoint: str | None = None,
    secret: str | None = None,
    home: str | PathLike[str] | None = None,
    timeout: float = TIMEOUT_SECONDS,
    deadline: float = DEADLINE_SECONDS,
    lazy: bool = False,
    rejoin: bool = False,
) -> Live:
    """Connect to the Live on this computer, waiting up to `wait` seconds for it to start.

    With two running, `instance` takes a pid or an instance ID. `endpoint` and `secret` reach one
    through a tunnel. A `lazy` client connects at its first call, and so can exist without Live.
    With `rejoin`, the call that finds its Live gone fails, and the next looks for a running one.
    """
    folder = default_home() if home is None else Path(home)
    transport = ZmqTransport(
        folder, endpoint=endpoint, secret=secret, wait=wait, instance=instance, rejoin=rejoin
    )
    archive = None if endpoint else JournalReader(DiskStore(journal_folder(folder)))
    live = Live(transport, archive=archive, timeout=timeout, deadline=deadline)
    try:
        if not lazy:
            live.call("ping")
    except BaseException:
        live.close()
        raise
    return live
