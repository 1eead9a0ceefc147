"""The random search: a Hypothesis state machine whose rules each play a few steps."""

import math
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from random import Random
from typing import Any

import hypothesis
from attrs import evolve
from hypothesis import configuration, errors, stateful, strategies

from ....core.kernel.projections import project
from ..errors import Violation
from ..harness.script import Recorder, Script, shrink
from .report import Report

Rule = Callable[[Recorder, Random], object]

_RULES_A_SCENARIO = 30
_LEAST_SHRINK_SECONDS = 10.0
_RNG = strategies.randoms(use_true_random=True)
# Hypothesis would shrink the rules' seeds, which mean nothing. The script's steps are shrunk.
_SETTINGS = hypothesis.settings(
    max_examples=10**9,
    stateful_step_count=_RULES_A_SCENARIO,
    phases=[hypothesis.Phase.generate],
    database=None,
    deadline=None,
    derandomize=False,
    suppress_health_check=list[Any](hypothesis.HealthCheck),
    verbosity=hypothesis.Verbosity.quiet,
)


class _Over(BaseException):
    """Ends the search. Hypothesis would take an Exception for a failure, and play it again."""


class _Search:
    def __init__(
        self,
        report: Report,
        seconds: float | None,
        steps: int | None,
        progress: Callable[[Report], object],
    ):
        self.report, self.progress = report, progress
        self.seconds, self.steps = seconds or math.inf, steps or math.inf
        self.began = time.monotonic()
        self.failed: Script | None = None

    def machine(self, begin: Callable[[Random], Script], rules: Sequence[Rule]) -> Any:
        search = self

        class Machine(stateful.RuleBasedStateMachine):
            recorder: Recorder | None = None

            @stateful.initialize(rng=_RNG)
            def open(self, rng: Random) -> None:
                self.script = begin(search.salted(rng))
                self.recorder = Recorder(self.script.open(self.script.options))

            def teardown(self) -> None:
                if self.recorder:
                    search.finish(self.script, self.recorder)

        def as_method(rule: Rule, name: str) -> Any:
            def play(machine: Machine, rng: Random) -> None:
                assert machine.recorder
                with search.watching(machine.script, machine.recorder):
                    rule(machine.recorder, search.salted(rng, len(machine.recorder.steps)))
                if search.spent(len(machine.recorder.steps)):
                    raise _Over

            play.__name__ = name
            return stateful.rule(rng=_RNG)(play)

        for number, rule in enumerate(rules):
            setattr(Machine, f"rule_{number}", as_method(rule, f"rule_{number}"))
        return Machine

    def salted(self, rng: Random, step: int = 0) -> Random:
        """Hypothesis favours values that it has drawn before; here a repeat finds nothing new."""
        return Random(f"{rng.random()} {self.report.seed} {self.report.scenarios} {step}")

    @contextmanager
    def watching(self, script: Script, recorder: Recorder) -> Iterator[None]:
        try:
            yield
        except Violation as violation:
            self.report.violation = violation
            self.failed = evolve(script, steps=tuple(recorder.steps))
            raise _Over from None

    def spent(self, more_steps: int) -> bool:
        out_of_time = time.monotonic() - self.began >= self.seconds
        return out_of_time or self.report.steps + more_steps >= self.steps

    def finish(self, script: Script, recorder: Recorder) -> None:
        report, harness = self.report, recorder.harness
        try:
            if report.violation is None:
                with self.watching(script, recorder):
                    harness.settle()
        finally:
            harness.close()
            report.scenarios += 1
            report.steps += len(recorder.steps)
            report.writes += harness.writes
            report.seconds = time.monotonic() - self.began
            report.transitions.counts += harness.oracle.rows
            report.refusals.counts += harness.oracle.codes
            report.faults.counts += harness.faults
            for command in harness.oracle.commands.values():
                if command.state:
                    report.commands[command.tool][project(command.id, command.records).outcome] += 1
            self.progress(report)


def search(
    report: Report,
    begin: Callable[[Random], Script],
    rules: Sequence[Rule],
    *,
    seconds: float | None,
    steps: int | None,
    shrinking: bool = True,
    progress: Callable[[Report], object] = lambda _: None,
) -> Report:
    """Play scenarios until either budget is spent or an invariant breaks, which raises."""
    budgets = [each for each in (seconds, steps) if each is not None]
    if not (budgets and all(each > 0 for each in budgets)):
        raise ValueError("A check needs a budget above 0, of seconds or of steps.")
    under_way = _Search(report, seconds, steps, progress)
    machine = hypothesis.seed(report.seed)(under_way.machine(begin, rules))
    try:
        with _no_files_left_behind(), suppress(_Over):
            stateful.run_state_machine_as_test(machine, settings=_SETTINGS)
    except errors.FlakyStrategyDefinition:
        # So it seems to Hypothesis, when we end amid rules that it has seen go on.
        if not (report.violation or under_way.spent(0)):
            raise
    if report.violation and under_way.failed:
        left = max((seconds or 0) - report.seconds, _LEAST_SHRINK_SECONDS)
        report.violation = shrink(under_way.failed, report.violation, left if shrinking else 0)
        raise report.violation
    return report


@contextmanager
def _no_files_left_behind() -> Iterator[None]:
    """Hypothesis keeps caches in the working folder, which here may be someone's Live Project."""
    with tempfile.TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(None)
