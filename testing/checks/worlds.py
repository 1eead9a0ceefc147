"""The model check for a catalogue of your own, over a world of your own."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random, SystemRandom
from typing import Any, Literal

from attrs import define

from ...adapters.client.client import Client
from ...adapters.host.host import Host
from ...core import CANCEL_ALL, Catalogue, Effect, Workflow, World
from ...core.ports import Record
from ..faults import FaultyStore
from . import mishaps
from .auditor import Auditor, Case, row_names
from .bench import Bench
from .errors import Inapplicable
from .mishaps import CALL_FAULTS
from .report import Coverage, Report
from .script import Player, Script
from .stage import step
from .tables import check_table

EffectFault = Literal["before", "after", "ignored"]
OnWorld = Callable[[Any], object]

_TICK_SECONDS = 0.01
_ENOUGH_TO_SUCCEED = 20
_HEADING = """from punchin.testing.checks import WorldScenario

with WorldScenario(catalogue, world, meddling=meddling, invariants=invariants) as s:"""


@define
class _Clock:
    seconds: float = 0.0
    epoch_at_zero: float = 1_700_000_000.0

    def now(self) -> float:
        return self.seconds

    def epoch(self) -> float:
        return self.epoch_at_zero + self.seconds


class _WorldAuditor(Auditor):
    def performed(self, effect: Effect) -> None:
        case = self.serving if self.serving in self.open.values() else None
        self.require(self.open, "intent_first", f"{effect} has no synced intent.")
        if case:
            self.require(case.confirms == 1, "at_most_once", f"A resend caused {effect}.")
        if case or len(self.open) == 1:
            self.wrote(case or next(iter(self.open.values())), effect)

    def recorded(self, case: Case, record: Record) -> None:
        """An effect that raised may have taken effect. Only a cancel or an unload may retry it."""
        if record.kind != "call" or not record.body["attempted"]:
            return
        name, arguments = record.body["name"], record.body["arguments"]
        for earlier in reversed(case.records[:-1]):
            body = earlier.body
            if earlier.kind == "input" and body["input"] in ("cancel", "unload"):
                return
            if earlier.kind == "call" and (body["name"], body["arguments"]) == (name, arguments):
                again = f"{case.tool} sent {name} again after it raised."
                self.require(not (body["attempted"] and body["error"]), "at_most_once", again)
                return


class _Intercepted:
    def __init__(self, world: World, perform: Callable[[Effect], None]):
        self._world, self.perform = world, perform

    def __getattr__(self, name: str) -> Any:
        return getattr(self._world, name)


class WorldScenario(Bench[_WorldAuditor, Client]):
    """Your catalogue over one `world()`, which outlives every crash of the engine.

    Each of `invariants` takes the world after every tick, and fails by raising `AssertionError`
    or returning False. Each of `meddling` takes the world and changes it, as someone else might.
    Once faults stop, every command must end within `patience` seconds, or by a cancel.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        world: Callable[[], World],
        *,
        meddling: Sequence[OnWorld] = (),
        invariants: Sequence[OnWorld] = (),
        patience: float = 60.0,
    ):
        self.world: Any = world()
        self._meddling, self._invariants, self._patience = meddling, invariants, patience
        self._host: Host | None = None
        self._failing: tuple[EffectFault, int] | None = None
        self._time, store = _Clock(), FaultyStore()
        super().__init__(_WorldAuditor(catalogue, self._time, store), store, Client)

    @property
    def host(self) -> Host | None:
        return self._host

    @step
    def meddle(self, number: int) -> None:
        """Run one of `meddling`, by its position."""
        if not 0 <= number < len(self._meddling):
            raise Inapplicable(f"There is no meddling action {number}.")
        self._meddling[number](self.world)

    def fail_effect(self, when: EffectFault, *, at: int = 1) -> None:
        """Make the `at`th coming effect raise before or after it acts, or do nothing."""
        self._failing = (when, self.writes + at)

    def heal(self) -> None:
        super().heal()
        self._failing = None

    def _perform(self, effect: Effect) -> None:
        self._around_write("before")
        self.auditor.performed(effect)
        fault = self._failing[0] if self._failing and self._failing[1] == self.writes else None
        if fault:
            self.struck[CALL_FAULTS[fault]] += 1
        try:
            if fault in (None, "after"):
                self._really_perform(effect)
            if fault in ("before", "after"):
                raise RuntimeError(f"Injected fault {fault} {effect.name}")
        finally:
            self._around_write("after")

    def _really_perform(self, effect: Effect) -> None:
        """A world may refuse a call, but these errors are slips in its code."""
        try:
            self.world.perform(effect)
        except (AttributeError, KeyError, NameError, TypeError) as error:
            self._log(f"Performing {effect.name} raised {error!r}.")
            raise

    def _start(self) -> None:
        world: Any = _Intercepted(self.world, self._perform)
        self._host = Host(self.auditor.catalogue, world, self._rig, simulated=True, log=self._log)

    def _log(self, line: str) -> None:
        self.auditor.require(False, "no_internal_error", line)

    def _unload(self) -> None:
        if self._host:
            self._host.close()

    def _drop(self) -> None:
        self._host = None

    def _run_tick(self) -> None:
        self._pass(_TICK_SECONDS)
        if self._host:
            self._host.tick()
        for invariant in self._invariants:
            name = getattr(invariant, "__name__", "An invariant")
            try:
                holds = invariant(self.world) is not False
                self.auditor.require(holds, "your_invariant", f"{name} returned False.")
            except AssertionError as error:
                self.auditor.require(False, "your_invariant", f"{name} failed. {error}")

    def _pass(self, seconds: float) -> None:
        self._time.seconds += seconds

    def _wind_down(self) -> None:
        self._wait_until_idle(self._patience)
        if CANCEL_ALL.name in self.auditor.catalogue:
            self.call(CANCEL_ALL.name)
            self._wait_until_idle(self._patience)


def check_catalogue(
    catalogue: Catalogue,
    world: Callable[[], World],
    calls: Iterable[tuple[str, Mapping[str, Any]]],
    *,
    meddling: Sequence[OnWorld] = (),
    invariants: Sequence[OnWorld] = (),
    patience: float = 60.0,
    seconds: float | None = None,
    steps: int | None = 2000,
    seed: int | None = None,
) -> Report:
    """Check every table, then mix `calls` (tool and arguments) with faults and meddling.

    Raises `Violation`, with a shrunk script. The other arguments are `WorldScenario`'s.
    """
    from .search import search

    examples = [(catalogue[tool], dict(arguments)) for tool, arguments in calls]
    if not any(isinstance(tool, Workflow) for tool, _ in examples):
        raise ValueError("calls needs at least one call of a workflow.")
    for tool in catalogue:
        if isinstance(tool, Workflow):
            check_table(tool)

    def meddle(s: Any, chance: Random) -> None:
        if meddling:
            s.meddle(chance.randrange(len(meddling)))

    def command(s: Player, chance: Random) -> None:
        def trouble(client: int) -> None:
            later = s.when(writes=chance.randint(1, 2), ticks=chance.randint(0, 3))
            match chance.randrange(8):
                case 0 | 1:
                    mishaps.plant(s, chance, client)
                case 2 | 3:
                    s.fail_effect(chance.choice(list(CALL_FAULTS)), at=chance.randint(1, 2))
                case 4:
                    meddle(chance.choice((s, later)), chance)
                case 5:
                    mishaps.disrupt(later, chance)

        tool, arguments = chance.choice(examples)
        if isinstance(tool, Workflow) and tool.needs_plan:
            mishaps.attempt(s, chance, tool.name, arguments, trouble)
        else:
            s.call(tool.name, **arguments)

    options: dict[str, Any] = {"meddling": meddling, "invariants": invariants, "patience": patience}
    script = Script(lambda _: WorldScenario(catalogue, world, **options), lambda _: _HEADING)
    report = Report(
        SystemRandom().getrandbits(32) if seed is None else seed,
        transitions=Coverage(row_names(catalogue)),
        refusals=Coverage(()),
        faults=Coverage(mishaps.FAULTS),
    )
    moves = (*[command] * 5, meddle, *mishaps.MOVES)
    search(report, lambda _: script, moves, seconds=seconds, steps=steps)
    if not report.writes:
        raise ValueError(f"No call ever wrote, so nothing was checked: {report.refusals.reached}.")
    for tool, outcomes in report.commands.items():
        if outcomes.total() >= _ENOUGH_TO_SUCCEED and not outcomes["applied"]:
            raise ValueError(f"No {tool} ever ended as planned: {dict(outcomes)}.")
    return report
