"""Steps on one clip: its launch settings, launching it and stopping it."""

from attrs import field, frozen

from .. import Change, Claims, Effect, Proposal, argument
from ..live import controls, guards
from ..live.choices import choose
from ..live.guards import Blockers
from ..live.observations import (
    CLIP_QUANTIZATION,
    LAUNCH_MODES,
    NOTHING_FIRED,
    Clip,
    Track,
    Transport,
)
from ..live.world import LiveContext
from ..refusals import INVALID_ARGUMENTS
from .write_machine import Step, Writes, simple_write, step, writing


@frozen
class WhichClip:
    track_id: str = argument("The clip's track.")
    clip_id: str = argument("A Session clip.")


@frozen
class OnClip:
    track: Track
    clip: Clip
    playing: bool
    transport: Transport = field(eq=False)

    @property
    def launched(self) -> bool:
        return self.track.has_launched(self.clip.slot)

    @property
    def words(self) -> str:
        return f"{self.clip.name!r} on {self.track.name!r}"

    def claims(self) -> Claims:
        return Claims([self.track.ref], [self.track.ref, controls.TRANSPORT])


def _bind(context: LiveContext, request: WhichClip) -> OnClip:
    world = context.world
    track, transport = world.track(request.track_id), world.transport()
    return OnClip(track, world.clip(track.ref, request.clip_id), transport.playing, transport)


@frozen
class SetClipTiming(WhichClip):
    launch_mode: int | str | None = argument("trigger, gate, toggle or repeat.", default=None)
    launch_quantization: int | str | None = argument(
        "global, none, 8_bars, 4_bars, 2_bars, 1_bar, or 1/2 to 1/32, T for triplets.", default=None
    )
    launch_legato: bool | None = None


def _guard_timing(request: SetClipTiming, bound: OnClip) -> Blockers:
    if (request.launch_mode, request.launch_quantization, request.launch_legato) == (None,) * 3:
        yield INVALID_ARGUMENTS("Give launchMode, launchQuantization or launchLegato.")
    yield from guards.in_session(bound.clip)
    yield from guards.editable(bound.track)
    yield from guards.idle(bound.transport)


def _propose_timing(request: SetClipTiming, bound: OnClip) -> Proposal[Writes]:
    clip = bound.clip
    mode = choose("launchMode", LAUNCH_MODES, request.launch_mode)
    grid = choose("launchQuantization", CLIP_QUANTIZATION, request.launch_quantization)
    legato = request.launch_legato
    settings = [
        ("launch_mode", clip.launch_mode.value, mode and mode.value, mode and mode.name),
        (
            "launch_quantization",
            clip.launch_quantization.value,
            grid and grid.value,
            grid and grid.name,
        ),
        ("launch_legato", clip.launch_legato, legato, "on" if legato else "off"),
    ]
    writes, words = list[tuple[Change, Effect]](), list[str]()
    for name, before, value, word in settings:
        if value is not None:
            effect = Effect("set_clip", {"clip": clip.ref, "setting": name, "value": value})
            writes.append((Change(f"clip.{name}", before, value, clip.ref), effect))
            words.append(f"{name.replace('_', ' ')} to {word}")
    return writing(
        step(*writes),
        summary=f"For {bound.words}, set {' and '.join(words)}.",
        targets=(bound.track.target, clip.target),
        leaves_alone="Its notes, loop and markers. It is not launched.",
    )


SET_CLIP_TIMING = simple_write(
    name="set_clip_timing",
    description="Set a Session clip's launch mode, quantization or legato, with playback stopped.",
    arguments=SetClipTiming,
    bind=_bind,
    guard=_guard_timing,
    propose=_propose_timing,
    claims=OnClip.claims,
)


def _guard_launch(_: WhichClip, bound: OnClip) -> Blockers:
    yield from guards.in_session(bound.clip)
    yield from guards.readable(bound.track)
    # Arrangement Record writes Session playback over the track's Arrangement.
    yield from guards.not_recording(bound.transport)
    if bound.clip.launch_mode.name == "toggle" and bound.launched and bound.playing:
        yield from guards.no_clip_playing(bound.track)
    if bound.track.fired_slot_index == bound.clip.slot:
        yield from guards.no_pending_launch(bound.track)


def _propose_launch(_: WhichClip, bound: OnClip) -> Proposal[Writes]:
    track, clip = bound.track, bound.clip
    shows = [Change("clip.launched", bound.launched, True, clip.ref)]
    shows += [Change("transport.playing", False, True)] * (not bound.playing)
    return writing(
        Step((Effect("fire_clip", {"clip": clip.ref}),), tuple(shows)),
        summary=f"Launch {bound.words}, in place of whatever that track plays.",
        targets=(track.target, clip.target),
        leaves_alone="Every other track.",
        warnings=("This starts playback.",) * (not bound.playing),
    )


def _claims_launch(bound: OnClip) -> Claims:
    needs = bound.claims().needs
    return Claims([bound.track.ref] if bound.playing else [*needs, controls.START], needs)


LAUNCH_CLIP = simple_write(
    name="launch_clip",
    description="Launch a Session clip once, at its quantization. From a stop it starts playback.",
    arguments=WhichClip,
    bind=_bind,
    guard=_guard_launch,
    propose=_propose_launch,
    claims=_claims_launch,
)


def _guard_stop(_: WhichClip, bound: OnClip) -> Blockers:
    yield from guards.in_session(bound.clip)
    yield from guards.readable(bound.track)
    yield from guards.not_recording(bound.transport)
    # The stop is the track's, so it would also drop another clip's launch, or stop its playing.
    slots = {bound.track.playing_slot_index, bound.track.fired_slot_index}
    if bound.launched and slots - {NOTHING_FIRED, bound.clip.slot}:
        yield from guards.no_pending_launch(bound.track)


def _propose_stop(_: WhichClip, bound: OnClip) -> Proposal[Writes]:
    track, clip = bound.track, bound.clip
    stop = Effect("stop_track", {"track": track.ref, "quantized": bound.playing})
    return writing(
        step((Change("clip.launched", bound.launched, False, clip.ref), stop)),
        summary=f"Stop {bound.words}. The track stays out of the Arrangement until it is returned.",
        targets=(track.target, clip.target),
        leaves_alone="Playback and every other track.",
    )


STOP_CLIP = simple_write(
    name="stop_clip",
    description="Stop a launched Session clip; during playback, at the launch quantization.",
    arguments=WhichClip,
    bind=_bind,
    guard=_guard_stop,
    propose=_propose_stop,
    claims=OnClip.claims,
)
