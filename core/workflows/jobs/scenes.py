"""An empty slot has no ref, so a step that fills one is bound to the slot's scene."""

from collections.abc import Iterable, Iterator

from ... import CommandSequence, Step
from ...live.world import LiveWorld


def _rows(steps: Iterable[Step]) -> Iterator[int]:
    changes = (change for step in steps for change in step.leaves)
    return (int(change.at[0]) for change in changes if change.fact.startswith("slot."))


def of_slots(world: LiveWorld, steps: Iterable[Step]) -> dict[str, str | None]:
    """The scene that is now in each row where one of these steps fills a slot."""
    rows = set(_rows(steps))
    scenes = dict(enumerate(world.watched().scenes())) if rows else {}
    return {str(row): scenes.get(row) for row in sorted(rows)}


def moved(world: LiveWorld, job: CommandSequence) -> str | None:
    for row, scene in of_slots(world, (job.steps[index] for index in job.later)).items():
        if scene != job.found["scenes"][row]:
            return f"The scenes have changed, so slot {row} is no longer the one that was planned."
    return None
