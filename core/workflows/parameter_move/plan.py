"""Planning a move: what it binds, what stands in its way, and what it offers to do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attrs import field, frozen

from ... import Change, Code, Proposal, Target
from ...live import codes
from ...live.guards import Blockers
from ...live.limits import MAX_PASSAGE_BEATS
from .state import Move, MoveRequest, Moving, Parameter

if TYPE_CHECKING:
    from Live.DeviceParameter import DeviceParameter

_MOST_SECONDS = 300.0

AUTOMATED = Code("control_automated", "Remove its automation in Live, or choose another track.")
MAY_BE_AUTOMATED = Code(
    "automation_hidden",
    "Hand the track back to the Arrangement, or allow this if the control has no automation.",
)
DISABLED = Code("control_disabled", "Free it from its macro or Max device in Live.")
MOVING = Code("control_moving", "Wait for that to end, or cancel it.")
CODES = (AUTOMATED, MAY_BE_AUTOMATED, DISABLED, MOVING)


@frozen(kw_only=True)
class Bound:
    track: Target
    in_session: bool
    parameter: Parameter
    move: Move
    recording: bool
    tempo: float = field(eq=False)


def read_parameter(native: DeviceParameter, ref: str) -> Parameter:
    return Parameter(
        ref=ref,
        name=native.name,
        value=native.value,
        lowest=native.min,
        highest=native.max,
        stepped=native.is_quantized,
        enabled=native.is_enabled,
        automated=native.automation_state != 0,
    )


def guard(request: MoveRequest, bound: Bound) -> Blockers:
    parameter, beats = bound.parameter, request.duration_beats
    what = f"{parameter.name!r} of track {bound.track.name!r}"
    if not 0 <= beats <= min(MAX_PASSAGE_BEATS, _MOST_SECONDS * bound.tempo / 60):
        limit = f"{MAX_PASSAGE_BEATS:g} beats and {_MOST_SECONDS:g} s"
        yield codes.OUT_OF_RANGE(f"It can last {limit}, not {beats:g} beats.").about(
            "durationBeats"
        )
    if not parameter.lowest <= bound.move.to <= parameter.highest:
        limit = f"{parameter.lowest:g} to {parameter.highest:g}"
        yield codes.OUT_OF_RANGE(f"{what} goes from {limit}, not to {bound.move.to:g}.")
    if parameter.automated:
        yield AUTOMATED(f"{what} is automated, and a move would override that.")
    elif bound.in_session and not request.allow_in_session:
        found = f"Live hides whether {what} is automated while the track is in the Session."
        yield MAY_BE_AUTOMATED(found).about(allowInSession=True)
    if not parameter.enabled:
        yield DISABLED(f"{what} is controlled by something else.")
    if bound.recording:
        yield codes.RECORDING("Live is recording, and could write the move as automation.")


def propose(fact: str, request: MoveRequest, bound: Bound) -> Proposal[Moving]:
    track, parameter, move = bound.track, bound.parameter, bound.move
    left_at = parameter.value if move.returns else move.to
    seconds = request.duration_beats * 60 / bound.tempo
    return Proposal(
        summary=move.summary,
        targets=(track,),
        changes=(Change(fact, parameter.value, left_at, track.ref, move.at),),
        leaves_alone="Every other control, and this one once anyone else has moved it.",
        data=Moving(track=track, parameter=parameter, move=move, seconds=seconds),
    )
