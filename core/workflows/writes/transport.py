"""Starting playback."""

from typing import Literal

from attrs import field, frozen

from ... import Change, Claims, Effect, Proposal, argument
from ...live import controls, guards
from ...live.controls import START, TRANSPORT
from ...live.observations import Transport
from ...live.ruler import Ruler, ruler_of
from ...live.world import LiveContext
from .declaring import simple_write, write, writing
from .machine import Writes


@frozen
class Play:
    from_: Literal["start", "continue"] = argument(
        "The start marker, or where playback last stopped.",
        default="start",
        metadata={"wire": "from"},
    )


@frozen
class Playing:
    transport: Transport
    link_wait: float = field(eq=False)
    ruler: Ruler = field(eq=False)


def _bind_play(context: LiveContext, _: Play) -> Playing:
    link_wait = controls.link_wait_seconds(context.world.music())
    return Playing(context.world.transport(), link_wait, ruler_of(context))


def _propose_play(request: Play, bound: Playing) -> Proposal[Writes]:
    transport, from_marker = bound.transport, request.from_ == "start"
    play = Effect("start_playing" if from_marker else "continue_playing")
    where = bound.ruler.at(transport.setup.start_marker) if from_marker else "where it stopped"
    return writing(
        write(
            [play], Change("transport.playing", transport.playing, True), patience=bound.link_wait
        ),
        summary="Live is already playing." if transport.playing else f"Play from {where}.",
        leaves_alone="The loop, record and every clip.",
    )


TRANSPORT_PLAY = simple_write(
    name="transport_play",
    description="Start playback, with record off. Launched Session clips resume too.",
    arguments=Play,
    bind=_bind_play,
    guard=lambda _, bound: guards.not_recording(bound.transport),
    propose=_propose_play,
    claims=lambda _: Claims([TRANSPORT, START], [TRANSPORT]),
    reads_hints=True,
)
