"""The protocol: read, plan, confirm, and answer a repeated confirm from the record."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from attrs import evolve, frozen

from . import refusals as codes
from .codec import Reply, parse_arguments, prepare, stable_digest, to_wire
from .inputs import Confirmed, Observed, Performed
from .ledger import Ledger
from .plans import MAX_OPEN_PLANS, AnyWorkflow, Plans, reading
from .ports import Archive, Clock, Ids, Journal, World
from .proposals import Change, Target
from .refusals import NEVER_RAN, STARTED, Blocker, Refusal
from .runner import Runner
from .stories import Story
from .tools import Catalogue, NoArguments, Reader, Workflow, argument

MAX_WAIT_SECONDS = 30.0

Later = Callable[[], Reply | None]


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
_LOOK_FOR_YOURSELF = "Do not repeat it. Ask the user to check how things stand now."
_ONLY_A_PLAN = "Without dryRun: false the token was ignored: this is a new plan, and ran nothing."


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
        self._plans = Plans(self.runner, clock, ids)
        self._unplanned: dict[Hashable, str] = {}
        prepare(Envelope, Target, Change, Blocker, Confirmed, Observed, Performed)
        for tool in catalogue:
            more = (tool.machine.data, tool.seen) if isinstance(tool, Workflow) else ()
            prepare(tool.arguments, tool.result, *more)

    @property
    def state_version(self) -> int:
        return self._plans.state_version

    def call(
        self, name: str, arguments: Mapping[str, Any], deadline: float, identity: Hashable = None
    ) -> Reply | Later:
        """Answer one request, or raise `Refusal`. Poll a `Later` after each tick.

        `identity` tells a resend from a new request, for the tools that have no token to do so.
        """
        tool = self.catalogue[name]
        if isinstance(tool, Reader):
            if "dryRun" in arguments:
                raise Refusal(codes.INVALID_ARGUMENTS(f"{name} only reads: call it, with no plan."))
            return self._read(tool, parse_arguments(arguments, tool.arguments))
        if not isinstance(tool, Workflow):
            raise Refusal(codes.UNKNOWN_TOOL(f"{name} runs in Punchin's own client, not here."))
        if not tool.needs_plan:
            return self._without_plan(tool, arguments, deadline, identity)
        envelope, faults = _parsed({k: arguments[k] for k in _ENVELOPE if k in arguments}, Envelope)
        own = {key: value for key, value in arguments.items() if key not in _ENVELOPE}
        request, own_faults = _parsed(own, tool.arguments, also=_ENVELOPE)
        if envelope and not envelope.dry_run:
            return self._confirm(tool, request, own_faults, envelope, deadline)
        if faults or own_faults:
            raise Refusal(*faults, *own_faults)
        token = None if "dryRun" in arguments else envelope.confirmation_token
        if token:
            self._require_unspent(token)
        plan = self._plans.make(tool, request, envelope.expected_state_version, arguments)
        return {**plan, "warnings": (_ONLY_A_PLAN, *plan["warnings"])} if token else plan

    def tick(self) -> None:
        if self.runner.running:
            self.runner.tick()
        self._plans.expire_overdue()

    def unload(self) -> None:
        """End what can be ended, and record that the open plans never ran."""
        self.runner.unload()
        self._plans.expire_all()

    def _read(self, tool: Reader, arguments: Any) -> Reply | Later:
        def answer() -> Reply:
            result = to_wire(reading(tool.read, self._context, arguments))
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

    def _require_unspent(self, token: str) -> None:
        """A resent confirm that forgot `dryRun` must not become a plan to do it all again."""
        story = self.ledger.story(token)
        if story.tool and story.outcome not in ("planned", *NEVER_RAN):
            found = "That token is spent, and without dryRun: false this would be a new plan."
            blocker = codes.PLAN_MISMATCH(f"{found} {_did_nothing(story)}", commandId=token)
            raise Refusal(blocker, outcome=story.outcome, command_id=token)

    def _confirm(
        self,
        tool: AnyWorkflow,
        request: object,
        faults: Sequence[Blocker],
        envelope: Envelope,
        deadline: float,
    ) -> Reply | Later:
        token = envelope.confirmation_token
        if token is None:
            needed = "dryRun: false needs the confirmationToken and planHash of a plan."
            raise Refusal(codes.INVALID_ARGUMENTS(needed))
        story = self.ledger.story(token)
        if not story.plan_hash:
            raise self._refusal(story, replayed=False)
        if request is not None and tool.is_cancel(request):
            # No version refuses a cancel. Only a plan of release 0.1 has one in its digest.
            unversioned = evolve(envelope, expected_state_version=None)
            if not _mismatch(tool, to_wire(request), unversioned, story):
                envelope = unversioned
        if wrong := _mismatch(tool, to_wire(request), envelope, story):
            self.ledger.record("repeat", token, {"matched": False})
            mismatch = codes.PLAN_MISMATCH(f"{wrong} {_did_nothing(story)}", commandId=token)
            if story.outcome in NEVER_RAN:
                mismatch = evolve(mismatch, remedy=codes.PLAN_EXPIRED.remedy, next_call=None)
            raise Refusal(mismatch, *faults, outcome=story.outcome, command_id=token)
        if token not in self._plans:
            return self._repeat(tool, story)
        self._plans.spend(token, deadline)
        return self._result(tool, story, replayed=False)

    def _without_plan(
        self, tool: AnyWorkflow, arguments: Mapping[str, Any], deadline: float, identity: Hashable
    ) -> Reply | Later:
        if token := self._unplanned.get(identity):
            return self._repeat(tool, self.ledger.story(token))
        if arguments.get("dryRun") is True:
            raise Refusal(codes.INVALID_ARGUMENTS(f"{tool.name} acts at once: it has no dryRun."))
        # An emergency stop must not fail for an argument that it has no use for.
        unused = arguments if tool.arguments is NoArguments else _ENVELOPE
        own = {key: value for key, value in arguments.items() if key not in unused}
        plan = self._plans.make(tool, parse_arguments(own, tool.arguments), None, arguments)
        token = plan["confirmation"]["token"]
        if identity is not None:
            self._unplanned[identity] = token
            if len(self._unplanned) > MAX_OPEN_PLANS:
                del self._unplanned[next(iter(self._unplanned))]
        story = self.ledger.story(token)
        self._plans.spend(token, deadline)
        return self._result(tool, story, replayed=False)

    def _repeat(self, tool: AnyWorkflow, story: Story) -> Reply | Later:
        self.ledger.record("repeat", story.id, {"matched": True})
        return self._result(tool, story, replayed=story.outcome != "not_executed")

    def _result(self, tool: AnyWorkflow, story: Story, *, replayed: bool) -> Reply | Later:
        def later() -> Reply | None:
            if story.outcome == "pending" and tool.reply_waits:
                return None
            if story.outcome not in STARTED:
                raise self._refusal(story, replayed=replayed)
            return {**story.result(replayed=replayed), "stateVersion": self.state_version}

        return later() or later

    def _refusal(self, story: Story, *, replayed: bool) -> Refusal:
        refusal = story.refusal(replayed=replayed)
        refusal.blockers = tuple(map(self._with_a_remedy_served_here, refusal.blockers))
        return refusal

    def _with_a_remedy_served_here(self, blocker: Blocker) -> Blocker:
        unknown = codes.OUTCOME_UNKNOWN
        if blocker.code == unknown.name and unknown.tool not in self.catalogue:
            return evolve(blocker, remedy=_LOOK_FOR_YOURSELF, next_call=None)
        return blocker


def _parsed(raw: Reply, kind: type, also: Sequence[str] = ()) -> tuple[Any, Sequence[Blocker]]:
    try:
        return parse_arguments(raw, kind, also), ()
    except Refusal as refusal:
        return None, refusal.blockers


def _mismatch(
    tool: AnyWorkflow, given: Reply | None, envelope: Envelope, story: Story
) -> str | None:
    """How a confirm differs from its plan. `given` is None if its arguments are not valid."""
    if envelope.plan_hash != story.plan_hash:
        return "The planHash is not the plan's." if envelope.plan_hash else "planHash is missing."
    if stable_digest([tool.name, envelope.expected_state_version, given]) == story.arguments_digest:
        return None
    if tool.name != story.tool:
        return f"The plan is for {story.tool}."
    if given is None:
        return "The arguments are not the plan's."
    planned = story.arguments
    names = [key for key in given if stable_digest(given[key]) != stable_digest(planned.get(key))]
    return f"Not as in the plan: {', '.join(names) or 'expectedStateVersion'}."


def _did_nothing(story: Story) -> str:
    return f"This call did nothing; the command's outcome is {story.outcome}."
