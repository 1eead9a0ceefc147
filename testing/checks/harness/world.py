"""The harness for a catalogue of your own, over a world of your own."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from attrs import define

from ....adapters.client.client import Client
from ....adapters.host.host import Host
from ....core import CANCEL_ALL, Catalogue, Effect, World
from ....core.kernel.catalogue import unknown_tool
from ....core.kernel.inputs import ENGINE_INPUTS, Cancel, Unload, input_name
from ....core.kernel.ports import Record
from ...faults import FaultyStore
from ..errors import Inapplicable
from ..oracle.engine import Command, EngineOracle
from .base import Harness
from .virtual_host import CALL_FAULTS, EPOCH, step

EffectFault = Literal["before", "after", "ignored"]
OnWorld = Callable[[Any], object]
OnEnding = Callable[[Any, Any], object]

_TICK_SECONDS = 0.01
_UNASKED = [input_name(kind) for kind in ENGINE_INPUTS if kind not in (Cancel, Unload)]


@define
class _Clock:
    seconds: float = 0.0
    epoch_at_zero: float = EPOCH

    def now(self) -> float:
        return self.seconds

    def epoch(self) -> float:
        return self.epoch_at_zero + self.seconds


class _WorldOracle(EngineOracle):
    on_ending: Callable[[str, Any], None]

    def performed(self, effect: Effect) -> None:
        command = self.serving if self.serving in self.open.values() else None
        if self._a_clean_up_is_owed() and not self.open:
            return
        self.require(self.open, "intent_first", f"{effect} has no synced intent.")
        if command:
            self.require(command.confirms == 1, "at_most_once", f"A resend caused {effect}.")
        if command or len(self.open) == 1:
            self.wrote(command or next(iter(self.open.values())), effect)

    def recorded(self, command: Command, record: Record) -> None:
        # A receipt that a broken disk held back is of a world that has moved on.
        if record.kind == "receipt" and record.at == self.clock.epoch():
            body = record.body
            if body["final"] and body["outcome"] in ("applied", "partial"):
                self.on_ending(command.tool, body["observed"])
        elif record.kind == "call" and record.body["attempted"]:
            self._require_no_retry(command, record)

    def _require_no_retry(self, command: Command, record: Record) -> None:
        """An effect that raised may have taken effect. Only someone's word may retry it."""
        name, arguments = record.body["name"], record.body["arguments"]
        for earlier in reversed(command.records[:-1]):
            body = earlier.body
            if earlier.kind == "input" and body["input"] not in _UNASKED:
                return
            if earlier.kind == "call" and (body["name"], body["arguments"]) == (name, arguments):
                again = f"{command.tool} sent {name} again after it raised."
                self.require(not (body["attempted"] and body["error"]), "at_most_once", again)
                return


class _Intercepted:
    def __init__(self, world: World, perform: Callable[[Effect], None]):
        self._world, self.perform = world, perform

    def __getattr__(self, name: str) -> Any:
        return getattr(self._world, name)


class WorldScenario(Harness[_WorldOracle, Client]):
    """Your catalogue over one `world()`, which outlives every crash of the engine.

    Each of `invariants` takes the world after every tick, and fails by raising `AssertionError`
    or returning anything false but None. Each of `at_rest` does the same after the ticks that
    leave no command under way, and each of `endings`, by tool, with the world and a command's last
    receipt. Each of `meddling` changes the world, as someone else might.
    Once faults stop, every command must end within `patience` seconds, or by a cancel.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        world: Callable[[], World],
        *,
        meddling: Sequence[OnWorld] = (),
        invariants: Sequence[OnWorld] = (),
        at_rest: Sequence[OnWorld] = (),
        endings: Mapping[str, OnEnding] | None = None,
        patience: float = 60.0,
    ):
        if any(map(callable, (meddling, invariants, at_rest))):
            raise TypeError("meddling, invariants and at_rest are lists of functions.")
        self._endings = dict(endings or {})
        if unknown := self._endings.keys() - catalogue.workflows.keys():
            raise unknown_tool(min(unknown), catalogue.workflows)
        self.world: Any = world()
        self._meddling, self._invariants, self._patience = meddling, invariants, patience
        self._at_rest = at_rest
        self._host: Host | None = None
        self._failing: tuple[EffectFault, int] | None = None
        self._time, store = _Clock(), FaultyStore()
        super().__init__(_WorldOracle(catalogue, self._time, store), store, Client)
        self.oracle.on_ending = self._judge_ending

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
        self.oracle.performed(effect)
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

    def _judge_ending(self, tool: str, receipt: Any) -> None:
        if check := self._endings.get(tool):
            self.oracle.require_users(check, self.world, receipt)

    def _start(self) -> None:
        world: Any = _Intercepted(self.world, self._perform)
        self._host = Host(self.oracle.catalogue, world, self._rig, simulated=True, log=self._log)

    def _log(self, line: str) -> None:
        self.oracle.require(False, "no_internal_error", line)

    def _unload(self) -> None:
        if self._host:
            self._host.close()

    def _drop(self) -> None:
        self._host = None

    def _run_tick(self) -> None:
        self._pass(_TICK_SECONDS)
        if self._host:
            self._host.tick()
        idle = self._host and not self._host.engine.commands.active
        for invariant in (*self._invariants, *(self._at_rest if idle else ())):
            self.oracle.require_users(invariant, self.world)

    def _pass(self, seconds: float) -> None:
        self._time.seconds += seconds

    def _wind_down(self) -> None:
        self._wait_until_idle(self._patience)
        if CANCEL_ALL.name in self.oracle.catalogue:
            self.call(CANCEL_ALL.name)
            self._wait_until_idle(self._patience)
