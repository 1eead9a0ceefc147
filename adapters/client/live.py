"""The client for Ableton Live."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from ...core.kernel.codec import Reply, camel_case, from_wire, parse_arguments, to_wire
from ...core.kernel.refusals import Blocker
from ...journal import DiskStore, JournalReader
from ..host.home import home as default_home
from ..host.home import journal_folder
from ..host.messages import DEADLINE_SECONDS
from .arguments import mistaken, one_by_one, plain
from .client import TIMEOUT_SECONDS
from .deferred import handles, receipts, results, take_material
from .plan import Plan
from .reading import Reading
from .zeromq import ZmqTransport

if TYPE_CHECKING:
    from ...core.live.observations import Track
    from ...core.live.receipts import ReturnReceipt, ReversalReceipt, TakeReceipt, WriteReceipt
    from .handles import Handle, Hold, Take
    from .reading import AnyClip

T = TypeVar("T")

_TRACK_ID = re.compile(r"(track|return)-[0-9]+|track@.+|master")
_CLIP_ID = re.compile(r"(.+:)?(arrangement-)?clip-[0-9]+|clip@.+")
_WIRE_NAMES = {
    "track": "trackId",
    "start": "startBeats",
    "end": "endBeats",
    "seconds": "durationSeconds",
    "to_slot": "destinationClipId",
    "to_beat": "destinationStartBeats",
}
_ONLY_IN_SESSION = ("hold_session_clip", "launch_clip", "stop_clip", "set_clip_timing")
_INSPECT_TAKE = "inspect_arrangement_take"


class Live(Reading):
    """Reads Live, and plans changes to it. A track is a `Track`, or a name, ID or ref."""

    def plan(self, tool: str, /, **arguments: Any) -> Plan[dict[str, Any]]:
        """Plan any guarded tool. Names may be snake_case; tracks and clips may be objects or names.

        A clip object needs no track beside it. Without `expected_state_version`, a positional ID
        means what it means now.
        """
        keys = {camel_case(name): name for name in arguments}
        for key in filter(None, map(keys.get, ("trackId", "trackIds"))):
            arguments[key] = self._names_as_refs(plain(arguments[key]))
        for key in filter(None, map(keys.get, ("clipId", "sourceClipId"))):
            clip, track = arguments[key], arguments.get(keys.get("trackId", ""))
            if track is None and hasattr(clip, "ref"):
                arguments["track_id"] = self._clip(clip).track
            elif isinstance(track, str) and isinstance(clip, str) and not _CLIP_ID.fullmatch(clip):
                arguments[key] = self.clip(track, clip, in_session=tool in _ONLY_IN_SESSION)
        return super().plan(tool, **arguments)

    def plan_take(self, track: Track | str, start: float, end: float) -> Plan[Take]:
        """Record the one armed track from beat `start` to beat `end` of the song."""
        arguments = {"track": self._track(track), "start": start, "end": end}
        take = partial(handles.Take.of, self)
        return self._plan("record_arrangement_take", arguments, take, _wire_name)

    def plan_hold(
        self, clip: AnyClip, seconds: float, *, allow_playing: bool = False
    ) -> Plan[Hold]:
        """Press a Gate or Repeat clip, and release it after `seconds`."""
        arguments = {**self._named(clip), "seconds": seconds, "allow_playing": allow_playing}
        hold = partial(handles.Hold.of, self)
        return self._plan("hold_session_clip", arguments, hold, _wire_name)

    def plan_reverse(
        self,
        clip: AnyClip,
        start: float | None = None,
        end: float | None = None,
        *,
        note_ids: Iterable[int] | None = None,
        mode: Literal["copy", "in-place"] = "copy",
        name: str | None = None,
        to_slot: int | None = None,
        to_beat: float | None = None,
    ) -> Plan[ReversalReceipt]:
        """Reverse the notes from `start` to `end`, in the clip's own beats; by default, its loop.

        The copy goes to `to_slot`, to `to_beat` of the Arrangement, or to the first empty slot.
        """
        clip = self._clip(clip)
        if start is None or end is None:
            loop = self.timing(clip).loop
            start = loop.start_beats if start is None else start
            end = loop.end_beats if end is None else end
        if not isinstance(note_ids, Iterable | None):
            raise mistaken(note_ids, "several note IDs", "Put them in a list.")
        if to_slot is not None:
            to_slot = self._slot(clip.track, plain(to_slot)).index
        arguments = {
            **self._named(clip),
            "start": start,
            "end": end,
            "note_ids": None if note_ids is None else list(note_ids),
            "mode": mode,
            "name": name,
            "to_slot": None if to_slot is None else f"{clip.track.ref}:clip-{to_slot}",
            "to_beat": to_beat,
        }
        return self._typed_plan("reverse_midi_phrase", receipts.ReversalReceipt, **arguments)

    def plan_return(self, *tracks: Track | str | Iterable[Track | str]) -> Plan[ReturnReceipt]:
        """Hand tracks back from the Session to the Arrangement."""
        found = [self._track(track) for track in one_by_one(tracks)]
        return self._typed_plan(
            "return_tracks_to_arrangement", receipts.ReturnReceipt, track_ids=found
        )

    def plan_arm(self, track: Track | str, armed: bool = True) -> Plan[WriteReceipt]:
        return self._plan_step("arm_track", track=self._track(track), armed=armed)

    def plan_launch(self, clip: AnyClip) -> Plan[WriteReceipt]:
        """Launch a Session clip at its quantization, which `wait_for_launches` waits out."""
        return self._plan_step("launch_clip", **self._named(clip))

    def plan_stop_clip(self, clip: AnyClip) -> Plan[WriteReceipt]:
        return self._plan_step("stop_clip", **self._named(clip))

    def plan_play(self, from_: Literal["start", "continue"] = "start") -> Plan[WriteReceipt]:
        """Play from the start marker, or from where playback last stopped."""
        return self._plan_step("transport_play", from_=from_)

    def plan_stop(self) -> Plan[WriteReceipt]:
        return self._plan_step("transport_stop")

    def plan_restore(self, command_id: TakeReceipt | str | None = None) -> Plan[WriteReceipt]:
        """Put the loop and punch controls back as a take or audition (the latest) found them."""
        return self._plan_step("restore_setup", command_id=command_id)

    def plan_remedy(self, blocker: Blocker) -> Plan[WriteReceipt | ReturnReceipt] | None:
        """Plan a blocker's next call. None if it has none, or if that call only reads."""
        from ...core.workflows.catalogue import CATALOGUE

        if not isinstance(blocker, Blocker):
            raise mistaken(blocker, "a blocker", "Give each of the refusal's blockers in turn.")
        step = blocker.next_call
        if step is None or not CATALOGUE.is_guarded(step.tool):
            return None
        return self._typed_plan(step.tool, CATALOGUE[step.tool].result, **step.arguments)

    def takes(self) -> tuple[Take, ...]:
        return tuple(
            handles.Take.of(self, raw) for raw in self.call(handles.Take.kind.reader)["takes"]
        )

    def take(self, take_id: str) -> Take:
        return handles.Take.of(self, handles.Take.kind.read(self, take_id))

    def holds(self) -> tuple[Hold, ...]:
        return tuple(
            handles.Hold.of(self, raw) for raw in self.call(handles.Hold.kind.reader)["holds"]
        )

    def hold(self, hold_id: str) -> Hold:
        return handles.Hold.of(self, handles.Hold.kind.read(self, hold_id))

    def cancel_all(self) -> tuple[Take | Hold | Handle, ...]:
        """Release our holds and stop our take, and return them. `Partial` unless all end."""
        ended = self.call("cancel_all_workflows")["observed"]["handles"]
        return tuple(handles.typed_handle(self, raw) for raw in ended)

    def inspect(self, command_id: str) -> results.Inspection:
        """Compare Live now with how a command found it and meant to leave it."""
        return self._read("inspect_command", results.Inspection, commandId=command_id)

    def inspect_take(self, take: TakeReceipt | str) -> take_material.TakeInspection:
        """What an ended take captured, and whether that is empty, silent or short.

        It waits up to 3 s for Live to finish writing an audio file.
        """
        return self._read(_INSPECT_TAKE, take_material.TakeInspection, takeId=take)

    def _answer(self, tool: str, arguments: dict[str, Any], deadline: float) -> Reply:
        """Two tools run here in the client; Live answers the rest."""
        if tool == _INSPECT_TAKE:
            from .take_inspection import inspect_take

            return {**to_wire(inspect_take(self, arguments)), "stateVersion": self._state_version}
        if tool == "get_producer_workflow":
            from ...core.workflows.prompts import WhichWorkflow, producer_workflow

            return to_wire(producer_workflow(parse_arguments(arguments, WhichWorkflow)))
        return super()._answer(tool, arguments, deadline)

    def _names_as_refs(self, given: object) -> object:
        if isinstance(given, list):
            return [self._names_as_refs(each) for each in given]
        is_name = isinstance(given, str) and not _TRACK_ID.fullmatch(given)
        return self.track(str(given)).ref if is_name else given

    def _typed_plan(self, tool: str, receipt: type[T], /, **arguments: Any) -> Plan[T]:
        return self._plan(tool, arguments, lambda raw: from_wire(raw, receipt), _wire_name)

    def _plan_step(self, tool: str, /, **arguments: Any) -> Plan[WriteReceipt]:
        return self._typed_plan(tool, receipts.WriteReceipt, **arguments)


def _wire_name(keyword: str) -> str:
    return _WIRE_NAMES.get(keyword) or camel_case(keyword)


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
