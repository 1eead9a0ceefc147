"""The selftest's report: Live beside the simulator, with nothing that is private."""

import platform
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ....core.kernel.codec import to_wire
from ....core.live.results import LiveState
from ....core.version import PROTOCOL, VERSION
from ..doctor import Pulse
from .habits import Habits
from .scratch import Scratch
from .steps import Step

FORMAT = "punchin-selftest-2"


def report(
    state: LiveState,
    pulse: Pulse,
    scratch: Scratch,
    seen: Sequence[Step],
    expected: Sequence[Step],
    habits: Habits,
    home: Path,
) -> dict[str, Any]:
    """`expected` is what the simulator did with a Set like `scratch`, under those habits."""
    context = scratch.context
    content = {
        "format": FORMAT,
        "passed": len(seen) == len(expected) and all(s.outcome == "applied" for s in seen),
        "simulated": state.simulated,
        "versions": {
            "live": state.live_version,
            "script": pulse.release,
            "client": VERSION,
            "protocol": PROTOCOL,
            "python": platform.python_version(),
            "system": platform.platform(),
        },
        "timings": {
            "roundTripMs": pulse.round_trip_ms,
            "ticksPerSecond": pulse.ticks_per_second,
            **habits.timings,
        },
        "switches": habits.switches,
        "notMeasured": habits.not_measured,
        "set": {
            "tracks": len(scratch.tracks),
            "notes": len(scratch.notes),
            "tempo": context.tempo,
            "meter": [context.numerator, context.denominator],
            "countInBars": context.count_in_bars,
        },
        "steps": [to_wire(step) for step in seen],
        "notRun": [step.name for step in expected[len(seen) :]],
        "differences": [
            {"step": ours.name, "fact": fact, "live": in_live, "simulator": simulated}
            for ours, theirs in zip(seen, expected, strict=False)
            if ours.outcome != "abandoned"
            for fact, in_live, simulated in _differences(_compared(ours), _compared(theirs))
        ],
    }
    return _without(_spellings(home, Path.home()), content)


def _compared(step: Step) -> dict[str, Any]:
    return {"outcome": step.outcome, **step.facts}


def _differences(ours: Any, theirs: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in ours | theirs:
            yield from _differences(ours.get(key), theirs.get(key), f"{path}.{key}")
    elif ours != theirs:
        yield path[1:], ours, theirs


def _spellings(*folders: Path) -> re.Pattern[str]:
    """An error message can hold a path as it is, with forward slashes, or escaped."""
    forms = (
        form
        for each in folders
        if each != each.parent
        for form in (str(each), each.as_posix(), repr(str(each))[1:-1], ascii(str(each))[1:-1])
    )
    return re.compile("|".join(map(re.escape, sorted(forms, key=len, reverse=True))), re.IGNORECASE)


def _without(private: re.Pattern[str], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without(private, inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_without(private, inner) for inner in value]
    return private.sub("~", value) if isinstance(value, str) else value
