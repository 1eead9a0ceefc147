"""The random check of Punchin on a simulated Live."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import asdict
from os import PathLike, fspath
from random import Random
from typing import Any

from ...core import Code
from ...core.kernel import refusals
from ...core.live import codes
from ...simulator import LiveSet, Switches, builtin_set
from ..extensions import Sources, listed, load_extensions
from ..simulation import SetSource, open_set
from . import specs
from .harness.script import Script, spell
from .scenario import Scenario
from .search import command_rules, fault_rules
from .search.report import Report
from .search.sets import generated_set
from .specs.extensions import rules_of

_RULES = (*specs.RULES, *command_rules.RULES, *fault_rules.RULES)


def check_live(
    live_set: SetSource = None,
    *,
    seconds: float | None = 30.0,
    steps: int | None = None,
    seed: int | None = None,
    switches: Mapping[str, Any] | None = None,
    extensions: Sources = (),
    shrink: bool = True,
    progress: Callable[[Report], object] = lambda _: None,
) -> Report:
    """Play random scenarios until either budget is spent. Raises `Violation`, with its script.

    With no `live_set`, they use the built-in Set and generated ones. `switches` pins some of
    the simulator's switches by name, and each scenario draws the rest. `progress` gets the report
    after each scenario, and so is the way to see the figures of a run that fails.
    """
    from .search.runner import search

    pinned = dict(switches or {})
    Switches(**pinned)  # refuses an unknown name before the search begins
    sources = listed(extensions)
    added = load_extensions(sources)
    paths = [fspath(each) for each in sources if isinstance(each, str | PathLike)]
    added_code = repr(paths) if len(paths) == len(sources) else "extensions"
    more = [f"extensions={added_code}"] if sources else []
    own_set = None if live_set is None else open_set(live_set)
    own_code = "live_set" if isinstance(live_set, LiveSet | None) else repr(fspath(live_set))

    def begin(rng: Random) -> Script:
        number = None if own_set or rng.random() < 0.25 else rng.randrange(10**6)

        def open_scenario(options: Mapping[str, Any]) -> Scenario:
            made = deepcopy(own_set) or (builtin_set() if number is None else generated_set(number))
            return Scenario(made, switches=Switches(**pinned, **options), extensions=sources)

        code = own_code if own_set else "" if number is None else f"generated_set({number})"
        drawn = {name: to for name, to in _random_switches(rng).items() if name not in pinned}
        return Script(
            open_scenario, lambda options: _heading(code, pinned | {**options}, more), drawn
        )

    found = (*vars(refusals).values(), *vars(codes).values())
    names = (code.name for code in found if isinstance(code, Code))
    report = Report.blank(added.catalogue, seed, refusals=names, more_faults=["set_load"])
    rules = (*_RULES, *rules_of(added))
    return search(
        report, begin, rules, seconds=seconds, steps=steps, shrinking=shrink, progress=progress
    )


def _random_switches(rng: Random) -> dict[str, Any]:
    share, defaults = rng.choice((0.0, 0.3, 1.0)), asdict(Switches())
    drawn = asdict(Switches.random(rng)).items()
    return {name: to for name, to in drawn if rng.random() < share and to != defaults[name]}


def _heading(set_code: str, switches: Mapping[str, Any], more: list[str]) -> str:
    names = "Scenario, generated_set" if set_code.startswith("generated_set") else "Scenario"
    imports = [f"from punchin.testing.checks import {names}"]
    arguments = [set_code] if set_code else []
    if switches:
        imports.insert(0, "from punchin.simulator import Switches")
        arguments.append(f"switches={spell('Switches', **switches)}")
    return "\n".join([*imports, "", f"with Scenario({', '.join(arguments + more)}) as s:"])
