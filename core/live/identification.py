"""Finding a recorded command's targets again. Refs die with their run."""

from collections.abc import Iterable

from ..kernel.codec import from_wire
from ..kernel.ports import locate
from ..kernel.projections import Projection
from ..kernel.proposals import Change, Target
from ..kernel.refusals import INVALID_ARGUMENTS, Code, Refusal
from .world import LiveContext, LiveWorld

_SHORTEST_PREFIX = 4


def in_full(context: LiveContext, given: str, unknown: Code) -> str:
    """A command's ID, from all of it or from the start of a recent one."""
    given = given.strip().lower()
    if locate(given) or len(given) < _SHORTEST_PREFIX:
        return given
    recent = (plan.command for plan in context.history.archive.latest("plan"))
    found = {command for command in recent if command.startswith(given)}
    if len(found) > 1:
        raise Refusal(INVALID_ARGUMENTS(f"{len(found)} commands start with {given!r}."))
    if not found:
        older = "An older one needs its full ID."
        raise Refusal(unknown(f"No recent command starts with {given!r}. {older}"))
    return found.pop()


class CannotIdentify(LookupError):
    """Its message completes a sentence such as "Cannot tell: ..."."""


def refs_now(
    context: LiveContext, recorded: Projection, changes: Iterable[Change]
) -> dict[str, str]:
    """Each target's ref, by its ref then. After a restart, the same name in its place must do."""
    targets, changes = from_wire(recorded.targets, tuple[Target, ...]), tuple(changes)
    if context.history.of_this_run(recorded.id):
        return {target.ref: target.ref for target in targets}
    if not recorded.world:
        raise CannotIdentify("it was planned in a Set that had never been saved.")
    if (opened := context.world.identity()) != recorded.world:
        now = repr(opened) if opened else "an unsaved Set"
        raise CannotIdentify(f"it was planned in {recorded.world!r}, and Live now has {now} open.")
    inputs = [(c.before, c.intended) for c in changes if c.fact == "routing.input_type"]
    if any(str(port).startswith("track@") for pair in inputs for port in pair):
        raise CannotIdentify("its input was another track, known only by a ref of that run.")
    # A copy's source is left out: the copy itself can have renumbered it.
    changed = {change.target for change in changes}
    needed = (target for target in targets if target.ref in changed or ":" not in target.id)
    return {target.ref: namesake_in_place(context.world, target) for target in needed}


def namesake_in_place(world: LiveWorld, target: Target) -> str:
    track, _, clip = target.id.partition(":")
    try:
        found = world.clip(track, target.id) if clip else world.track(track)
    except Refusal as refusal:
        raise CannotIdentify(str(refusal)) from None
    if found.name != target.name:
        raise CannotIdentify(f"{target.id} was {target.name!r} and is now {found.name!r}.")
    return found.ref
