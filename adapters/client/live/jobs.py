"""Jobs: several steps under one plan, and preparing Live for a call that it would refuse."""

from collections.abc import Callable, Coroutine, Iterable, Mapping
from functools import partial, wraps
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeGuard, TypeVar, overload

from attrs import field, frozen

from ....core.kernel.codec import Reply, camel_case
from ....core.kernel.refusals import INVALID_ARGUMENTS, Refusal
from ....core.text import counted
from ....core.workflows.jobs.forecast import by_ref
from ....core.workflows.jobs.plan import RUN_STEPS
from ....core.workflows.jobs.receipt import JobReceipt
from ..arguments import mistaken, plain
from ..driver import HasBlockingForm
from ..errors import Refused, from_refusal
from ..following import Following, Kind
from ..handles import AsyncReceiptHandle
from ..methods import Blocking, operation
from ..plan import AsyncPlan, Plan, PlanFacts
from ..requester import Requester
from ..spelling import spells
from .planning import Planning

P = ParamSpec("P")
R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)
J_co = TypeVar("J_co", covariant=True)

# A plan, or a tool's name with the keywords that `live.plan` takes.
AnyStep = PlanFacts | tuple[str, Mapping[str, object]]

_ENVELOPE = ("expectedStateVersion", "dryRun", "confirmationToken", "planHash")


@frozen(kw_only=True)
class AsyncJob(JobReceipt, AsyncReceiptHandle):
    """A `Job` whose methods are awaited."""

    wire: Reply = field(eq=False, repr=False)
    requester: Requester = field(eq=False, repr=False)

    receipt_class = JobReceipt
    kind = Kind("job", "get_job", "finish_job", ("needs_attention",))

    @property
    def label(self) -> str:
        return f"job of {counted(sum(not step.restores for step in self.steps), 'step')}"

    def _blocking_form(self) -> "Job":
        return Job(**self.receipt_fields(self), awaitable=self)


@frozen(kw_only=True)
class Job(JobReceipt, Following):
    """A job's receipt at one moment, and ways to follow or end it."""

    awaitable: AsyncJob = field(eq=False, repr=False)


class Jobs(Planning):
    @operation
    async def plan_job(
        self,
        *steps: AnyStep,
        together: bool = False,
        at: float | str | None = None,
        meter: str | None = None,
        prepare: bool = False,
        restore: bool = False,
    ) -> AsyncPlan[AsyncJob]:
        """Run steps in order, or `together` in one tick. Confirm the job, and none of its plans.

        With `at`, it starts on "next beat", "next bar" or a place.
        """
        calls = [call for step in steps for call in _calls_of(step)]
        jobs = [step.confirmation for step in steps if _is_a_job(step)]
        if any(job.get("together") or job.get("at") is not None for job in jobs):
            found = "A job that goes together or on a line would lose its timing as a step."
            raise from_refusal(Refusal(INVALID_ARGUMENTS(f"{found} List its steps instead.")))
        restore = restore or any(job.get("restore") for job in jobs)
        try:
            return await _plan_steps(
                self, steps=calls, together=together, at=at, meter=meter, restore=restore
            )
        except Refused as refused:
            if not prepare:
                raise
            return await _plan_prepared(self, refused, restore)

    @operation
    async def jobs(self) -> tuple[AsyncJob, ...]:
        return await AsyncJob.read_all(self._requester)

    @spells("get_job", "live.job({jobId}).wait()")
    @operation
    async def job(self, job_id: str) -> AsyncJob:
        return await AsyncJob.read(self._requester, job_id)


def _is_a_job(step: object) -> TypeGuard[PlanFacts]:
    return isinstance(step, PlanFacts) and step.tool == RUN_STEPS


def _calls_of(step: object) -> Iterable[Reply]:
    match step:
        case PlanFacts(tool=tool, confirmation=sent, details=shown):
            # Its positions may have come to mean other tracks since it was planned.
            refs = {target["id"]: target["ref"] for target in shown["targets"]}
            arguments = by_ref({k: v for k, v in sent.items() if k not in _ENVELOPE}, refs)
            if tool == RUN_STEPS:
                return arguments["steps"]
        case (str(tool), Mapping() as named):
            given = ((camel_case(name), value) for name, value in named.items())
            arguments = {name: plain(value) for name, value in given if value is not None}
        case _:
            raise mistaken(step, "a step", 'Give a plan, or a pair such as ("transport_play", {}).')
    return [{"tool": tool, "arguments": arguments}]


async def plan_repeated(live: Planning, step: AnyStep, times: int) -> AsyncPlan[AsyncJob]:
    return await _plan_steps(live, steps=list(_calls_of(step)) * times)


async def _plan_steps(live: Planning, /, **arguments: Any) -> AsyncPlan[AsyncJob]:
    return await live._plan_with(RUN_STEPS, partial(AsyncJob.of, live._requester), **arguments)


def preparing_job(refused: Refused) -> Mapping[str, Any] | None:
    """Its `fix_all`, if that only prepares. One that changes the call needs a yes of its own."""
    suggested = (value for blocker in refused.blockers for value in blocker.arguments.values())
    fix = refused.fix_all
    only_prepares = fix and fix.tool == RUN_STEPS and all(value is None for value in suggested)
    return fix.arguments if fix and only_prepares else None


async def _plan_prepared(live: Planning, refused: Refused, restore: bool) -> AsyncPlan[AsyncJob]:
    if (job := preparing_job(refused)) is None:
        raise refused
    return await _plan_steps(live, **{**job, "restore": restore})


class _Preparable(Protocol[P, R_co, J_co]):
    @overload
    def __call__(self, *args: object, passes: int, **kwargs: object) -> J_co: ...
    @overload
    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R_co: ...
    @overload
    def __call__(self, *args: object, prepare: bool, **kwargs: object) -> J_co: ...
    @overload
    def __call__(self, *args: object, restore: bool, **kwargs: object) -> J_co: ...


class preparable(Generic[P, R_co]):
    """An `@operation` that plans. With `prepare=True` or `restore=True` it plans a job instead."""

    def __init__(self, method: Callable[Concatenate[Any, P], Coroutine[Any, Any, AsyncPlan[R_co]]]):
        @wraps(method)
        async def plan(
            live: Planning,
            /,
            *args: Any,
            prepare: bool = False,
            restore: bool = False,
            **kwargs: Any,
        ) -> AsyncPlan[object]:
            try:
                alone = await method(live, *args, **kwargs)
            except Refused as refused:
                if not prepare:
                    raise
                return await _plan_prepared(live, refused, restore)
            if not (prepare or restore):
                return alone
            return await _plan_steps(live, steps=list(_calls_of(alone)), restore=restore)

        self._operation: Any = operation(plan)

    @overload
    def __get__(
        self: "preparable[P, HasBlockingForm[R]]", client: Blocking, owner: type
    ) -> _Preparable[P, Plan[R], Plan[Job]]: ...
    @overload
    def __get__(self, client: Blocking, owner: type) -> _Preparable[P, Plan[R_co], Plan[Job]]: ...
    @overload
    def __get__(
        self, client: object, owner: type
    ) -> _Preparable[
        P, Coroutine[Any, Any, AsyncPlan[R_co]], Coroutine[Any, Any, AsyncPlan[AsyncJob]]
    ]: ...
    def __get__(self, client: object, owner: type) -> object:
        return self._operation.__get__(client, owner)
