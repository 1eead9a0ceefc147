"""The random check of a catalogue of your own, over a world of your own."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any

from ...core import Catalogue, Workflow, World
from .harness.script import Recorder, Script
from .harness.virtual_host import CALL_FAULTS
from .harness.world import OnEnding, OnWorld, WorldScenario
from .search import fault_rules
from .search.report import Report
from .tables import check_table

_ENOUGH_TO_SUCCEED = 20
_HEADING = """from punchin.testing.checks import WorldScenario

with WorldScenario(catalogue, world{}) as s:"""


def check_catalogue(
    catalogue: Catalogue,
    world: Callable[[], World],
    calls: Iterable[tuple[str, Mapping[str, Any]]],
    *,
    meddling: Sequence[OnWorld] = (),
    invariants: Sequence[OnWorld] = (),
    at_rest: Sequence[OnWorld] = (),
    endings: Mapping[str, OnEnding] | None = None,
    patience: float = 60.0,
    seconds: float | None = None,
    steps: int | None = 2000,
    seed: int | None = None,
) -> Report:
    """Check every table, then mix `calls` (tool and arguments) with faults and meddling.

    Raises `Violation`, with a shrunk script. The other arguments are `WorldScenario`'s.
    A call for a handle that leaves out the ID, such as an input of your own, goes to a recent one.
    """
    from .search.runner import search

    examples = [(catalogue[tool], dict(arguments)) for tool, arguments in calls]
    if not any(isinstance(tool, Workflow) for tool, _ in examples):
        raise ValueError("calls needs at least one call of a workflow.")
    for workflow in catalogue.workflows.values():
        check_table(workflow)
    makers = {each.handle.noun: name for name, each in catalogue.workflows.items() if each.handle}

    # A crash in mid-command is what `at_rest` is for, so that is not left to chance.
    unkilled = [each for each in examples if at_rest and each[0].writes and not each[0].follows]

    def meddle(s: Any, rng: Random) -> None:
        if meddling:
            s.meddle(rng.randrange(len(meddling)))

    def command(s: Recorder, rng: Random) -> None:
        def trouble(client: int) -> None:
            later = s.when(writes=rng.randint(1, 2), ticks=rng.randint(0, 3))
            match rng.randrange(8):
                case 0 | 1:
                    fault_rules.plant(s, rng, client)
                case 2 | 3:
                    s.fail_effect(rng.choice(list(CALL_FAULTS)), at=rng.randint(1, 2))
                case 4:
                    meddle(rng.choice((s, later)), rng)
                case 5:
                    fault_rules.disrupt(later, rng)
                case 6 if at_rest:
                    later.kill()

        if unkilled:
            tool, arguments = unkilled.pop(0)
            if catalogue.is_guarded(tool.name):
                s.when(writes=1, ticks=1).kill()
                s.run("killed", tool.name, **arguments)
                s.wait(0.1)
        tool, arguments = rng.choice(examples)
        if tool.follows and (handle := fault_rules.recent_label(s, rng, makers.get(tool.follows))):
            arguments = {f"{tool.follows}Id": handle, **arguments}
        if catalogue.is_guarded(tool.name):
            fault_rules.attempt(s, rng, tool.name, arguments, trouble)
        else:
            s.call(tool.name, **arguments)

    options: dict[str, Any] = {"meddling": meddling, "invariants": invariants}
    options |= {"at_rest": at_rest, "endings": endings}
    heading = _HEADING.format("".join(f", {name}={name}" for name in options if options[name]))
    options["patience"] = patience
    script = Script(lambda _: WorldScenario(catalogue, world, **options), lambda _: heading)
    report = Report.blank(catalogue, seed)
    moves = (*[command] * 5, meddle, *fault_rules.RULES)
    search(report, lambda _: script, moves, seconds=seconds, steps=steps)
    if not report.writes:
        raise ValueError(f"No call ever wrote, so nothing was checked: {report.refusals.reached}.")
    for tool, outcomes in report.commands.items():
        if outcomes.total() >= _ENOUGH_TO_SUCCEED and not outcomes["applied"]:
            raise ValueError(f"No {tool} ever ended as planned: {dict(outcomes)}.")
    return report
