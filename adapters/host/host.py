"""One run of an engine: its journal, its endpoint, and a tick that keeps to a time budget."""

import os
from collections.abc import Callable
from typing import Any

from attrs import frozen

from ...core import Blocker, Catalogue, Engine, Refusal, World
from ...core.codec import refusal_to_wire, to_wire
from ...core.engine import Later, Reply
from ...core.ports import new_run
from ...core.refusals import INTERNAL_ERROR, TOO_MANY_WAITS, describe
from ...core.version import PROTOCOL, VERSION
from ...journal import JournalReader, JournalWriter
from .messages import DEADLINE_SECONDS, Request, decode_request, encode
from .rig import Rig, RunInfo

MAX_WAITING = 256

_BUDGET_SECONDS = 0.004
# A client's next request usually follows its last reply at once; waiting saves it a whole tick.
_FOLLOW_UP_SECONDS = 0.001
_MOST_TURNS = 64


@frozen
class _Waiting:
    route: object
    request: Request
    poll: Later


class Host:
    def __init__(
        self,
        catalogue: Catalogue,
        world: World,
        rig: Rig,
        *,
        title: str = "",
        simulated: bool = False,
        log: Callable[[str], None] = lambda _: None,
    ):
        self._clock, self._log = rig.clock, log
        self.info = RunInfo(
            run=new_run(rig.clock, rig.ids), instance=rig.instance, title=title, simulated=simulated
        )
        self.journal = JournalWriter(rig.store, self.info.run, rig.clock)
        self.engine = Engine(
            catalogue,
            world,
            journal=self.journal,
            archive=JournalReader(rig.store),
            clock=rig.clock,
            ids=rig.ids,
            earlier_runs=tuple(rig.runs),
            log=log,
        )
        self._endpoint = rig.listen(self.info)
        self._waiting: list[_Waiting] = []
        self._ticks = 0
        self._last_drained = rig.clock.now()
        rig.runs.append(self.info.run)
        self.journal.append("start", "", {**to_wire(self.info), "pid": os.getpid()})

    def tick(self) -> None:
        """Serve what is due first, then requests until the budget is spent."""
        self._ticks += 1
        until = self._clock.now() + _BUDGET_SECONDS
        try:
            self.engine.tick()
        finally:
            self._serve(until, replied=self._answer_waiting())
        self.journal.retry()

    def close(self) -> None:
        try:
            self.engine.unload()
            self._answer_waiting()
            self.journal.append("end", "", {})
        finally:
            self.journal.close()
            self._endpoint.close()

    def _serve(self, until: float, *, replied: bool) -> None:
        wait = _FOLLOW_UP_SECONDS if replied and self._clock.now() < until else 0.0
        for _ in range(_MOST_TURNS):
            asked_at = self._clock.now()
            if received := self._endpoint.receive(wait):
                self._answer(*received)
            elif not self._endpoint.busy:
                self._last_drained = asked_at
                return
            if self._clock.now() >= until:
                return
            wait = _FOLLOW_UP_SECONDS

    def _answer(self, route: object, data: bytes) -> None:
        try:
            request = decode_request(data)
        except Refusal as refusal:
            self._reply(route, None, self._error(refusal))
            return
        answer = self._attempt(request, lambda: self._call(request))
        if isinstance(answer, dict):
            self._reply(route, request, answer)
        elif len(self._waiting) < MAX_WAITING:
            self._waiting.append(_Waiting(route, request, answer))
        else:
            blocker = TOO_MANY_WAITS(f"{MAX_WAITING} replies are already awaited.")
            self._reply(route, request, self._error(self._about_command(request, blocker)))

    def _call(self, request: Request) -> Reply | Later:
        if request.tool == "ping":
            return self._status()
        deadline = request.deadline if request.run in (None, self.info.run) else None
        if deadline is None:
            # It cannot have come before the queue was last empty, so a stall still counts.
            deadline = self._last_drained + DEADLINE_SECONDS
        return self.engine.call(request.tool, request.arguments, deadline)

    def _answer_waiting(self) -> bool:
        if not self._waiting:
            return False
        before, self._waiting = self._waiting, []
        for each in before:
            if self._endpoint.is_open(each.route):
                if answer := self._attempt(each.request, each.poll):
                    self._reply(each.route, each.request, answer)
                else:
                    self._waiting.append(each)
        return len(self._waiting) < len(before)

    def _attempt(self, request: Request, work: Callable[[], Any]) -> Any:
        """The reply's `result` or `error` part; or the work's own None or `Later`."""
        try:
            answer = work()
        except Refusal as refusal:
            return self._error(refusal)
        except Exception as error:
            self._log(f"{request.tool} failed: {describe(error)}")
            return self._error(self._about_command(request, INTERNAL_ERROR(describe(error))))
        return {"result": answer} if isinstance(answer, dict) else answer

    def _reply(self, route: object, request: Request | None, part: Reply) -> None:
        head = {"protocol": PROTOCOL, "id": request and request.id, "run": self.info.run}
        try:
            reply = encode({**head, "now": self._clock.now(), **part})
        except ValueError as error:
            blocker = INTERNAL_ERROR(f"In the reply, {error}.")
            failure = self._error(self._about_command(request, blocker))
            reply = encode({**head, "now": self._clock.now(), **failure})
        self._endpoint.send(route, reply)

    def _about_command(self, request: Request | None, blocker: Blocker) -> Refusal:
        """A fault in answering a confirm says nothing of the command, so ask the record."""
        token = request and request.arguments.get("confirmationToken")
        if not isinstance(token, str):
            return Refusal(blocker)
        outcome = self.engine.ledger.story(token).outcome
        return Refusal(blocker, outcome=outcome, command_id=token)

    def _error(self, refusal: Refusal) -> Reply:
        return {"error": {**refusal_to_wire(refusal), "stateVersion": self.engine.state_version}}

    def _status(self) -> Reply:
        return {
            **to_wire(self.info),
            "release": VERSION,
            "ticks": self._ticks,
            "journalFault": self.journal.fault,
            "stateVersion": self.engine.state_version,
        }
