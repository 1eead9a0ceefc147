"""Between a selftest and the simulator: which of its measurements are switches, and their file."""

import json
from dataclasses import fields
from os import PathLike
from pathlib import Path
from reprlib import repr as brief
from typing import Any

from attrs import evolve

from ..adapters.client.errors import PunchinError
from ..remote_script.setup.selftest.habits import Habits
from ..remote_script.setup.selftest.report import FORMAT
from ..simulator import Switches

_MOST_BYTES = 1_000_000
_CHOICES: dict[str, tuple[Any, ...]] = {
    each.name: (each.default, *each.metadata["others"]) for each in fields(Switches)
}
# The switches that are measured on a scale. Any other must have one of its listed settings.
_RANGES = {
    "timer_period_ms": (1, 1000),
    "deferred_ticks": (1, 100),
    "pre_roll_frames": (0, 1_000_000),
    "song_length_padding": (1.0, 10_000.0),
    "song_time_lag_seconds": (0.0, 5.0),
    "recording_lag_seconds": (0.0, 5.0),
    "growing_clip_listed_after_seconds": (0.0, 5.0),
}


class NotAReport(PunchinError, ValueError):
    """The file is no selftest report, or is one that this release cannot use."""


def fit_to_simulator(habits: Habits) -> Habits:
    """Keep what the simulator can imitate, and give a reason for each of its other switches."""
    switches = {name: to for name, to in habits.switches.items() if _fits(name, to)}
    unfit = {
        name: f"Live showed {to!r}, which the simulator cannot imitate."
        for name, to in habits.switches.items()
    }
    reasons = dict.fromkeys(_CHOICES, "The selftest has no probe for it.")
    reasons |= habits.not_measured | unfit
    left = {name: why for name, why in reasons.items() if name not in switches}
    return evolve(habits, switches=switches, not_measured=left)


def read_switches(report: str | PathLike[str]) -> dict[str, Any]:
    """The switches that a selftest measured, as arguments for `Switches`."""
    path = Path(report)

    def refuse(found: str) -> NotAReport:
        return NotAReport(f"Cannot take switches from {str(path)!r}: {found}")

    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
        content = json.loads(data) if len(data) <= _MOST_BYTES else None
    except OSError as error:
        raise refuse(f"{error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise refuse(f"it is not JSON ({error}).") from None
    if not isinstance(content, dict) or not content.keys() >= {"passed", "steps"}:
        raise refuse("it is not a report of `punchin selftest`.")
    if content.get("format") != FORMAT:
        raise refuse("another release of Punchin wrote it. Run `punchin selftest` again.")
    if not isinstance(switches := content.get("switches"), dict):
        raise refuse("it has no switches.")
    switches = {name: tuple(to) if type(to) is list else to for name, to in switches.items()}
    for name, to in switches.items():
        if name not in _CHOICES:
            raise refuse(f"this release has no switch {brief(name)}.")
        if not _fits(name, to):
            raise refuse(f"{name} cannot be {brief(to)}.")
    return switches


def _fits(name: str, value: Any) -> bool:
    if name == "live_version":
        whole = type(value) is tuple and [type(part) for part in value] == [int] * 3
        return whole and value >= min(_CHOICES[name])
    if name in _RANGES:
        least, most = _RANGES[name]
        return type(value) in (int, type(least)) and least <= value <= most
    return any(type(value) is type(each) and value == each for each in _CHOICES[name])
