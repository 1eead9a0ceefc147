"""Auditioning a passage: return its tracks, loop it, and play."""

from collections.abc import Iterator

from attrs import evolve, field, frozen

from ... import (
    Change,
    Claims,
    CommandSequence,
    Explanation,
    Outlook,
    Proposal,
    Reply,
    SequenceSeen,
    Snapshot,
    State,
    Step,
    Subcommand,
    Workflow,
    argument,
    sequence,
    to_wire,
)
from ...live import controls, guards, leftovers, properties
from ...live.controls import SEQUENCE, TRANSPORT
from ...live.guards import Blockers
from ...live.limits import MAX_RETURNED_TRACKS
from ...live.meanings import END, START, TRACK
from ...live.observations import Setup, Track, Transport
from ...live.ruler import Ruler, ruler_of
from ...live.world import LiveContext
from . import reverts
from .machine import Attempt, unmet
from .receipt import WriteReceipt
from .setup import ON_THE_SETUP_MACHINE, SetupMoves, moving


@frozen
class Passage:
    start_beats: float
    end_beats: float


def _looping(passage: Passage, transport: Transport) -> SetupMoves:
    start, length = passage.start_beats, max(passage.end_beats - passage.start_beats, 1.0)
    wanted = {"loop": True, "loop_start": start, "loop_length": length, "start_marker": start}
    setup = evolve(transport.setup, **wanted)
    return moving(transport, setup, wanted, marker_last=True, leads_to_sound=True)


def _guard_loop(passage: Passage, transport: Transport) -> Blockers:
    yield from guards.fits_loop_brace(passage.start_beats, passage.end_beats, transport)
    yield from guards.idle(transport)


def _propose_loop(passage: Passage, transport: Transport) -> Proposal[SetupMoves]:
    data = _looping(passage, transport)
    summary = f"Loop beats {passage.start_beats:g} to {passage.end_beats:g}."
    return Proposal(summary=summary, changes=data.changes, data=data)


LOOP_PASSAGE = Workflow(
    name="loop_passage",
    description="Put the loop and the start marker on a passage, for an audition.",
    arguments=Passage,
    bind=lambda context, _: context.world.transport(),
    guard=_guard_loop,
    propose=_propose_loop,
    **ON_THE_SETUP_MACHINE,
)


@frozen
class Audition:
    track_ids: tuple[str, ...] = argument(
        "1 to 64 ordinary tracks to hear from the Arrangement.", means=TRACK
    )
    start_beats: float = argument("In quarter notes of song time.", means=START)
    end_beats: float = argument("1 to 512 beats later.", means=END)

    @property
    def passage(self) -> Passage:
        return Passage(self.start_beats, self.end_beats)


@frozen(kw_only=True)
class Auditioning:
    targets: tuple[Track, ...]
    transport: Transport
    other_overrides: tuple[str, ...]
    ruler: Ruler = field(eq=False)
    users_setup: Setup = field(eq=False)
    setup_keys: tuple[str, ...] = field(eq=False)


def _bind(context: LiveContext, request: Audition) -> Auditioning:
    guards.require(guards.one_to(MAX_RETURNED_TRACKS, request.track_ids, "tracks"))
    world = context.world
    targets = {track.ref: track for track in map(world.track, request.track_ids)}
    others = (track for track in world.tracks() if track.ref not in targets and not track.is_group)
    transport = world.transport()
    return Auditioning(
        targets=tuple(targets.values()),
        transport=transport,
        other_overrides=tuple(track.name for track in others if track.arrangement_override),
        ruler=ruler_of(context),
        users_setup=controls.users_setup(context, transport.setup),
        setup_keys=controls.setup_keys(context),
    )


def _guard(request: Audition, bound: Auditioning) -> Blockers:
    yield from _guard_loop(request.passage, bound.transport)
    for track in bound.targets:
        if track.arrangement_override is False or track.is_group:
            yield from guards.ordinary(track)
        else:
            yield from guards.returnable(track)


def _calls(request: Audition, bound: Auditioning, looping: SetupMoves) -> Iterator[Subcommand]:
    if refs := [track.ref for track in bound.targets if track.arrangement_override]:
        returned = tuple(Change("track.arrangement_override", True, False, ref) for ref in refs)
        yield Subcommand("return_tracks_to_arrangement", {"trackIds": refs}, returned)
    yield Subcommand(LOOP_PASSAGE.name, to_wire(request.passage), looping.changes)
    yield Subcommand("transport_play", {}, (Change("transport.playing", False, True),))


def _changes(data: CommandSequence) -> tuple[Change, ...]:
    return tuple(change for step in data.steps for change in step.call.changes or ())


def _propose(request: Audition, bound: Auditioning) -> Proposal[CommandSequence]:
    looping = _looping(request.passage, bound.transport)
    untouched = {"setupReached": to_wire(bound.transport.setup)}
    data = CommandSequence.of(*map(Step, _calls(request, bound, looping)), found=untouched)
    setup = controls.setup_details(bound.users_setup, looping.wanted)
    passage = bound.ruler.between(request.start_beats, request.end_beats)
    others = ", ".join(map(repr, bound.other_overrides))
    returned = "".join(
        f" Return {t.name!r} first." for t in bound.targets if t.arrangement_override
    )
    return Proposal(
        summary=f"Loop beats {passage} and play.{returned}",
        targets=tuple(track.target for track in bound.targets),
        changes=_changes(data),
        leaves_alone="Mute, solo and other tracks, which sound too. The loop stays afterwards, "
        "until it is restored.",
        warnings=(f"The Session still overrides {others}.",) if others else (),
        details={"setup": setup},
        marks=dict.fromkeys(bound.setup_keys, setup),
        data=data,
    )


def _claims(bound: Auditioning) -> Claims:
    claimed = [TRANSPORT, *(track.ref for track in bound.targets)]
    return Claims([*claimed, SEQUENCE], claimed)


def _outlook(context: LiveContext, data: CommandSequence) -> Outlook:
    ids = (result.command_id for result in data.results)
    receipts = [context.commands.view(id).receipt or {} for id in ids if id]
    of_the_loop = next((each for each in receipts if "setupReached" in each), data.found)
    found = {
        "observed": [properties.read(context.world, change) for change in _changes(data)],
        "setupReached": of_the_loop["setupReached"],
        "error": next(filter(None, (each.get("error") for each in receipts)), None),
    }
    return Outlook(found=found)


def _attempt(data: CommandSequence, ended: bool) -> Attempt:
    changes, found = _changes(data), data.found if ended else {}
    observed = tuple(found["observed"]) if "observed" in found else None
    wrong = unmet(changes, observed) if observed else ""
    error = found.get("error") or data.reason or (wrong and f"Changed meanwhile: {wrong}.") or None
    every_step_ran = all(result.wrote or result.outcome == "applied" for result in data.results)
    return Attempt(
        changes=changes,
        write_requested=any(result.wrote for result in data.results),
        verified=bool(observed) and not wrong and every_step_ran,
        observed=observed,
        error="Stopped early by a stop or a cancel." if data.cancelled else error,
    )


def _report(now: Snapshot[CommandSequence, SequenceSeen]) -> Reply:
    ended = now.outcome != "pending"
    reached = now.data.found.get("setupReached") if ended else None
    return _attempt(now.data, ended).receipt(setup_reached=reached)


def _succeeded(state: State[CommandSequence]) -> bool:
    attempt = _attempt(state.data, ended=True)
    return attempt.verified and not attempt.error


AUDITION = Workflow(
    name="audition_arrangement_passage",
    description=(
        "From a stopped transport: return the named tracks if they need it, loop a passage and "
        "play it until transport_stop. Only when the user asks to listen. restore_setup puts the "
        "loop back."
    ),
    arguments=Audition,
    result=WriteReceipt,
    bind=_bind,
    guard=_guard,
    propose=_propose,
    claims=_claims,
    machine=sequence.SEQUENCE,
    seen=SequenceSeen,
    observe=sequence.following(_outlook),
    report=_report,
    succeeded=_succeeded,
    refused=sequence.refusal,
    revert=reverts.audition,
    explanation=Explanation(leftovers=(leftovers.SETUP,)),
)
