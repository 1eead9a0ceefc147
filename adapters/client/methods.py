"""`@operation`: one `async def` that is a method of the blocking client and of asyncio's."""

from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, overload

from .driver import HasBlockingForm, run_blocking
from .plan import AsyncPlan, Plan

P = ParamSpec("P")
R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)


class Blocking:
    """On a class that inherits this, each operation blocks instead of being awaited."""

    def _operations(self) -> object:
        """What `self` is inside an operation: the same methods, awaited, on the blocking driver."""
        raise NotImplementedError


class operation(Generic[P, R_co]):
    """Write it as asyncio code. A blocking caller gets a `Plan` for its `AsyncPlan`, and so on.

    It may await other operations and its driver, and nothing else.
    """

    def __init__(self, method: Callable[Concatenate[Any, P], Coroutine[Any, Any, R_co]]):
        @wraps(method)
        def blocking(client: Blocking, /, *args: P.args, **kwargs: P.kwargs) -> object:
            return run_blocking(method(client._operations(), *args, **kwargs))

        self._awaited: Any = method
        self._blocking: Any = blocking

    # These tell a type checker what `run_blocking` makes of each kind of result.
    @overload
    def __get__(self: "operation[P, None]", client: Blocking, owner: type) -> Callable[P, None]: ...
    @overload
    def __get__(
        self: "operation[P, AsyncPlan[HasBlockingForm[R]]]", client: Blocking, owner: type
    ) -> Callable[P, Plan[R]]: ...
    @overload
    def __get__(
        self: "operation[P, AsyncPlan[R]]", client: Blocking, owner: type
    ) -> Callable[P, Plan[R]]: ...
    @overload
    def __get__(
        self: "operation[P, AsyncPlan[R] | None]", client: Blocking, owner: type
    ) -> Callable[P, Plan[R] | None]: ...
    @overload
    def __get__(
        self: "operation[P, HasBlockingForm[R]]", client: Blocking, owner: type
    ) -> Callable[P, R]: ...
    @overload
    def __get__(
        self: "operation[P, tuple[HasBlockingForm[R], ...]]", client: Blocking, owner: type
    ) -> Callable[P, tuple[R, ...]]: ...
    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, R_co]: ...
    @overload
    def __get__(self, client: object, owner: type) -> Callable[P, Coroutine[Any, Any, R_co]]: ...
    def __get__(self, client: object, owner: type) -> Callable[..., object]:
        method = self._blocking if issubclass(owner, Blocking) else self._awaited
        return method.__get__(client, owner)
