"""How a reversal is observed and reported, and its tools."""

from typing import Any

from attrs import asdict

from ... import Snapshot, State, Workflow
from ...live import destinations
from ...live.world import LiveContext
from . import plan
from .explanation import EXPLANATION
from .machine import REVERSAL
from .receipt import ReversalReceipt
from .state import Reversal, ReversalSeen


def observe(context: LiveContext, state: State[Reversal]) -> ReversalSeen:
    world, reversal = context.world, state.data
    track = world.find_track(reversal.track.ref)
    if state.phase == "finding_copy" and reversal.copy_to and track:
        clip, launching = reversal.copy_to.clip(world), plan.others_launching(world, track)
    else:
        clip, launching = world.find_clip(reversal.clip.ref), ()
    packed = world.notes(clip.ref)[1] if clip and clip.type == "midi" else b""
    return ReversalSeen(world.transport(), track, clip, packed, launching)


def report(now: Snapshot[Reversal, ReversalSeen]) -> ReversalReceipt:
    reversal = now.data
    return ReversalReceipt(
        write_requested=reversal.write_requested,
        native_returned=reversal.native_returned,
        error=reversal.error,
        observation_error=reversal.observation_error,
        window=reversal.window,
        copy=reversal.copy,
        **asdict(reversal.findings, recurse=False),
    )


_RUNNING: dict[str, Any] = {
    "result": ReversalReceipt,
    "claims": lambda bound: destinations.claims(bound.track, bound.destination),
    "machine": REVERSAL,
    "seen": ReversalSeen,
    "observe": observe,
    "report": report,
    "explanation": EXPLANATION,
    "succeeded": lambda state: bool(state.data.findings.reversal_verified) and not state.data.error,
}
REVERSE_PHRASE = Workflow(
    name="reverse_midi_phrase",
    description=(
        "Reverse the notes in a window of a MIDI clip, by default in a new named copy, under one "
        "plan. Notes that cross the window, or a new same-pitch overlap, refuse. A new plan after "
        "a lost reply can reverse it back: confirm the same token again instead."
    ),
    arguments=plan.ReversePhrase,
    bind=plan.bind,
    guard=plan.guard,
    propose=plan.propose,
    **_RUNNING,
)
TRANSFORM_NOTES = Workflow(
    name="transform_midi_notes",
    description=(
        "Reverse exact notes of the given clip in place, keeping their IDs, in one undo step. To "
        "keep the original, use reverse_midi_phrase."
    ),
    arguments=plan.TransformNotes,
    bind=lambda context, request: plan.bind(context, request.in_place),
    guard=lambda request, bound: plan.guard(request.in_place, bound),
    propose=lambda request, bound: plan.propose(request.in_place, bound),
    **_RUNNING,
)
