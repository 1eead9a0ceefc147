"""Two mixer moves as an extension. Try them with `punchin sim --with examples/mixer.py`.

Both refuse a control that is automated, and let go of one that somebody else moves.
"""

from attrs import frozen

from punchin.extension import Move, MoveRequest, Track, argument, parameter_move


def beats(request: MoveRequest) -> str:
    return "1 beat" if request.duration_beats == 1 else f"{request.duration_beats:g} beats"


# Mute a track for some beats. Live's mute button is the parameter `track_activator`: 0 is muted.


def mute(request: MoveRequest, track: Track) -> Move:
    return Move(
        summary=f"Mute {track.name!r} for {beats(request)}, then put it back.",
        to=0.0,
        returns=True,
    )


MUTE = parameter_move(
    name="mute_track_for",
    noun="mute",
    description="Mute a track for some beats. Live unmutes it even if you disconnect.",
    arguments=MoveRequest,
    parameter=lambda track: track.mixer_device.track_activator,
    move=mute,
)

# Fade a track's volume, and leave it there. A cancel or a revert puts it back.


@frozen(kw_only=True)
class Fade(MoveRequest):
    to: float = argument("The fader's position: 0 is silence, 0.85 is 0 dB and 1 is +6 dB.")


def fade(request: Fade, track: Track) -> Move:
    return Move(
        summary=f"Fade {track.name!r} to {request.to:g} over {beats(request)}.",
        to=request.to,
        ramp=True,
    )


FADE = parameter_move(
    name="fade_track_volume",
    noun="fade",
    description="Move a track's volume fader evenly to a position, over some beats.",
    arguments=Fade,
    parameter=lambda track: track.mixer_device.volume,
    move=fade,
    undo=lambda before: {"to": before},
)
