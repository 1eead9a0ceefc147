"""Live's invariants, judged at each native call, each receipt and each tick."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

from ....core import Catalogue
from ....core.kernel.ports import Clock, Record
from ....simulator import Call, Simulator
from ...faults import FaultyStore
from ..errors import Invariant
from .engine import Command, EngineOracle, Message
from .ground_truth import RECORD, SETTINGS, STOP, GroundTruth, material
from .spec import BEGIN_UNDO, END_UNDO, TRANSPORT_ACTIONS, Breaches, Findings, Spec, TimedSpec

CANCEL_ALL = "cancel_all_workflows"

_NEVER_STOP_A_STOP = {
    *("journal_unavailable", "too_many_plans", "too_many_waits", "stale_state_version"),
    *("deadline_passed", "command_in_flight", "take_unresolved", "start_in_flight"),
}
_MOST_HANDLES = 16
_CLIP_EDITS = ("Clip.name", "Clip.apply_note_modifications")
_LAST_CLIP_APPEARS_SECONDS = 0.1


class LiveOracle(EngineOracle):
    def __init__(
        self,
        catalogue: Catalogue,
        simulator: Simulator,
        clock: Clock,
        store: FaultyStore,
        specs: Mapping[str, type[Spec]],
    ):
        super().__init__(catalogue, clock, store)
        self.truth = GroundTruth(simulator)
        self.specs = specs
        self.handles = [each.handle for each in specs.values() if issubclass(each, TimedSpec)]
        self._plans: dict[Command, Spec] = {}
        self._lingering: list[Spec] = []
        # What each cancel found running.
        self._cancelled: dict[str, list[Spec]] = {}
        self._writer: Spec | None = None
        self._material: set[tuple[Any, ...]] | None = None
        self._user_acted_at = -1.0
        # Once the user has had a hand in a recording, its `RecordRequest` accounts for losses.
        self._shared_recording_until = -1.0

    def running(self) -> list[Spec]:
        found = (self._plans.get(command) for command in self.open.values())
        return list(dict.fromkeys([*filter(None, found), *self._lingering]))

    def is_urgent(self, command: Command) -> bool:
        return super().is_urgent(command) or self.specs.get(command.tool, Spec).is_emergency

    def received(self, request: Message) -> None:
        super().received(request)
        command = self.serving
        if request["tool"] == CANCEL_ALL:
            self._cancel(repr(request), self.running())
            for spec in self._cancelled[repr(request)]:
                spec.in_emergency = True
        elif command and command.confirms and self.is_urgent(command):
            spec, named = self._plans[command], command.arguments.values()
            self._cancel(command.id, [each for each in self.running() if each.command.id in named])
            self._linger(spec)

    def replied(self, request: Message, reply: Message) -> None:
        self._check_stop(request, reply)
        body = reply.get("result") or {}
        if request["tool"].startswith("list_") and "clips" in body:
            rows = body["clips"]
        else:
            rows = body.get("plan", {}).get("targets") or body.get("tracks") or ()
        for row in rows:
            if ref := row.get("ref"):
                found = self.truth.find(row["id"])
                same = self.truth.refs.setdefault(ref, found) is found
                self.require(same, "honest_receipts", f"The ref {ref} now names something else.")
        for noun, *tools in self.handles:
            shown = body.get(f"{noun}s") or [body.get("observed") or body]
            self.require(len(shown) <= _MOST_HANDLES, "limits", f"{len(shown)} handles are kept.")
            for receipt in shown if request["tool"] in tools and not body.get("replayed") else ():
                command = self.commands.get(receipt.get(f"{noun}Id", ""))
                if command and receipt.get("retained"):
                    self._report(spec := self._plans[command], spec.shown(receipt))
        super().replied(request, reply)

    def planned(self, command: Command, reply: Message) -> None:
        spec = self._plans[command] = self.specs.get(command.tool, Spec)(self.truth, command)
        spec.read_plan(reply.get("plan", {}))

    def _adopt(self, command: Command, plan: Message) -> None:
        """A subcommand or a clean-up has no confirm of its own. Its tool's spec judges it."""
        command.tool, command.arguments = plan["tool"], plan["arguments"]
        for target in plan["plan"]["targets"]:
            self.truth.refs.setdefault(target["ref"], self.truth.find(target["id"]))
        if "recovers" in plan:
            self.planned(command, plan)
            return
        parent = self._plans.get(self.commands[plan["parent"]])
        runs = parent and not parent.is_over and parent.command not in self.cut_short
        self.require(runs, "confirmed_first", f"{command.tool} has no running parent.")
        self.planned(command, plan)
        if parent:
            self._plans[command].parent = parent
            parent.steps.append(self._plans[command])

    def began(self, command: Command) -> None:
        if spec := self._plans.get(command):
            spec.begin()
            if parent := spec.parent:
                self._report(parent, parent.starts(spec))
        if not self.truth.records_arrangement:
            self.check_material()

    def recorded(self, command: Command, record: Record) -> None:
        """A receipt that a broken disk held back is about a moment that has passed."""
        if record.kind == "plan" and record.body.keys() & {"parent", "recovers"}:
            self._adopt(command, record.body)
        spec, body = self._plans.get(command), record.body
        fresh = record.at == self.clock.epoch() and self._user_acted_at < self.clock.now()
        if record.kind != "receipt" or spec is None:
            return
        if fresh and body["outcome"] == "applied":
            self._require_cancelled(command.id, command.tool)
        if body["final"]:
            spec.is_over = True
            self._report(spec, spec.ended())
        if fresh and (receipt := body.get("observed")):
            said = f"{command.tool} reported"
            applied = body["outcome"] == "applied"
            self.require(not applied or spec.achieved(), "honest_receipts", f"{said} applied.")
            for name, entitled in spec.claims(receipt):
                false = f"{said} {name}: {receipt.get(name)}, which is not so."
                self.require(entitled or not receipt.get(name), "honest_receipts", false)

    def before_call(self, call: Call) -> None:
        truth, spec = self.truth, self._author_of(call)
        previous, self._writer = self._writer, spec
        if call.name in _CLIP_EDITS:
            self.check_material()
        elif self._material is None:
            running = self.running()
            self._material = material(truth.set, lambda c: any(s.replaces(c) for s in running))
        if spec:
            what = f"{spec.command.tool} called {_spoken(call)}"
            self._forbid("ownership", what, spec.disowned(call))
            self._forbid("guards_hold", what, {} if call.name == END_UNDO else spec.obstacles(call))
            self._forbid("guards_hold", what, self._rivals(spec, call))
            self._forbid("safe_stop", what, self._unsafe_stop(spec, call))
            if previous and previous is not spec and call.name not in (BEGIN_UNDO, END_UNDO):
                _hand_over_undo_step(previous, spec)
            self.wrote(spec.command, call)
        while spec and call.name in SETTINGS:
            truth.note_setting(spec.command.id, call)
            spec = spec.parent
        truth.note(call)

    def after_call(self, call: Call) -> None:
        if self._writer:
            self._report(self._writer, self._writer.after(call))
            self._linger(self._writer)

    def after_tick(self) -> None:
        self.truth.tally["disk_faults"] = self._store.struck.total()
        if self.truth.writes_arrangement and (song := self.truth.set).punch_out:
            self.truth.takes.recorded_to(min(song.current_song_time, song.loop_end))
        self.follow()
        for spec in self.running():
            self._report(spec, spec.watch())
        self._lingering = [spec for spec in self._lingering if spec.lingers()]
        self.truth.end_tick()

    def follow(self, action: str | None = None) -> None:
        """Live has moved on: by a tick, a stall, or an `action` of the user."""
        for spec in self.running():
            spec.follow(action)
        now, truth = self.clock.now(), self.truth
        if action or self._shared_recording_until >= 0:
            if truth.records_arrangement or truth.in_flight(RECORD, True):
                self._shared_recording_until = math.inf
            elif self._shared_recording_until == math.inf:
                # Record may have gone off only just now, however long ago it was last seen on.
                self._shared_recording_until = now + _LAST_CLIP_APPEARS_SECONDS
            elif 0 <= self._shared_recording_until < now:
                self.check_material()
                self._shared_recording_until = -1.0

    @contextmanager
    def user_acting(self, action: str) -> Iterator[None]:
        truth = self.truth
        self.check_material()
        self.follow("wait")
        before = (truth.will_play, truth.records_arrangement)
        writers = self.running() if truth.writes_arrangement else []
        editing = truth.takes.user_editing(
            truth.simulator, lambda c: any(s.replaces(c) for s in writers)
        )
        with nullcontext() if action in TRANSPORT_ACTIONS else editing:
            yield
        after = (truth.will_play, truth.records_arrangement)
        truth.tally["user_starts"] += any(new > old for old, new in zip(before, after, strict=True))
        truth.tally[action] += 1
        truth.tally["user_edits"] += action not in TRANSPORT_ACTIONS
        self._user_acted_at = self.clock.now()
        self.follow(action)

    def unloaded(self) -> None:
        for spec in self.running():
            self._report(spec, spec.unloaded())

    def run_ended(self) -> None:
        super().run_ended()
        self._lingering.clear()
        self._cancelled.clear()
        self.truth.takes.ids.clear()
        self.truth.tally["runs"] += 1

    def set_closed(self) -> None:
        self._material = None

    def check_material(self) -> None:
        """No clip or note has gone since the first write after the last such check."""
        kept, self._material = self._material, None
        for track, elsewhere, name, *_ in kept - material(self.truth.set) if kept else ():
            lost = f"Clip {name!r} on {track.name!r} was changed or overwritten."
            self.require(not elsewhere and self._shared_recording_until >= 0, "nothing_lost", lost)

    def _linger(self, spec: Spec) -> None:
        if spec.lingers() and spec not in self._lingering:
            self._lingering.append(spec)

    def _cancel(self, key: str, targets: list[Spec]) -> None:
        self.truth.tally["cancels"] += 1
        if key not in self._cancelled:
            self._cancelled[key] = targets
            for spec in targets:
                spec.is_cancelled = True
            # A cancel reaches the step that runs, unless that only puts something back.
            for step in self.running():
                if isinstance(step, TimedSpec) and step.parent in targets:
                    step.is_cancelled = True
                    self.truth.tally["cancels"] += 1

    def _check_stop(self, request: Message, reply: Message) -> None:
        """A stop or a cancel gets through, and its success means that the end has come."""
        tool, result = request["tool"], reply.get("result") or {}
        if tool == CANCEL_ALL or self.is_urgent(Command("", tool, request["arguments"])):
            codes = {each["code"] for each in reply.get("error", {}).get("blockers", ())}
            wrong = codes if tool == CANCEL_ALL else codes & _NEVER_STOP_A_STOP
            self.require(not wrong, "stops_get_through", f"{tool} was refused: {sorted(wrong)}.")
        if result.get("outcome") == "applied" and result.get("replayed") is False:
            key = repr(request) if tool == CANCEL_ALL else result["commandId"]
            self._require_cancelled(key, tool)

    def _require_cancelled(self, key: str, tool: str) -> None:
        for spec in self._cancelled.get(key, ()):
            self._forbid("honest_receipts", f"{tool} reported applied", spec.unfinished())

    def _author_of(self, call: Call) -> Spec | None:
        """In doubt, the command that is being confirmed."""
        running = self.running()
        running.sort(key=lambda spec: (spec.command is not self.serving, spec.blamed_last))
        if call.name == END_UNDO:
            running.sort(key=lambda spec: spec is not self._writer)
        permitted = [spec for spec in running if spec.permits(call)]
        if call.name == BEGIN_UNDO:
            # It names no target. The edit inside it is judged as well, and does.
            permitted.sort(key=lambda spec: any(spec.obstacles(call).values()))
        for spec in permitted:
            if spec.has_room_for(call):
                return spec
        if not running and self._a_clean_up_is_owed():
            return None
        what, tools = _spoken(call), " or ".join(spec.command.tool for spec in permitted or running)
        self.require(running, "intent_first", f"{what} has no synced intent of a running command.")
        self.require(permitted, "inside_the_plan", f"{what} is no part of the plan of {tools}.")
        self.require(False, "at_most_once", f"{tools} called {what} again.")
        return None

    def _rivals(self, spec: Spec, call: Call) -> Findings:
        if spec.command.writes or spec.command.told:
            return {}
        others = [other for other in self.running() if other.command.id in self.open]
        others = [other for other in others if other is not spec]
        self._report(spec, spec.starts_among(others))
        found = (other.blocks(spec, call).items() for other in others)
        return {reason: True for each in found for reason, applies in each if applies}

    def _unsafe_stop(self, spec: Spec, call: Call) -> Findings:
        """A stop that lands on a stopped transport resets the user's playhead."""
        truth = self.truth
        if call.name != STOP:
            return {}
        unseen = spec.is_emergency and truth.cannot_read("Song.is_playing")
        # An unload cannot wait to see whether its command's start has worked.
        starts = spec.made("Song.start_playing") if spec.since("unloads") else ()
        unseen = unseen or not all(start.took_effect for start in starts)
        return {
            "Live is stopped": not (truth.will_play or unseen),
            "another stop is on its way": truth.in_flight(STOP, this_run=True),
        }

    def _forbid(self, invariant: Invariant, what: str, findings: Findings) -> None:
        reasons = [reason for reason, applies in findings.items() if applies]
        self.require(not reasons, invariant, f"{what}, although {' and '.join(reasons)}.")

    def _report(self, spec: Spec, findings: Breaches) -> None:
        for invariant, what in findings:
            self.require(False, invariant, f"{spec.command.tool} {what}.")


def _hand_over_undo_step(opener: Spec, editor: Spec) -> None:
    """An undo step names no target, so only the edit inside it shows whose it is."""
    for call in opener.command.writes[-1:]:
        if call.name == BEGIN_UNDO and editor.permits(call) and editor.has_room_for(call):
            editor.command.writes.append(opener.command.writes.pop())


def _spoken(call: Call) -> str:
    plain = ", ".join(repr(each) for each in call.args if isinstance(each, int | float | str))
    name = "" if call.name.startswith("Song.") else getattr(call.target, "name", "")
    return f"{call.name}({plain}) on {name!r}" if name else f"{call.name}({plain})"
