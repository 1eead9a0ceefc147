"""How a recorded Session take is explained and inspected."""

from collections.abc import Sequence

from ... import Explanation, Leftover, NextCall, Projection
from ...live.world import LiveWorld


def _recording(world: LiveWorld, recorded: Projection, _: object) -> Sequence[str]:
    """A slot can record without lighting Session Record."""
    if recorded.outcome == "applied":
        return []
    armed = (track for track in world.tracks() if track.armed)
    playing = ((t.ref, i) for t in armed if (i := t.playing_slot_index) is not None and i >= 0)
    records = any(world.slot(*where).is_recording for where in playing)
    return ["record"] if records or world.transport().session_record else []


EXPLANATION = Explanation(
    noun="Session take",
    never_verified={"contentVerified": "What the clip holds: its notes or sound are not read."},
    may_be_left_on="Live ends the recording by itself, but may then stay in Session Record.",
    leftovers=(
        Leftover(
            name="record",
            look=_recording,
            found="The Session is recording now. If that is this take, it may go on to overdub "
            "the new clip: stop it.",
            remedy="The Session was still recording; stop it.",
            ended_by=lambda _: NextCall("transport_stop", {}),
            reply_field="stillRecording",
        ),
    ),
)
