"""Planning a hold: what it binds, what stands in its way, and what it offers to do."""

from collections.abc import Iterator

from attrs import field, frozen

from ... import Blocker, Change, Proposal, argument
from ...live import codes, guards
from ...live.guards import Blockers
from ...live.limits import MAX_HOLD_SECONDS, MIN_HOLD_SECONDS
from ...live.meanings import SESSION_CLIP, TRACK
from ...live.observations import Clip, Music, Track, Transport
from ...live.wording import label
from ...live.world import LiveContext
from . import refusals
from .state import Hold

_BARS = {"8_bars": 8, "4_bars": 4, "2_bars": 2, "1_bar": 1}


@frozen
class HoldClip:
    track_id: str = argument("An unarmed, unfrozen track.", means=TRACK)
    clip_id: str = argument("A Session clip in Gate or Repeat mode.", means=SESSION_CLIP)
    duration_seconds: float = argument("From 0.25 to 8, on the wall clock.")
    allow_playing: bool = argument("Press it even if it is already playing.", default=False)


@frozen(kw_only=True)
class Bound:
    track: Track
    clip: Clip
    slot: int | None
    transport: Transport
    quantization: str
    music: Music = field(eq=False)


def bind(context: LiveContext, request: HoldClip) -> Bound:
    world = context.world
    track, music = world.track(request.track_id), world.music()
    clip = world.clip(track.ref, request.clip_id)
    own = clip.launch_quantization.name
    return Bound(
        track=track,
        clip=clip,
        slot=clip.slot,
        transport=world.transport(),
        quantization=music.launch_quantization.name if own == "global" else own,
        music=music,
    )


def guard(request: HoldClip, bound: Bound) -> Blockers:
    track, clip, seconds = bound.track, bound.clip, request.duration_seconds
    if not MIN_HOLD_SECONDS <= seconds <= MAX_HOLD_SECONDS:
        limit = f"{MIN_HOLD_SECONDS:g} to {MAX_HOLD_SECONDS:g} s"
        found = f"A hold lasts from {limit}, not {seconds:g} s."
        yield codes.OUT_OF_RANGE(found).about("durationSeconds")
    yield from guards.in_session(clip)
    yield from guards.editable(track)
    if clip.slot is None or clip.launch_mode.name in ("gate", "repeat"):
        yield from guards.not_recording(bound.transport)
    else:
        yield from guards.idle(bound.transport)
        yield _wrong_launch_mode(request, bound)
    yield from guards.unarmed(track)
    yield from guards.no_pending_launch(track)
    yield from guards.no_clip_playing(track, but=clip.slot)
    if track.playing_slot_index == clip.slot and not request.allow_playing:
        found = f"Clip {label(clip)} is already launched."
        yield refusals.ALREADY_PLAYING(found).about(allowPlaying=True)
    yield from guards.playing(bound.transport)


def _wrong_launch_mode(request: HoldClip, bound: Bound) -> Blocker:
    """Both settings need a stopped transport, so the remedy makes both at once."""
    clip, settings = bound.clip, {"launchMode": "gate"}
    found = f"Clip {label(clip)} is in {clip.launch_mode.name} mode."
    if _longest_wait(bound) >= request.duration_seconds:
        found += " Its launch quantization could also outlast the hold, so it should be none."
        settings["launchQuantization"] = "none"
    return refusals.WRONG_LAUNCH_MODE(found, trackId=bound.track.ref, clipId=clip.ref, **settings)


def propose(request: HoldClip, bound: Bound) -> Proposal[Hold]:
    track, clip, seconds = bound.track, bound.clip, request.duration_seconds
    mode, stops = clip.launch_mode.name, bound.transport.stops
    return Proposal(
        summary=f"Hold {label(clip)} on {track.name!r} for {seconds:g} s, in {mode} mode. The "
        "track may stay out of the Arrangement afterwards.",
        targets=(track.target, clip.target),
        changes=(
            Change("track.arrangement_override", track.arrangement_override, True, track.ref),
        ),
        leaves_alone="Transport, launch settings, mute, solo, routing and every other track.",
        warnings=tuple(_warnings(request, bound)),
        details={"mode": mode, "durationSeconds": seconds, "quantization": bound.quantization},
        data=Hold(track=track.target, clip=clip.target, mode=mode, duration=seconds, stops=stops),
    )


def _warnings(request: HoldClip, bound: Bound) -> Iterator[str]:
    if (wait := _longest_wait(bound)) >= request.duration_seconds:
        yield (
            f"Launch quantization can delay the launch by {wait:.3g} s, which may outlast the "
            "hold: the clip may never sound, or be left playing. Hold it longer, or stop playback "
            "and choose a finer launch quantization."
        )
    if bound.clip.launch_mode.name == "repeat":
        yield "The release ends the repeats, but the clip may play on until it is stopped."


def _longest_wait(bound: Bound) -> float:
    quantization, music = bound.quantization, bound.music
    if quantization in _BARS:
        beats = _BARS[quantization] * music.numerator * 4 / music.denominator
    elif quantization.startswith("1/"):
        beats = 4 / int(quantization[2:].rstrip("T")) * (2 / 3 if quantization[-1] == "T" else 1)
    else:
        beats = 0.0
    return beats * 60 / music.tempo
