"""Preparing a track: arming it, routing it, or adding a new one."""

from typing import Literal

from attrs import evolve, field, frozen

from ... import INVALID_ARGUMENTS, Change, Claims, Effect, Proposal, argument
from ...live import guards, limits, properties
from ...live.choices import choose
from ...live.guards import Blockers
from ...live.meanings import TRACK
from ...live.observations import MONITORING, Choice, Port, Ports, Routing, Track, Transport
from ...live.world import LiveContext
from . import refusals, reverts
from .declaring import edit, in_words, simple_write, write, writing
from .machine import Write, Writes

_REARMS = "A controller such as Push may arm it again: then select another track in Live."

NOT_LISTED_YET = evolve(
    refusals.ROUTING_UNSETTLED,
    remedy="Try again in a few seconds. If this stays, set it in Live.",
)


def _set_track(track: str, setting: str, value: object) -> Effect:
    return Effect("set_track", {"track": track, "setting": setting, "value": value})


@frozen
class OnTrack:
    track: Track
    transport: Transport = field(eq=False)

    def claims(self) -> Claims:
        return Claims([self.track.ref], [self.track.ref])


@frozen
class ArmTrack:
    track_id: str = argument("An audio or MIDI track.", means=TRACK)
    armed: bool = argument("Disarming clears a controller's implicit arm too.")


def _guard_arm(request: ArmTrack, bound: OnTrack) -> Blockers:
    yield from guards.ordinary(bound.track)
    yield from guards.readable(bound.track)
    if request.armed:
        yield from guards.unfrozen(bound.track)
    # Arming while Live records would start recording over the track.
    yield from guards.not_recording(bound.transport)


def _propose_arm(request: ArmTrack, bound: OnTrack) -> Proposal[Writes]:
    track, armed = bound.track, request.armed
    settings = ("arm", "implicit_arm") if track.implicit_arm else ("arm",)
    effects = (_set_track(track.ref, setting, armed) for setting in settings)
    return writing(
        write(effects, Change("track.armed", track.armed, armed, track.ref)),
        summary=f"{'Arm' if armed else 'Disarm'} {track.name!r}.",
        targets=(track.target,),
        leaves_alone="The arm of every track not linked to this one, whatever Exclusive Arm says.",
        warnings={_REARMS: track.implicit_arm},
        details={"implicitArm": True} if track.implicit_arm else {},
    )


ARM_TRACK = evolve(
    simple_write(
        name="arm_track",
        description="Arm or disarm one track. It does not start a recording.",
        arguments=ArmTrack,
        bind=lambda context, request: OnTrack(
            context.world.track(request.track_id), context.world.transport()
        ),
        guard=_guard_arm,
        propose=_propose_arm,
        claims=OnTrack.claims,
    ),
    revert=reverts.arm,
)


@frozen
class SetRouting:
    track_id: str = argument("An audio or MIDI track.", means=TRACK)
    input_type_id: str | None = argument("An ID or name from get_track_routing.", default=None)
    input_channel_id: str | None = argument("Not together with a type.", default=None)
    monitoring: int | str | None = argument("in, auto or off.", default=None)


@frozen
class Routed(OnTrack):
    """`type` and `channel` are the ports that fit the request; a guard wants exactly one."""

    routing: Routing
    type: tuple[Port, ...]
    channel: tuple[Port, ...]
    monitoring: Choice | None
    offered: Ports = field(eq=False)


def _bind_routing(context: LiveContext, request: SetRouting) -> Routed:
    world, asked = context.world, (request.input_type_id, request.input_channel_id)
    track = world.track(request.track_id)
    inputs = Ports((), ()) if asked == (None, None) else world.ports(track.ref, "input")
    return Routed(
        track,
        world.transport(),
        world.routing(track.ref),
        _matching(inputs.types, request.input_type_id),
        _matching(inputs.channels or (), request.input_channel_id),
        choose("monitoring", MONITORING, request.monitoring),
        offered=inputs,
    )


def _matching(ports: tuple[Port, ...], wanted: str | None) -> tuple[Port, ...]:
    if wanted is None:
        return ()
    by_name = (port for port in ports if port.name.casefold() == wanted.strip().casefold())
    return tuple(port for port in ports if port.id == wanted) or tuple(by_name)


def _guard_routing(request: SetRouting, bound: Routed) -> Blockers:
    type, channel = request.input_type_id, request.input_channel_id
    if (type, channel, request.monitoring) == (None, None, None):
        yield INVALID_ARGUMENTS("Nothing is given to set.").about(
            "inputTypeId", "inputChannelId", "monitoring"
        )
    yield from guards.editable(bound.track)
    yield from guards.not_recording(bound.transport)
    name, offered = bound.track.name, bound.offered
    if not offered.types and offered.channels is None:
        yield NOT_LISTED_YET(f"Live lists no inputs for {name!r} yet, as is usual for a new track.")
        return
    if type is not None:
        yield from _exactly_one(bound.track, "type", type, bound.type)
    if channel is not None and type is not None:
        yield refusals.ROUTING_UNSETTLED("A new input type's channels cannot be read at once.")
    elif channel is not None and offered.channels is None:
        yield NOT_LISTED_YET(
            f"Live has just reported a routing change on {name!r}, as it also does after a rename "
            "or a device change. Its channels are not safe to read for a second."
        )
    elif channel is not None:
        yield from _exactly_one(bound.track, "channel", channel, bound.channel)


def _exactly_one(track: Track, what: str, wanted: str, found: tuple[Port, ...]) -> Blockers:
    if len(found) != 1:
        count = f"{len(found)} input {what}s" if found else f"no input {what}"
        yield refusals.UNKNOWN_ROUTING(f"{track.name!r} has {count} {wanted!r}.", trackId=track.ref)


def _route(bound: Routed, name: str, wanted: Port | Choice) -> Write:
    ref, value = bound.track.ref, properties.plain(wanted)
    if isinstance(wanted, Choice):
        effect = _set_track(ref, name, value)
    else:
        part = name.removeprefix("input_")
        effect = Effect("set_input", {"track": ref, "part": part, "port": value})
    before = properties.plain(getattr(bound.routing, name))
    return write([effect], Change(f"routing.{name}", before, value, ref))


def _propose_routing(_: SetRouting, bound: Routed) -> Proposal[Writes]:
    wanted = {
        "input_type": next(iter(bound.type), None),
        "input_channel": next(iter(bound.channel), None),
        "monitoring": bound.monitoring,
    }
    settings, before = {name: value for name, value in wanted.items() if value}, bound.routing
    return writing(
        edit(*(_route(bound, *setting) for setting in settings.items())),
        summary=f"On {bound.track.name!r}, set {in_words(settings)}.",
        targets=(bound.track.target,),
        leaves_alone="The output, the arm and the transport.",
        details={"inputBefore": {"type": before.input_type, "channel": before.input_channel}},
    )


SET_ROUTING = evolve(
    simple_write(
        name="set_track_routing",
        description=(
            "Set a track's input type, input channel or monitoring. Set a type and a channel in "
            "separate commands. A configured input does not prove that signal arrives."
        ),
        arguments=SetRouting,
        bind=_bind_routing,
        guard=_guard_routing,
        propose=_propose_routing,
        claims=Routed.claims,
    ),
    revert=reverts.routing,
)


@frozen
class CreateTrack:
    type: Literal["midi", "audio"] = argument("What it will record.")
    name: str = argument("The new track's name.")


@frozen
class Roster:
    track_count: int
    transport: Transport = field(eq=False)


def _guard_create(request: CreateTrack, bound: Roster) -> Blockers:
    if not request.name.strip():
        yield INVALID_ARGUMENTS("name must not be blank.").about("name")
    yield from guards.at_most(bound.track_count, limits.MAX_TRACKS - 1, "tracks")
    # A new MIDI track can come armed, and would join the recording.
    yield from guards.not_recording(bound.transport)


def _propose_create(request: CreateTrack, bound: Roster) -> Proposal[Writes]:
    count, name = bound.track_count, request.name
    at = (float(count),)
    create = Effect("create_track", {"type": request.type, "index": count})
    named_track = write(
        [create, _set_track(f"track-{count}", "name", name)],
        Change("song.track_count", count, count + 1),
        Change("song.track_type", None, request.type, at=at),
        Change("song.track_name", None, name, at=at),
    )
    return writing(
        edit(named_track),
        reports={
            "track_id": Change("song.track_id", None, None, at=at),
            "armed": Change("song.track_armed", None, None, at=at),
        },
        summary=f"Add the {request.type} track {name!r} after the last track.",
        leaves_alone="Every existing track.",
        warnings={
            "Live may arm a new MIDI track; the receipt says.": request.type == "midi",
            "Punchin loads no instrument, so it is silent unless Live's default MIDI track "
            "has one.": request.type == "midi",
            "It is outside any Group, so no Group's effects or routing apply to it.": True,
        },
    )


CREATE_TRACK = simple_write(
    name="create_track",
    description=(
        "Add an empty track at the end of the Set, only when the user asks for one. Live may arm "
        "it; the receipt says."
    ),
    arguments=CreateTrack,
    bind=lambda context, _: Roster(context.world.track_count(), context.world.transport()),
    guard=_guard_create,
    propose=_propose_create,
    claims=lambda _: Claims(["tracks"], ["tracks"]),
)
