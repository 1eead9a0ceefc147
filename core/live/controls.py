"""Moving Live's transport controls without tripping over their quirks."""

import math
from collections.abc import Iterator
from typing import Any

import attrs

from ..kernel.codec import from_wire, to_wire
from ..kernel.machine import Effect
from ..kernel.projections import Projection
from .observations import Music, Setup, Transport
from .properties import same
from .world import LiveContext

SWITCHES = ("loop", "arrangement_overdub", "automation_arm", "punch_in", "punch_out")
BRACE = ("loop_start", "loop_length")
CONTROLS = (*SWITCHES, *BRACE, "start_marker")

# Claims: on the transport and its controls, on a start or a stop that is yet to come, on a
# recording that we asked for, and on steps that a stop must keep from starting.
TRANSPORT = "transport"
START = "start"
STOP = "stop"
RECORD = "record"
SEQUENCE = "sequence"

# After a longer wait nobody expects Live to start any more.
STALL_SECONDS = 5.0

_LAUNCH_BARS = {"none": 0, "8_bars": 8, "4_bars": 4, "2_bars": 2}


def link_wait_seconds(music: Music) -> float:
    """How long a Link peer can hold up a start: one period of the launch quantization."""
    bar = music.bar_length
    # Any other setting is one bar, or at most a half note.
    bars = _LAUNCH_BARS.get(music.launch_quantization.name)
    beats = max(bar, 2.0) if bars is None else bars * bar
    return beats * 60 / music.tempo if music.link else 0.0


def set_control(name: str, value: float | bool) -> Effect:
    return Effect("set_control", {"control": name, "value": value})


def differing(one: Setup, other: Setup, names: tuple[str, ...] = CONTROLS) -> list[str]:
    return [name for name in names if not same(getattr(one, name), getattr(other, name))]


def next_brace_move(transport: Transport, wanted: Setup) -> tuple[str, float] | None:
    """One legal write that takes the loop brace towards `wanted`; None once it is there.

    Live refuses a brace that ends past the song's length, but that length follows the brace. So
    distant space is reached in steps: shrink, slide as far as is allowed, then grow.
    """
    now, room = transport.setup, transport.song_length
    wrong = differing(now, wanted, BRACE)
    if "loop_length" in wrong and now.loop_length > wanted.loop_length:
        return "loop_length", wanted.loop_length
    if "loop_start" in wrong:
        return "loop_start", _at_most(wanted.loop_start, room - now.loop_length)
    if wrong:
        return "loop_length", _at_most(wanted.loop_length, room - now.loop_start)
    return None


def _at_most(wanted: float, room: float) -> float:
    return wanted if wanted <= room else float(math.floor(room))


def stop_playback(transport: Transport) -> Iterator[Effect]:
    """A stop that lands on a stopped transport resets the playhead, so a second joins the first."""
    if transport.moving and not transport.stop_pending:
        yield Effect("stop_playing", always=True)


RECORD_OFF = Effect("set_record", {"on": False}, always=True)


def halt(transport: Transport) -> Iterator[Effect]:
    """Whatever it takes to end playback and every kind of recording."""
    yield from stop_playback(transport)
    if transport.record or transport.counting_in:
        yield RECORD_OFF
    if transport.session_record:
        yield Effect("end_session_record", always=True)


@attrs.frozen
class SetupChange:
    """The controls as the `user` had them, and as we leave them."""

    user: Setup
    ours: Setup


def setup_keys(context: LiveContext) -> tuple[str, ...]:
    """Where the journal keeps this Set's last `SetupChange`.

    Its run outlasts a save under a new name, and its path outlasts a restart.
    """
    names = (context.history.run, context.world.identity())
    return tuple(f"setup/{name}" for name in names if name)


def last_change(context: LiveContext) -> tuple[str, SetupChange] | None:
    """The last command that set this Set's controls, and what it left."""
    if (mark := next(filter(None, map(context.history.recall, setup_keys(context))), None)) is None:
        return None
    recorded = context.history.find(mark[0])
    return None if recorded.outcome == "refused" else (recorded.id, as_left(recorded, mark[1]))


def as_left(recorded: Projection, planned: object) -> SetupChange:
    """A command that ended early left some controls on their way; its receipt says where."""
    change, receipt = from_wire(planned, SetupChange), recorded.observed or {}
    reached = receipt.get("setupRequested") or receipt.get("setupReached")
    return attrs.evolve(change, ours=from_wire(reached, Setup)) if reached else change


def users_setup(context: LiveContext, now: Setup) -> Setup:
    """The controls as the user had them: those that still hold our value look further back."""
    last = last_change(context)
    return attrs.evolve(now, **restorable(now, last[1])) if last else now


def restorable(now: Setup, change: SetupChange) -> dict[str, Any]:
    """The user's value for each control that we changed and that still holds our value."""
    touched_since = differing(now, change.ours)
    if set(touched_since) & set(BRACE):
        touched_since += BRACE
    changed = differing(change.user, change.ours)
    return {name: getattr(change.user, name) for name in changed if name not in touched_since}


def setup_details(user: Setup, ours: Setup) -> dict[str, Any]:
    return to_wire(SetupChange(user, ours))
