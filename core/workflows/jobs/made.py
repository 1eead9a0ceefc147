"""The track or clip that a step makes: as it is foreseen, and as it is found afterwards."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from attrs import evolve, frozen

from ... import Change, Refusal, Target
from ...live import notes, properties
from ...live.destinations import on_timeline
from ...live.observations import Clip, Range, Span, Track
from ...live.world import LiveWorld

_PLACEHOLDER = re.compile(r"(?:step-|made@)([0-9]{1,3})")
_MAKES = ("song.track_name", "slot.", "timeline.")


def placeholder(step: int) -> str:
    """What stands for its ref until it exists. Callers write `step-N`."""
    return f"made@{step}"


def placeholder_in(name: str) -> str | None:
    match = _PLACEHOLDER.fullmatch(name)
    return match and placeholder(int(match[1]))


@frozen(kw_only=True)
class Made:
    """A new `track`, or new clips `on` one. Only the first copy is a `clip` that steps can name."""

    step: int
    name: str
    track: Track | None = None
    on: str | None = None
    slots: tuple[int, ...] = ()
    span: Span | None = None
    clip: Clip | None = None
    same_notes_as: str | None = None

    @property
    def ref(self) -> str:
        return placeholder(self.step)


def _making(changes: Iterable[Change]) -> list[Change]:
    return [change for change in changes if change.fact.startswith(_MAKES) and change.at]


def foresee(
    world: LiveWorld, step: int, changes: Sequence[Change], targets: Sequence[Target]
) -> Made | None:
    if not (making := _making(changes)):
        return None
    first, ref = making[0], placeholder(step)
    facts = {c.fact.partition(".")[2]: c.intended for c in changes if c.at == first.at}
    if first.target is None:
        name, id = first.intended, f"track-{int(first.at[0])}"
        track = Track(id=id, ref=ref, name=name, type=facts.get("track_type", "midi"))
        return Made(step=step, name=name, track=track)
    sources = (world.find_clip(target.ref) for target in targets if ":" in target.id)
    source = next(sources, None)
    made = Made(step=step, name=facts.get("name", source.name if source else ""), on=first.target)
    if first.fact.startswith("slot."):
        made = evolve(made, slots=tuple(dict.fromkeys(int(change.at[0]) for change in making)))
    else:
        start = first.at[0]
        end = (source and on_timeline(world, source, start).end) or first.at[-1]
        kind = "audio" if world.track(first.target).type == "audio" else "midi"
        where: dict[str, Any] = {
            "start_beats": start,
            "end_beats": end,
            "length_beats": end - start,
        }
        made = evolve(made, span=Span(id=ref, ref=ref, name=made.name, type=kind, **where))
    return _as_a_copy(world, made, source, facts.get("phrase")) if source else made


def _as_a_copy(world: LiveWorld, made: Made, source: Clip, phrase: object) -> Made:
    span = made.span and Range(made.span.start_beats, made.span.end_beats)
    copy = evolve(
        source,
        id=f"{made.on}:{made.ref}",
        ref=made.ref,
        name=made.name,
        slot=made.slots[0] if made.slots else None,
        timing=evolve(source.timing, timeline=span),
    )
    try:
        alike = source.type == "midi" and phrase == notes.fingerprint(world.notes(source.ref)[1])
    except Refusal:
        alike = False
    return evolve(made, clip=copy, same_notes_as=source.ref if alike else None)


def find(world: LiveWorld, changes: Iterable[Change], made: dict[str, str]) -> str | None:
    """The ref of what a step has just made, given what `made` says of the steps before it."""
    if not (making := _making(changes)):
        return None
    first = making[0]
    if first.target is None:
        found = world.find_track(f"track-{int(first.at[0])}")
    else:
        in_slot = first.fact.startswith("slot.")
        look = properties.clip_in_slot if in_slot else properties.clip_starting_at
        found = look(world, made.get(first.target, first.target), first.at[0])
    return found and found.ref
