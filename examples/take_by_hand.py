"""Machines need no engine, clock or Live. This drives a take from made-up observations."""

from typing import Any

from punchin.core import Call, Confirmed, Observed, Performed, Target
from punchin.core.live.observations import Setup, Span, Transport
from punchin.core.workflows.take.machine import TAKE
from punchin.core.workflows.take.state import Take, TakeSeen

punch = Setup(loop_start=8, loop_length=4, start_marker=8, punch_in=True, punch_out=True)
bass = Target(id="track-0", ref="bass", name="Bass")
clip = Span(id="", ref="", name="", start_beats=8, end_beats=12, length_beats=4, type="midi")


def seen(*clips: Span, **transport: Any) -> Observed[TakeSeen]:
    return Observed(TakeSeen(Transport(setup=punch, **transport), clips=clips))


take = Take(track=bass, start=8, end=12, setup=punch, wanted=punch, playhead=8)
state, effects = TAKE.start(take), []
for given in [
    Confirmed(),
    Performed(),
    seen(),
    Performed((Call("set_record"),)),
    seen(record=True, playing=True, position=8),
    seen(record=True, playing=True, position=12),
    Performed(),
    seen(clip),
    seen(clip),
]:
    decision = TAKE.decide(state, given)
    assert decision
    state = TAKE.evolve(state, decision.event)
    effects += [effect.name for effect in decision.effects]

assert state.phase == "stopped" and state.data.range_covered
assert effects == ["set_record", "stop_playing", "set_record"]
