"""What a random check did, and what it did not get to."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from random import SystemRandom
from typing import Any, Self

from attrs import define, field

from ....core import Catalogue
from ..errors import Violation
from ..harness.virtual_host import FAULTS
from ..oracle.engine import row_names


@define
class Coverage:
    """`counts` says how often each thing was reached, of those that are `known`."""

    known: tuple[str, ...] = field(converter=lambda names: tuple(dict.fromkeys(names)))
    counts: Counter[str] = field(factory=Counter)

    @property
    def reached(self) -> list[str]:
        return sorted(self.counts)

    @property
    def missed(self) -> list[str]:
        return [name for name in self.known if name not in self.counts]

    def __str__(self) -> str:
        return f"{len(self.counts)} of {len(self.counts) + len(self.missed)}"


@define
class Report:
    seed: int
    transitions: Coverage
    refusals: Coverage
    faults: Coverage
    # For each tool, how its commands that started came out.
    commands: defaultdict[str, Counter[str]] = field(factory=lambda: defaultdict(Counter))
    scenarios: int = 0
    steps: int = 0
    writes: int = 0
    seconds: float = 0.0
    violation: Violation | None = None

    @classmethod
    def blank(
        cls,
        catalogue: Catalogue,
        seed: int | None,
        *,
        refusals: Iterable[str] = (),
        more_faults: Iterable[str] = (),
    ) -> Self:
        """With all that a search of `catalogue` could reach, and a new seed if none is given."""
        return cls(
            SystemRandom().getrandbits(32) if seed is None else seed,
            transitions=Coverage(row_names(catalogue)),
            refusals=Coverage(refusals),
            faults=Coverage((*FAULTS, *more_faults)),
        )

    @property
    def coverage(self) -> dict[str, Coverage]:
        return {"transitions": self.transitions, "refusals": self.refusals, "faults": self.faults}

    def as_json(self) -> dict[str, Any]:
        figures = ("seed", "scenarios", "steps", "writes", "seconds")
        found = self.violation
        return {
            "passed": found is None,
            **{name: getattr(self, name) for name in figures},
            **{
                name: {"reached": dict(sorted(each.counts.items())), "missed": each.missed}
                for name, each in self.coverage.items()
            },
            "commands": {tool: dict(each) for tool, each in sorted(self.commands.items())},
            "violation": found
            and {"invariant": found.invariant, "message": found.message, "script": found.script},
        }

    def __str__(self) -> str:
        return (
            f"{self.steps:,} steps and {self.writes:,} writes in {self.scenarios:,} scenarios, "
            f"{self.seconds:.0f} s, seed {self.seed}."
        )
