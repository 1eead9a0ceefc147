"""The protocol: read, plan, confirm, and answer a repeated confirm from the record."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import Any

from attrs import frozen

from . import refusals as codes
from .codec import digest, parse_arguments, prepare, stable_digest, to_wire
from .differences import differences
from .inputs import Confirmed, Observed, Performed
from .ledger import Ledger
from .ports import Archive, Clock, Ids, Journal, World, new_command_id
from .proposals import Change, Claims, Proposal, Target
from .refusals import Blocker, Refusal, describe
from .runner import Runner
from .stories import Story, sent_digest
from .tools import Catalogue, NoArguments, Reader, Workflow, argument

PLAN_SECONDS = 60.0
MAX_OPEN_PLANS = 256
MAX_WAIT_SECONDS = 30.0

Reply = dict[str, Any]
Later = Callable[[], Reply | None]
AnyWorkflow = Workflow[Any, Any, Any]


@frozen(kw_only=True)
class Envelope:
    """The arguments that every guarded tool takes beside its own."""

    expected_state_version: int | None = argument(
        "The stateVersion of your latest read. A confirm repeats the plan's.", default=None
    )
    dry_run: bool = argument(
        "Omit it to plan. false confirms, with the plan's arguments unchanged.", default=True
    )
    confirmation_token: str | None = argument("confirmation.token from the plan.", default=None)
    plan_hash: str | None = argument("confirmation.planHash from the plan.", default=None)


_ENVELOPE = tuple(to_wire(Envelope()))


@frozen
class _OpenPlan:
    workflow: AnyWorkflow
    arguments: Any
    bound: Any
    expires: float

    @property
    def is_cancel(self) -> bool:
        return self.workflow.is_cancel(self.arguments)


class Engine:
    """Serves a catalogue of tools over one world. It does no I/O of its own and never blocks."""

    def __init__(
        self,
        catalogue: Catalogue,
        world: World,
        *,
        journal: Journal,
        archive: Archive,
        clock: Clock,
        ids: Ids,
        earlier_runs: Sequence[str] = (),
        log: Callable[[str], None] = lambda _: None,
    ):
        self.catalogue = catalogue
        self.ledger = Ledger(journal, archive, earlier_runs)
        self.runner = Runner(world, self.ledger, clock, log)
        self._context = self.runner.context
        self._clock = clock
        self._ids = ids
        self._plans: dict[str, _OpenPlan] = {}
        # Chance, not the clock, keeps runs' versions apart; the sum stays exact in JSON.
        self._first_version = ids.getrandbits(52)
        prepare(Envelope, Target, Change, Blocker, Confirmed, Observed, Performed)
        for tool in catalogue:
            more = (tool.machine.data, tool.seen) if isinstance(tool, Workflow) else ()
            prepare(tool.arguments, tool.result, *more)

    @property
    def state_version(self) -> int:
        return self._first_version + self.runner.writes + self._context.world.version()

    def call(self, name: str, arguments: Mapping[str, Any], deadline: float) -> Reply | Later:
        """Answer one request, or raise `Refusal`. Poll a `Later` after each tick."""
        tool = self.catalogue[name]
        if isinstance(tool, Reader):
            return self._read(tool, parse_arguments(arguments, tool.arguments))
        if not isinstance(tool, Workflow):
            raise Refusal(codes.UNKNOWN_TOOL(f"{name} runs in Punchin's own client, not here."))
        if not tool.needs_plan:
            plan = self._plan(tool, parse_arguments(arguments, tool.arguments), None, arguments)
            return self._execute(plan["confirmation"]["token"], deadline)
        envelope = parse_arguments({k: arguments[k] for k in _ENVELOPE if k in arguments}, Envelope)
        own = {key: value for key, value in arguments.items() if key not in _ENVELOPE}
        if envelope.dry_run:
            version = envelope.expected_state_version
            return self._plan(tool, parse_arguments(own, tool.arguments), version, arguments)
        return self._confirm(tool, own, envelope, deadline)

    def tick(self) -> None:
        if self.runner.running:
            self.runner.tick()
        while self._plans and self._clock.now() > next(iter(self._plans.values())).expires:
            self._expire(next(iter(self._plans)), f"It was not confirmed in {PLAN_SECONDS:g} s.")

    def unload(self) -> None:
        """End what can be ended, and record that the open plans never ran."""
        self.runner.unload()
        for token in list(self._plans):
            self._expire(token, "Its run ended before it was confirmed.")

    def _read(self, tool: Reader, arguments: Any) -> Reply | Later:
        def answer() -> Reply:
            result = to_wire(_reading(tool.read, self._context, arguments))
            return {**result, "stateVersion": self.state_version}

        ready = tool.ready
        if ready is None or not arguments.wait_seconds:
            return answer()
        if not 0 <= arguments.wait_seconds <= MAX_WAIT_SECONDS:
            limits = f"waitSeconds must be from 0 to {MAX_WAIT_SECONDS:g}."
            raise Refusal(codes.INVALID_ARGUMENTS(limits))
        until = self._clock.now() + arguments.wait_seconds

        def later() -> Reply | None:
            done = self._clock.now() >= until or ready(self._context, arguments)
            return answer() if done else None

        return later() or later

    def _plan(
        self, tool: AnyWorkflow, arguments: Any, version: int | None, sent: Mapping[str, Any]
    ) -> Reply:
        if tool.is_cancel(arguments):
            self._make_room_for_a_cancel()
        else:
            self._admit_plan(tool, version)
        bound = _reading(tool.bind, self._context, arguments)
        self._check(tool, arguments, bound)
        proposal = tool.propose(arguments, bound)
        plan, plain, bound_digest = _short_plan(tool, proposal), to_wire(arguments), digest(bound)
        arguments_digest = stable_digest([tool.name, version, plain])
        plan_hash = digest((arguments_digest, bound_digest))
        token = new_command_id(self.ledger.journal, self._ids)
        expires_at = int((self._clock.epoch() + PLAN_SECONDS) * 1000)
        self.ledger.record(
            "plan",
            token,
            {
                "tool": tool.name,
                "world": "" if tool.perform else _reading(self._context.world.identity),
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
        self._plans[token] = _OpenPlan(tool, arguments, bound, self._clock.now() + PLAN_SECONDS)
        return {
            "dryRun": True,
            "plan": plan,
            "confirmation": {"token": token, "planHash": plan_hash, "expiresAt": expires_at},
            "warnings": proposal.warnings,
            "stateVersion": self.state_version,
        }

    def _admit_plan(self, tool: AnyWorkflow, version: int | None) -> None:
        if version is None:
            raise Refusal(codes.INVALID_ARGUMENTS("expectedStateVersion is required."))
        # With no ID there is none to go stale, and a stop must work even while IDs churn.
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
        blockers = [*found, *self.runner.conflicts(tool, claims), *tool.guard(arguments, bound)]
        if self.ledger.journal.fault and not tool.is_cancel(arguments):
            blockers += self.runner.sync_journal()
        if blockers:
            raise Refusal(*blockers)
        return claims

    def _confirm(
        self, tool: AnyWorkflow, raw: Reply, envelope: Envelope, deadline: float
    ) -> Reply | Later:
        token = envelope.confirmation_token
        if token is None:
            needed = "dryRun: false needs the confirmationToken and planHash of a plan."
            raise Refusal(codes.INVALID_ARGUMENTS(needed))
        story = self.ledger.story(token)
        if not story.plan_hash:
            raise story.refusal(replayed=False)
        if faults := _mismatches(tool, raw, envelope, story):
            self.ledger.record("repeat", token, {"matched": False})
            raise Refusal(*faults, outcome=story.outcome, command_id=token)
        if token not in self._plans:
            self.ledger.record("repeat", token, {"matched": True})
            return self._result(tool, story, replayed=True)
        return self._execute(token, deadline)

    def _execute(self, token: str, deadline: float) -> Reply | Later:
        plan, story, now = self._plans[token], self.ledger.story(token), self._clock.now()
        tool, arguments = plan.workflow, plan.arguments
        if now > plan.expires:
            self._expire(token, f"It was not confirmed in {PLAN_SECONDS:g} s.")
            raise story.refusal(replayed=False)
        del self._plans[token]
        try:
            if not plan.is_cancel and (late := list(self.runner.lateness(deadline))):
                raise Refusal(*late)
            bound = _reading(tool.bind, self._context, arguments)
            changed = [
                codes.STATE_CHANGED(f"Since the plan, {difference}.")
                for difference in islice(differences(plan.bound, bound), 3)
            ]
            claims = self._check(tool, arguments, bound, *changed)
            proposal = tool.propose(arguments, bound)
            self.runner.start(
                token, tool, proposal, claims, is_cancel=plan.is_cancel, deadline=deadline
            )
        except Refusal as refusal:
            self._close(story, "refused", *refusal.blockers)
        except Exception as error:
            may_have_acted = plan.is_cancel or story.outcome != "planned"
            outcome = "unknown" if may_have_acted else "refused"
            self._close(story, outcome, codes.INTERNAL_ERROR(describe(error)))
        return self._result(tool, story, replayed=False)

    def _result(self, tool: AnyWorkflow, story: Story, *, replayed: bool) -> Reply | Later:
        def later() -> Reply | None:
            if story.outcome == "pending" and tool.reply_waits:
                return None
            return {**story.result(replayed=replayed), "stateVersion": self.state_version}

        return later() or later

    def _expire(self, token: str, why: str) -> None:
        del self._plans[token]
        blocker = codes.PLAN_EXPIRED(f"The plan never ran, and never can. {why}")
        self._close(self.ledger.story(token), "not_executed", blocker)

    def _close(self, story: Story, outcome: codes.Outcome, *blockers: Blocker) -> None:
        receipt = {"tool": story.tool, "outcome": outcome, "final": True, "blockers": blockers}
        self.ledger.record("receipt", story.id, to_wire(receipt))


def _reading(read: Callable[..., Any], *arguments: object) -> Any:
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


def _mismatches(tool: AnyWorkflow, raw: Reply, envelope: Envelope, story: Story) -> list[Blocker]:
    try:
        plain, faults = to_wire(parse_arguments(raw, tool.arguments)), []
    except Refusal as refusal:
        plain, faults = None, list(refusal.blockers)
    if envelope.plan_hash != story.plan_hash:
        wrong = "planHash"
    elif (
        stable_digest([tool.name, envelope.expected_state_version, plain]) != story.arguments_digest
    ):
        wrong = "tool, an argument or expectedStateVersion"
    else:
        return []
    found = f"The {wrong} is not the plan's. This call did nothing; the command is {story.outcome}."
    return [codes.PLAN_MISMATCH(found, commandId=story.id), *faults]
