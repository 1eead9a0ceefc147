"""Your own function, run again under each single fault that could strike it."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy

from ...adapters.client.errors import PunchinError
from ...adapters.client.live import Live
from ...simulator import Call, LiveSet, Switches
from ..faults import WIRE_FAULTS
from ..simulation import SetSource, open_set
from .errors import Violation
from .harness.script import ScriptLine
from .harness.virtual_host import CALL_FAULTS
from .oracle.ground_truth import BUTTON, RECORD
from .scenario import Scenario
from .search.fault_rules import BLACKOUT

# Made twice, these do twice as much. Any other write only sets a value.
_ACTS = (
    *("Clip.apply_note_modifications", "Clip.fire", "ClipSlot.duplicate_clip_to"),
    *("Track.duplicate_clip_to_arrangement", "Song.create_midi_track", "Song.create_audio_track"),
)


def check_automation(
    automation: Callable[[Live], object],
    live_set: SetSource = None,
    *,
    switches: Switches | None = None,
    invariant: Callable[[LiveSet], object] = lambda _: None,
) -> int:
    """Run `automation(live)` with no fault, then once for each fault. Returns the number of runs.

    Under a fault it may raise any `PunchinError`, but may not edit, copy, launch, press or record
    more often than it did without one. `invariant` judges the Set after each run, and fails by
    raising `AssertionError` or returning anything false but None. Raises `Violation`, naming the
    fault.
    """
    original = open_set(live_set)

    def judged(s: Scenario) -> Counter[str]:
        s.oracle.require_users(invariant, s.simulator.set)
        if s.oracle.violation:
            raise s.oracle.violation
        return Counter(call.name for call in s.simulator.calls if _acts(call))

    with Scenario(deepcopy(original), switches=switches) as s:
        ios_to_start = s.store.count
        automation(s.clients[0])
        faults = list(_faults(s.wires[0].count, s.simulator.calls, s.store.count - ios_to_start))
    if not faults:
        raise ValueError(
            "The function never used the `live` that it was given, so nothing was checked. "
            "It must not be async, or make a connection of its own."
        )
    meant = judged(s)
    for fault in faults:
        try:
            with Scenario(deepcopy(original), switches=switches) as s:
                fault.play(s)
                with suppress(PunchinError):
                    automation(s.clients[0])
            done = judged(s)
            for name in done - meant:
                times = f"{done[name]} times, against {meant[name]} with no fault"
                raise Violation("at_most_once", f"{name} took effect {times}.")
        except Exception as error:
            error.add_note(f"The fault, in a Scenario `s` that runs it on s.clients[0]: {fault}")
            raise
    return 1 + len(faults)


def _acts(call: Call) -> bool:
    starts = call.name in (BUTTON, RECORD) and call.args == (True,)
    return call.took_effect and (starts or call.name in _ACTS)


def _faults(exchanges: int, calls: list[Call], ios: int) -> Iterator[ScriptLine]:
    for passed in range(exchanges):
        for faults in [*([fault] for fault in WIRE_FAULTS), ["drop_reply"] * BLACKOUT]:
            yield ScriptLine("lose", (*[None] * passed, *faults), {})
    made = Counter[str]()
    for number, call in enumerate(calls, 1):
        yield from (
            ScriptLine("fail", (call.name, when), {"skip": made[call.name]}) for when in CALL_FAULTS
        )
        yield from (
            ScriptLine("crash", (when, "write"), {"at": number}) for when in ("before", "after")
        )
        yield ScriptLine("stall", (6.0,), {}, when={"writes": number})
        yield ScriptLine("reload", (), {}, when={"writes": number})
        made[call.name] += 1
    for number in range(1, ios + 1):
        yield ScriptLine("break_disk", ("unwritable",), {"at": number})
        yield ScriptLine("crash", ("after", "disk"), {"at": number, "power": "tear"})
