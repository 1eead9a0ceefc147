"""Open plans: making one, checking it again when it is confirmed, and recording how it lapsed."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from attrs import frozen

from . import refusals as codes
from .codec import Reply, digest, stable_digest, to_wire
from .differences import differences
from .ports import Clock, Ids, new_command_id
from .proposals import Claims, Proposal
from .refusals import Blocker, Refusal, describe
from .runner import Runner
from .stories import Story, sent_digest
from .tools import NoArguments, Workflow

PLAN_SECONDS = 60.0
MAX_OPEN_PLANS = 256

_TOO_LATE = f"It was not confirmed in {PLAN_SECONDS:g} s."

AnyWorkflow = Workflow[Any, Any, Any]


@frozen
class _OpenPlan:
    workflow: AnyWorkflow
    arguments: Any
    bound: Any
    expires: float
    expires_by_wall_clock: float

    def has_expired(self, clock: Clock) -> bool:
        """A sleep can pause the steady clock, and the wall clock can be set back."""
        return clock.now() > self.expires or clock.epoch() > self.expires_by_wall_clock

    @property
    def is_cancel(self) -> bool:
        return self.workflow.is_cancel(self.arguments)


class Plans:
    def __init__(self, runner: Runner, clock: Clock, ids: Ids):
        self._runner, self._ledger, self._context = runner, runner.context.ledger, runner.context
        self._clock, self._ids = clock, ids
        self._plans: dict[str, _OpenPlan] = {}
        # Chance, not the clock, keeps runs' versions apart; the sum stays exact in JSON.
        self._first_version = ids.getrandbits(52)

    def __contains__(self, token: str) -> bool:
        return token in self._plans

    @property
    def state_version(self) -> int:
        return self._first_version + self._runner.writes + self._context.world.version()

    def make(
        self, tool: AnyWorkflow, arguments: Any, version: int | None, sent: Mapping[str, Any]
    ) -> Reply:
        if tool.is_cancel(arguments):
            self._make_room_for_a_cancel()
            version = None
        else:
            self._admit_plan(tool, version)
        bound = reading(tool.bind, self._context, arguments)
        self._check(tool, arguments, bound)
        proposal = tool.propose(arguments, bound)
        plan, plain, bound_digest = _short_plan(tool, proposal), to_wire(arguments), digest(bound)
        arguments_digest = stable_digest([tool.name, version, plain])
        plan_hash = digest((arguments_digest, bound_digest))
        token = new_command_id(self._ledger.journal, self._ids)
        expires_at = int((self._clock.epoch() + PLAN_SECONDS) * 1000)
        self._ledger.record(
            "plan",
            token,
            {
                "tool": tool.name,
                "world": self._identity(tool, arguments),
                "arguments": plain,
                "argumentsDigest": arguments_digest,
                "sentDigest": sent_digest(tool.name, sent),
                "boundDigest": bound_digest,
                "planHash": plan_hash,
                "plan": plan,
                "warnings": proposal.warnings,
                "expiresAt": expires_at,
            },
        )
        expires = self._clock.now() + PLAN_SECONDS
        self._plans[token] = _OpenPlan(tool, arguments, bound, expires, expires_at / 1000)
        return {
            "dryRun": True,
            "plan": plan,
            "confirmation": {"token": token, "planHash": plan_hash, "expiresAt": expires_at},
            "warnings": proposal.warnings,
            "stateVersion": self.state_version,
        }

    def spend(self, token: str, deadline: float) -> None:
        """Start the command, or record why not. Either way the plan is no longer open."""
        if self._plans[token].workflow.needs_plan and self._plans[token].has_expired(self._clock):
            self._expire(token, _TOO_LATE)
            return
        plan, story = self._plans.pop(token), self._ledger.story(token)
        tool, arguments = plan.workflow, plan.arguments
        try:
            if not plan.is_cancel and (late := list(self._runner.lateness(deadline))):
                raise Refusal(*late)
            bound = reading(tool.bind, self._context, arguments)
            changed = [
                codes.STATE_CHANGED(f"Since the plan, {difference}.")
                for difference in islice(differences(plan.bound, bound), 3)
            ]
            claims = self._check(tool, arguments, bound, *changed)
            proposal = tool.propose(arguments, bound)
            self._runner.start(
                token, tool, proposal, claims, is_cancel=plan.is_cancel, deadline=deadline
            )
        except Refusal as refusal:
            self._close(story, "refused", *refusal.blockers)
        except Exception as error:
            may_have_acted = plan.is_cancel or story.outcome != "planned"
            outcome = "unknown" if may_have_acted else "refused"
            self._close(story, outcome, codes.INTERNAL_ERROR(describe(error)))

    def expire_overdue(self) -> None:
        while self._plans and next(iter(self._plans.values())).has_expired(self._clock):
            self._expire(next(iter(self._plans)), _TOO_LATE)

    def expire_all(self) -> None:
        for token in list(self._plans):
            self._expire(token, "Its run ended before it was confirmed.")

    def _identity(self, tool: AnyWorkflow, arguments: Any) -> str:
        if tool.perform:
            return ""
        if not tool.is_cancel(arguments):
            return reading(self._context.world.identity)
        with suppress(Exception):
            return self._context.world.identity()
        return ""

    def _admit_plan(self, tool: AnyWorkflow, version: int | None) -> None:
        if version is None:
            raise Refusal(codes.INVALID_ARGUMENTS("expectedStateVersion is required."))
        # With no ID there is none to go stale.
        if version != self.state_version and tool.arguments is not NoArguments:
            found = f"The state version is {self.state_version}, not {version}."
            raise Refusal(codes.STALE_VERSION(found))
        if sum(not plan.is_cancel for plan in self._plans.values()) >= MAX_OPEN_PLANS:
            raise Refusal(codes.TOO_MANY_PLANS(f"{MAX_OPEN_PLANS} plans are already open."))

    def _make_room_for_a_cancel(self) -> None:
        cancels = [token for token, plan in self._plans.items() if plan.is_cancel]
        if len(cancels) >= MAX_OPEN_PLANS:
            self._expire(cancels[0], "Newer cancels took its place.")

    def _check(self, tool: AnyWorkflow, arguments: Any, bound: Any, *found: Blocker) -> Claims:
        claims = tool.claims(bound)
        blockers = [*found, *self._runner.conflicts(tool, claims), *tool.guard(arguments, bound)]
        if self._ledger.journal.fault and not tool.is_cancel(arguments):
            blockers += self._runner.sync_journal()
        if blockers:
            raise Refusal(*blockers)
        return claims

    def _expire(self, token: str, why: str) -> None:
        del self._plans[token]
        blocker = codes.PLAN_EXPIRED(f"The plan never ran, and never can. {why}")
        self._close(self._ledger.story(token), "not_executed", blocker)

    def _close(self, story: Story, outcome: codes.Outcome, *blockers: Blocker) -> None:
        receipt = {"tool": story.tool, "outcome": outcome, "final": True, "blockers": blockers}
        self._ledger.record("receipt", story.id, to_wire(receipt))


def reading(read: Callable[..., Any], *arguments: object) -> Any:
    """State that cannot be read refuses."""
    try:
        return read(*arguments)
    except Refusal:
        raise
    except Exception as error:
        raise Refusal(codes.UNREADABLE(f"Reading the state raised {describe(error)}")) from error


def _short_plan(tool: AnyWorkflow, proposal: Proposal[Any]) -> Reply:
    return to_wire(
        {
            "method": tool.name,
            "summary": proposal.summary,
            "targets": proposal.targets,
            "changes": proposal.changes,
            "leavesAlone": proposal.leaves_alone,
            **proposal.details,
        }
    )
