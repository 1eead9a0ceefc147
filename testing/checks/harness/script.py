"""A scenario as a list of steps, which can be played, printed and shrunk."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from itertools import count
from keyword import iskeyword
from typing import Any

from attrs import evolve, field, frozen

from ..errors import Inapplicable, Violation
from .base import Harness
from .virtual_host import Relay


def spell(name: str, /, *args: object, **kwargs: object) -> str:
    words = [*map(repr, args)] + [
        f"**{ ({key: value}) }" if iskeyword(key) or not key.isidentifier() else f"{key}={value!r}"
        for key, value in kwargs.items()
    ]
    return f"{name}({', '.join(words)})"


@frozen
class ScriptLine:
    name: str
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]
    when: Mapping[str, int] | None = None

    def play(self, harness: Harness[Any, Any]) -> Any:
        target = harness if self.when is None else harness.when(**self.when)
        return getattr(target, self.name)(*self.args, **self.kwargs)

    def __str__(self) -> str:
        when = "" if self.when is None else spell("when", **self.when) + "."
        return f"s.{when}{spell(self.name, *self.args, **self.kwargs)}"


@frozen
class Script:
    """`open(options)` makes the harness, and `heading(options)` is the code that does the same."""

    open: Callable[[Mapping[str, Any]], Harness[Any, Any]]
    heading: Callable[[Mapping[str, Any]], str]
    options: Mapping[str, Any] = field(factory=dict)
    steps: tuple[ScriptLine, ...] = ()

    def __str__(self) -> str:
        return "\n    ".join([self.heading(self.options), *map(str, self.steps or ["pass"])])

    def failure(self) -> Violation | None:
        """Play it, and return the violation with the steps that led to it."""
        with closing(self.open(self.options)) as harness:
            recorder = Recorder(harness)
            try:
                for step in self.steps:
                    recorder.play(step)
                harness.settle()
            except Violation as violation:
                violation.script = str(evolve(self, steps=tuple(recorder.steps)))
                return violation
        return None


class Recorder(Relay):
    """Stands in for a harness, and keeps the steps that applied."""

    def __init__(self, harness: Harness[Any, Any]):
        super().__init__(lambda *call: self.play(ScriptLine(*call)))
        self.harness: Any = harness
        self.steps: list[ScriptLine] = []
        self._numbers = count(1)

    def label(self) -> str:
        return f"#{next(self._numbers)}"

    def when(self, **moment: int) -> Relay:
        return Relay(lambda *call: self.play(ScriptLine(*call, when=moment)))

    def play(self, step: ScriptLine) -> Any:
        self.steps.append(step)
        with suppress(Inapplicable):
            return step.play(self.harness)
        self.steps.pop()
        return None


def shrink(script: Script, violation: Violation, seconds: float) -> Violation:
    """Leave out steps and options for as long as the same invariant breaks."""
    give_up, progress = time.monotonic() + seconds, True
    violation.script = str(script)

    def fails(candidate: Script) -> bool:
        nonlocal script, violation, progress
        found = candidate.failure() if time.monotonic() < give_up else None
        if found is None or found.invariant != violation.invariant:
            return False
        script, violation, progress = candidate, found, True
        return True

    while progress:
        progress = False
        for size in _halves(len(script.steps)):
            for end in range(len(script.steps), 0, -size):
                kept = script.steps[: max(end - size, 0)] + script.steps[end:]
                fails(evolve(script, steps=kept))
        if script.options and not fails(evolve(script, options={})):
            for name in tuple(script.options):
                others = {key: value for key, value in script.options.items() if key != name}
                fails(evolve(script, options=others))
    return violation


def _halves(size: int) -> Iterator[int]:
    while size > 1:
        size = (size + 1) // 2
        yield size
