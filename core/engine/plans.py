"""Plans that wait for their confirm: how many there may be, and how each is spent or lapses."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from attrs import frozen

from ..kernel import refusals as codes
from ..kernel.codec import Reply
from ..kernel.hints import NO_HINTS, Hints
from ..kernel.ports import Clock
from ..kernel.refusals import Refusal
from ..kernel.tools import AnyWorkflow
from .planner import PLAN_SECONDS, Checked, Planner
from .runner import TOO_LATE_TO_START, Runner

MAX_OPEN_PLANS = 256

_TOO_LATE = f"It was not confirmed in {PLAN_SECONDS:g} s."


@frozen
class _OpenPlan:
    checked: Checked
    expires: float
    expires_by_wall_clock: float

    @property
    def is_stop(self) -> bool:
        return self.checked.workflow.is_stop(self.checked.arguments)

    def has_expired(self, clock: Clock) -> bool:
        """A sleep can pause the steady clock, and the wall clock can be set back."""
        return clock.now() > self.expires or clock.epoch() > self.expires_by_wall_clock


class OpenPlans:
    def __init__(self, planner: Planner, runner: Runner, clock: Clock):
        self._planner, self._runner, self._clock = planner, runner, clock
        self._plans: dict[str, _OpenPlan] = {}

    def __contains__(self, token: str) -> bool:
        return token in self._plans

    def make(
        self,
        tool: AnyWorkflow,
        arguments: Any,
        version: int | None,
        sent: Mapping[str, Any],
        hints: Hints = NO_HINTS,
    ) -> Reply:
        self._make_room(for_a_stop=tool.is_stop(arguments))
        checked = self._planner.check(tool, arguments, hints=hints)
        reply = self._planner.record(checked, sent, version)
        token, expires_at = (reply["confirmation"][key] for key in ("token", "expiresAt"))
        self._plans[token] = _OpenPlan(checked, self._clock.now() + PLAN_SECONDS, expires_at / 1000)
        return reply

    def spend(self, token: str, deadline: float) -> None:
        """Start the command, or record why not. Either way the plan is no longer open."""
        plan = self._plans[token]
        workflow, arguments = plan.checked.workflow, plan.checked.arguments
        if workflow.needs_plan and plan.has_expired(self._clock):
            self._expire(token, _TOO_LATE)
            return
        del self._plans[token]
        with suppress(Exception), self._planner.closing_on_failure(token, acts_first=plan.is_stop):
            if not plan.is_stop and self._clock.now() > deadline:
                raise Refusal(TOO_LATE_TO_START)
            checked = self._planner.check(workflow, arguments, planned=plan.checked)
            self._runner.start(checked.command(token), deadline=deadline)

    def expire_overdue(self) -> None:
        while self._plans and next(iter(self._plans.values())).has_expired(self._clock):
            self._expire(next(iter(self._plans)), _TOO_LATE)

    def expire_all(self) -> None:
        for token in list(self._plans):
            self._expire(token, "Its run ended before it was confirmed.")

    def _make_room(self, *, for_a_stop: bool) -> None:
        """Stops have room of their own, where the oldest makes way."""
        alike = [token for token, plan in self._plans.items() if plan.is_stop == for_a_stop]
        if len(alike) < MAX_OPEN_PLANS:
            return
        if not for_a_stop:
            raise Refusal(codes.TOO_MANY_PLANS(f"{MAX_OPEN_PLANS} plans are already open."))
        self._expire(alike[0], "Newer stops and cancels took its place.")

    def _expire(self, token: str, why: str) -> None:
        del self._plans[token]
        blocker = codes.PLAN_EXPIRED(f"The plan never ran, and never can. {why}")
        self._planner.close(token, "not_executed", blocker)
