"""Live's invariants, judged at each native call, each receipt and each tick."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ...core.ports import Clock, Record
from ...core.workflows.catalogue import CATALOGUE
from ...simulator import Call, Simulator
from ..faults import FaultyStore
from . import orders
from .auditor import Auditor, Case, Message
from .edit_orders import Copy, Reversal
from .errors import Invariant
from .orders import Findings, Order
from .timed_orders import Hold, Take
from .truth import BUTTON, RECORD, STOP, Truth, material

# A tool that is not here may write nothing.
ORDERS: dict[str, type[Order]] = {
    "record_arrangement_take": Take,
    "hold_session_clip": Hold,
    "reverse_midi_phrase": Reversal,
    "transform_midi_notes": Reversal,
    "return_tracks_to_arrangement": orders.Return,
    "arm_track": orders.Arm,
    "set_track_routing": orders.Route,
    "create_track": orders.CreateTrack,
    "set_clip_timing": orders.SetTiming,
    "launch_clip": orders.Launch,
    "stop_clip": orders.StopClip,
    "duplicate_midi_clip_variations": Copy,
    "duplicate_arrangement_clip": Copy,
    "transport_play": orders.Play,
    "transport_stop": orders.Stop,
    "audition_arrangement_passage": orders.Audition,
    "restore_setup": orders.Restore,
}

_MOST_HANDLES, _MOST_HOLDS = 16, 4
_CLIP_EDITS = ("Clip.name", "Clip.apply_note_modifications")
_LAST_CLIP_APPEARS_SECONDS = 0.1


class Witness(Auditor):
    def __init__(self, simulator: Simulator, clock: Clock, store: FaultyStore):
        super().__init__(CATALOGUE, clock, store)
        self.truth = Truth(simulator)
        self.orders: dict[Case, Order] = {}
        self._writer: Order | None = None
        self._material: set[tuple[Any, ...]] | None = None
        self._user_acted_at = -1.0
        # What a recording overwrites is the user's doing, once they have had a hand in it.
        self._users_recording_until = -1.0

    def running(self, kind: Any = Order) -> list[Any]:
        found = (self.orders.get(case) for case in self.open.values())
        return [order for order in found if isinstance(order, kind)]

    def received(self, request: Message) -> None:
        super().received(request)
        cancels = self.serving and self.serving.arguments.get("cancel")
        self.truth.tally["cancels"] += bool(cancels or request["tool"] == "cancel_all_workflows")

    def replied(self, request: Message, reply: Message) -> None:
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
        handles = len(body.get("takes") or body.get("holds") or ())
        self.require(handles <= _MOST_HANDLES, "limits", f"{handles} handles are retained.")
        super().replied(request, reply)

    def planned(self, case: Case, reply: Message) -> None:
        self.orders[case] = ORDERS.get(case.tool, Order)(self.truth, case)

    def began(self, case: Case) -> None:
        if order := self.orders.get(case):
            order.begin()
        if not self.truth.records_arrangement:
            self.check_material()

    def recorded(self, case: Case, record: Record) -> None:
        """A receipt that a broken disk held back is about a moment that has passed."""
        order, body = self.orders.get(case), record.body
        fresh = record.at == self.clock.epoch() and self._user_acted_at < self.clock.now()
        if record.kind != "receipt" or order is None:
            return
        if body["final"] and isinstance(order, Hold):
            self._require_release(order)
        if fresh and (receipt := body.get("observed")):
            said = f"{case.tool} reported"
            applied = body["outcome"] == "applied"
            self.require(not applied or order.achieved(), "honest_receipts", f"{said} applied.")
            for name, entitled in order.claims(receipt):
                false = f"{said} {name}: {receipt.get(name)}, which is not so."
                self.require(entitled or not receipt.get(name), "honest_receipts", false)

    def before_call(self, call: Call) -> None:
        truth, order = self.truth, self._author_of(call)
        self._writer = order
        if call.name in _CLIP_EDITS:
            self.check_material()
        elif self._material is None:
            self._material = material(truth.set)
        if order:
            what = f"{order.case.tool} called {_spoken(call)}"
            self._forbid("ownership", what, order.disowned(call))
            self._forbid("guards_hold", what, order.obstacles(call))
            self._forbid("guards_hold", what, self._rivals(order, call))
            self._forbid("safe_stop", what, self._unsafe_stop(call))
            self.wrote(order.case, call)
        truth.note(call)

    def after_call(self, call: Call) -> None:
        if self._writer:
            self._report(self._writer, self._writer.after(call))

    def after_tick(self) -> None:
        self.truth.tally["disk_faults"] = self._store.struck.total()
        self.follow_transport()
        for order in self.running() if self.open else ():
            self._report(order, order.watch())

    def follow_transport(self, *, by_user: bool = False) -> None:
        for take in self.running(Take) if self.open else ():
            take.follow_transport(by_user=by_user)
        now, truth = self.clock.now(), self.truth
        if by_user or self._users_recording_until >= 0:
            if truth.records_arrangement or truth.in_flight(RECORD, True):
                self._users_recording_until = now + _LAST_CLIP_APPEARS_SECONDS
            elif 0 <= self._users_recording_until < now:
                self.check_material()
                self._users_recording_until = -1.0

    @contextmanager
    def user_acting(self) -> Iterator[None]:
        truth = self.truth
        self.check_material()
        self.follow_transport(by_user=True)
        before = (truth.started, truth.records_arrangement)
        yield
        after = (truth.started, truth.records_arrangement)
        truth.tally["user_starts"] += any(new > old for old, new in zip(before, after, strict=True))
        truth.tally["user_acts"] += 1
        self._user_acted_at = self.clock.now()
        self.follow_transport(by_user=True)

    def unloaded(self) -> None:
        for hold in self.running(Hold):
            self._require_release(hold)

    def run_ended(self) -> None:
        super().run_ended()
        self.truth.tally["runs"] += 1

    def set_closed(self) -> None:
        self._material = None

    def check_material(self) -> None:
        """No clip or note has gone since the first write after the last such check."""
        kept, self._material = self._material, None
        for track, scene, name, *_ in kept - material(self.truth.set) if kept else ():
            lost = f"Clip {name!r} on {track.name!r} was changed or overwritten."
            self.require(not scene and self._users_recording_until >= 0, "nothing_lost", lost)

    def _author_of(self, call: Call) -> Order | None:
        """In doubt, the command that is being confirmed, and then any that is no take."""
        running = self.running()
        running.sort(key=lambda order: (order.case is not self.serving, isinstance(order, Take)))
        permitted = [order for order in running if order.permits(call)]
        for order in permitted:
            if order.has_room_for(call):
                return order
        what, tools = _spoken(call), " or ".join(order.case.tool for order in permitted or running)
        self.require(running, "intent_first", f"{what} has no synced intent of a running command.")
        self.require(permitted, "inside_the_plan", f"{what} is no part of the plan of {tools}.")
        self.require(False, "at_most_once", f"{tools} called {what} again.")
        return None

    def _rivals(self, order: Order, call: Call) -> Findings:
        if order.case.writes or order.case.told:
            return {}
        holds = [hold for hold in self.running(Hold) if hold.down]
        takes = [take for take in self.running(Take) if take is not order]
        disturbs = isinstance(order, Hold | orders.Return)
        too_many = isinstance(order, Hold) and len(holds) >= _MOST_HOLDS
        self.require(not too_many, "limits", f"More than {_MOST_HOLDS} clips are held.")
        return {
            "a take is unresolved": takes and not isinstance(order, orders.Stop),
            "the track is held": disturbs
            and any(hold.track in (order.track, call.target) for hold in holds),
        }

    def _unsafe_stop(self, call: Call) -> Findings:
        """A stop that lands on a stopped transport resets the user's playhead."""
        truth = self.truth
        if call.name != STOP:
            return {}
        return {
            "Live is stopped": not (truth.started or truth.in_flight("Song.start_playing")),
            "another stop is on its way": truth.in_flight(STOP, this_run=True),
        }

    def _require_release(self, hold: Hold) -> None:
        tried = hold.made(BUTTON, False) or not hold.made(BUTTON, True)
        self.require(tried, "released", f"The hold of {hold.clip.name!r} ended with no release.")

    def _forbid(self, invariant: Invariant, what: str, findings: Findings) -> None:
        reasons = [reason for reason, applies in findings.items() if applies]
        self.require(not reasons, invariant, f"{what}, although {' and '.join(reasons)}.")

    def _report(self, order: Order, findings: Iterable[tuple[Invariant, str]]) -> None:
        for invariant, what in findings:
            self.require(False, invariant, f"{order.case.tool} {what}.")


def _spoken(call: Call) -> str:
    plain = ", ".join(repr(each) for each in call.args if isinstance(each, int | float | str))
    name = "" if call.name.startswith("Song.") else getattr(call.target, "name", "")
    return f"{call.name}({plain}) on {name!r}" if name else f"{call.name}({plain})"
