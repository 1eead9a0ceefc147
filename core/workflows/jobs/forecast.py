"""Planning steps one after another, each against Live as the earlier ones will leave it."""

from collections.abc import Mapping
from typing import Any, cast

from attrs import asdict, evolve, field, frozen

from ... import Change, Claims, Preview, Proposal, Step, Subcommand, from_wire
from ...live import properties
from ...live.controls import SetupChange
from ...live.world import LiveContext, LiveWorld
from . import made
from .foreseen import Foreseen

_NOTHING = Preview(proposal=Proposal(summary="", data=None), claims=Claims(), leaves=())


@frozen
class Planned:
    """A job binds what each step showed."""

    summary: str
    step: Step
    preview: Preview = field(eq=False, repr=False, default=_NOTHING)

    @property
    def name(self) -> str:
        return self.step.call.tool


class Forecast:
    def __init__(self, context: LiveContext):
        self._commands, self._world = context.commands, Foreseen(context.world)
        self.planned: list[Planned] = []

    @property
    def world(self) -> LiveWorld:
        return cast(LiveWorld, self._world)

    def plan(self, tool: str, arguments: Mapping[str, Any]) -> Planned:
        """Raises `Refusal` if it could not start now, after the steps that have been added."""
        world = self._world
        world.guessed, world.named = False, {}
        preview = self._commands.preview(tool, arguments, self.world)
        proposal = preview.proposal
        refs = {**{target.id: target.ref for target in proposal.targets}, **world.named}
        changes = tuple(map(self._as_foreseen, proposal.changes))
        sure = not world.guessed and changes == proposal.changes
        shown = tuple(map(_unless_linked, changes))
        call = Subcommand(tool, by_ref(arguments, refs), shown, proposal.summary if sure else None)
        leaves = (*preview.leaves, *_setup_left(proposal.details))
        return Planned(proposal.summary, Step(call, tuple(preview.claims.needs), leaves), preview)

    def add(self, *steps: Planned) -> None:
        for each in steps:
            self.planned.append(each)
            targets, leaves = each.preview.proposal.targets, each.step.leaves
            self._world.leave(leaves, made.foresee(self.world, len(self.planned), leaves, targets))

    def _as_foreseen(self, change: Change) -> Change:
        """A tool that reads Live's own objects sees them as they are now."""
        if change.target in self._world.made:
            return evolve(change, before=None)
        if change.fact in self._world.properties:
            before = self._world.value_of(change)
            return (
                change if properties.same(before, change.before) else evolve(change, before=before)
            )
        return change


def _unless_linked(change: Change) -> Change:
    """Linked tracks share their arm, and Live does not show links. So it may be done already."""
    writes_an_arm = change.fact == "track.armed" and change.before != change.intended
    return evolve(change, before=None) if writes_an_arm else change


def _setup_left(details: Mapping[str, Any]) -> list[Change]:
    """A plan that shows a `setup` leaves the transport's controls so."""
    if "setup" not in details:
        return []
    ours = asdict(from_wire(details["setup"], SetupChange).ours)
    return [Change(f"setup.{name}", None, value) for name, value in ours.items()]


def by_ref(value: Any, refs: Mapping[str, str]) -> Any:
    """A position can come to mean another track or clip before the step starts."""
    if isinstance(value, Mapping):
        return {key: each if key == "name" else by_ref(each, refs) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [by_ref(each, refs) for each in value]
    if not isinstance(value, str):
        return value
    track, colon, slot = value.partition(":")
    return refs.get(value) or refs.get(track, track) + colon + slot
