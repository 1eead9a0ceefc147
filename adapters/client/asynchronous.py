"""The asyncio client: the blocking one, with each call made in a worker thread."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Generator
from copy import copy
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

from attrs import asdict, field, frozen

from ...core.builtin.history import Update
from ...core.kernel.codec import Reply
from ...core.kernel.refusals import Blocker, Outcome
from ...core.live.receipts import (
    HoldReceipt,
    ReturnReceipt,
    ReversalReceipt,
    TakeReceipt,
    WriteReceipt,
)
from . import workers
from .errors import Partial
from .events import Events
from .handles import Handle, Hold, Take
from .live import Live, connect
from .plan import Plan, Unconfirmed

P = ParamSpec("P")
R = TypeVar("R")
W = TypeVar("W")

_Awaited = Callable[Concatenate[Any, P], Coroutine[Any, Any, R]]


async def _in_thread(work: Callable[[], Any]) -> Any:
    try:
        return _twin(await asyncio.wrap_future(workers.submit(work)))
    except Partial as partial:
        partial.receipt = _twin(partial.receipt)
        raise


def _twin(value: Any) -> Any:
    """No result may bring a blocking method into the event loop."""
    if isinstance(value, Plan):
        return AsyncPlan(value)
    if isinstance(value, Handle):
        return AsyncHandle(value.status, value.outcome, value.receipt, blocking=value)
    if isinstance(value, Take | Hold):
        fields = asdict(value, recurse=False, filter=lambda each, _: each.name != "client")
        twin: Any = AsyncTake if isinstance(value, Take) else AsyncHold
        return twin(**fields, blocking=value)
    return tuple(map(_twin, value)) if type(value) is tuple else value


@overload
def _awaited(method: Callable[Concatenate[Any, P], R]) -> _Awaited[P, R]: ...
@overload
def _awaited(method: Callable[Concatenate[Any, P], object], gives: type[W]) -> _Awaited[P, W]: ...
def _awaited(method: Callable[..., Any], gives: object = None) -> Callable[..., Any]:
    """A blocking method as a coroutine. `gives` tells type checkers what `_twin` will return."""

    @wraps(method)
    async def call(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        bound = getattr(self.blocking, method.__name__)
        return await _in_thread(lambda: bound(*args, **kwargs))

    return call


class AsyncPlan(Unconfirmed, Generic[R]):
    """A `Plan` whose `confirm` is awaited."""

    def __init__(self, blocking: Plan[Any]):
        self.blocking = blocking
        self.tool = blocking.tool
        self.reply = blocking.reply
        self.details = blocking.details
        self.summary = blocking.summary
        self.warnings = blocking.warnings
        self.command_id = blocking.command_id
        self.confirmation = blocking.confirmation

    async def confirm(self) -> R:
        """Attempt it, once. If this is cancelled it may have run: confirm again, or withdraw."""
        return await _in_thread(self.blocking.confirm)

    async def withdraw(self) -> R | None:
        """Make sure that it starts no more. None if it never ran; otherwise its receipt."""
        return await _in_thread(self.blocking.withdraw)

    def __str__(self) -> str:
        return str(self.blocking)

    def __repr__(self) -> str:
        return repr(self.blocking)


class _AsyncFollowing:
    __slots__ = ()

    blocking: Any

    @property
    def id(self) -> str:
        return self.blocking.id

    def __str__(self) -> str:
        return str(self.blocking)

    async def refresh(self, wait: float = 0.0) -> Self:
        return await _in_thread(lambda: self.blocking.refresh(wait))

    async def wait(self, timeout: float | None = None) -> Self:
        return await _in_thread(lambda: self.blocking.wait(timeout))

    async def cancel(self, timeout: float | None = None) -> Self:
        return await _in_thread(lambda: self.blocking.cancel(timeout))

    async def finish(self) -> Self:
        return await _in_thread(self.blocking.finish)


@frozen(kw_only=True)
class AsyncTake(TakeReceipt, _AsyncFollowing):
    """A `Take` whose methods are awaited."""

    blocking: Take = field(eq=False, repr=False)


@frozen(kw_only=True)
class AsyncHold(HoldReceipt, _AsyncFollowing):
    """A `Hold` whose methods are awaited."""

    blocking: Hold = field(eq=False, repr=False)


@frozen
class AsyncHandle(_AsyncFollowing):
    """A `Handle` whose methods are awaited."""

    status: str
    outcome: Outcome
    receipt: Reply
    blocking: Handle = field(eq=False, repr=False)


class AsyncEvents:
    """`Events` for `async for`. Cancelling a wait for the next update loses none.

    With no position it starts at the first wait, or earlier if the stream itself is awaited.
    """

    def __init__(self, live: Live, after: str | None, idle: float | None):
        self._open = lambda: live.events(after, idle=idle)
        self._events = None if after is None else self._open()
        self._turn = asyncio.Lock()

    @property
    def position(self) -> str | None:
        """Where to resume. None only until a stream with no position has started."""
        return self._events.position if self._events else None

    def __await__(self) -> Generator[Any, None, Self]:
        yield from self._started().__await__()
        return self

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Update:
        async with self._turn:
            # The worker moves a copy on, which is dropped if this wait is cancelled.
            ahead = copy(await self._started())
            update = await _in_thread(lambda: next(ahead, None))
            self._events = ahead
        if update is None:
            raise StopAsyncIteration
        return update

    async def _started(self) -> Events:
        events: Events = self._events or await _in_thread(self._open)
        self._events = self._events or events
        return self._events


class AsyncLive:
    """A `Live` whose methods are awaited. Cancelling a task cancels nothing in Live."""

    def __init__(self, blocking: Live):
        self.blocking = blocking

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def events(self, after: str | None = None, *, idle: float | None = None) -> AsyncEvents:
        return AsyncEvents(self.blocking, after, idle)

    close = _awaited(Live.close)
    call = _awaited(Live.call)
    receipt = _awaited(Live.receipt)
    sleep = _awaited(Live.sleep)
    inspect = _awaited(Live.inspect)
    inspect_take = _awaited(Live.inspect_take)
    cancel_all = _awaited(Live.cancel_all, tuple[AsyncTake | AsyncHold | AsyncHandle, ...])

    state = _awaited(Live.state)
    transport_state = _awaited(Live.transport_state)
    tracks = _awaited(Live.tracks)
    track = _awaited(Live.track)
    routing = _awaited(Live.routing)
    slots = _awaited(Live.slots)
    spans = _awaited(Live.spans)
    clips = _awaited(Live.clips)
    clip = _awaited(Live.clip)
    timing = _awaited(Live.timing)
    notes = _awaited(Live.notes)
    wait_for_launches = _awaited(Live.wait_for_launches)

    plan = _awaited(Live.plan, AsyncPlan[dict[str, Any]])
    plan_take = _awaited(Live.plan_take, AsyncPlan[AsyncTake])
    plan_hold = _awaited(Live.plan_hold, AsyncPlan[AsyncHold])
    plan_reverse = _awaited(Live.plan_reverse, AsyncPlan[ReversalReceipt])
    plan_return = _awaited(Live.plan_return, AsyncPlan[ReturnReceipt])
    plan_arm = _awaited(Live.plan_arm, AsyncPlan[WriteReceipt])
    plan_launch = _awaited(Live.plan_launch, AsyncPlan[WriteReceipt])
    plan_stop_clip = _awaited(Live.plan_stop_clip, AsyncPlan[WriteReceipt])
    plan_play = _awaited(Live.plan_play, AsyncPlan[WriteReceipt])
    plan_stop = _awaited(Live.plan_stop, AsyncPlan[WriteReceipt])
    plan_restore = _awaited(Live.plan_restore, AsyncPlan[WriteReceipt])

    async def plan_remedy(self, blocker: Blocker) -> AsyncPlan[WriteReceipt | ReturnReceipt] | None:
        return await _in_thread(lambda: self.blocking.plan_remedy(blocker))

    handle = _awaited(Live.handle, AsyncHandle)
    take = _awaited(Live.take, AsyncTake)
    takes = _awaited(Live.takes, tuple[AsyncTake, ...])
    hold = _awaited(Live.hold, AsyncHold)
    holds = _awaited(Live.holds, tuple[AsyncHold, ...])


class Connecting(Awaitable[AsyncLive]):
    """Await it for the client, or use `async with` to have that closed too."""

    def __init__(self, live: Live, *, lazy: bool):
        self._live, self._lazy = AsyncLive(live), lazy

    def __await__(self) -> Generator[Any, None, AsyncLive]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> AsyncLive:
        try:
            if not self._lazy:
                await self._live.call("ping")
        except BaseException:
            await self._live.close()
            raise
        return self._live

    async def __aexit__(self, *_: object) -> None:
        await self._live.close()


def _with_options_of(_: Callable[P, object]) -> Callable[[Callable[..., R]], Callable[P, R]]:
    return lambda function: function


@_with_options_of(connect)
def connect_async(*, lazy: bool = False, **options: Any) -> Connecting:
    """`connect` for asyncio, with the same options."""
    return Connecting(connect(lazy=True, **options), lazy=lazy)
