"""Moving the transport's controls to a wanted setup: one write that Live takes in several moves."""

from collections.abc import Iterable, Iterator
from typing import Any

from attrs import evolve, field, frozen

from ... import (
    Cancel,
    Change,
    Claims,
    Confirmed,
    Effect,
    Facts,
    Machine,
    Observed,
    Performed,
    Row,
    Unreadable,
    overdue,
)
from ...live import controls, properties
from ...live.controls import BRACE, SWITCHES, TRANSPORT
from ...live.observations import Setup, Transport
from .machine import Attempt, lost_sight, read_back, sent, succeeded
from .receipt import WriteReceipt

_MARKER = ("start_marker",)

Look = Observed[Transport]


@frozen(kw_only=True)
class SetupMoves(Attempt):
    """`setup` follows the controls as far as our moves were seen to land; `move` is the latest.

    A setup that `leads_to_sound` is given up once Live plays, and after a long stall.
    """

    setup: Setup = Setup()
    wanted: Setup = Setup()
    move: dict[str, Any] = field(factory=dict)
    marker_last: bool = False
    leads_to_sound: bool = False

    @property
    def controls(self) -> tuple[str, ...]:
        return tuple(change.fact.removeprefix("setup.") for change in self.changes)


def moving(
    transport: Transport,
    wanted: Setup,
    names: Iterable[str],
    *,
    marker_last: bool,
    leads_to_sound: bool = False,
) -> SetupMoves:
    """The data to start from. Only the controls in `names` are watched and reported."""
    now = transport.setup
    data = SetupMoves(
        changes=tuple(Change(f"setup.{n}", getattr(now, n), getattr(wanted, n)) for n in names),
        setup=now,
        wanted=wanted,
        marker_last=marker_last,
        leads_to_sound=leads_to_sound,
    )
    return evolve(data, move=_next_move(data, transport))


def _next_move(data: SetupMoves, transport: Transport) -> dict[str, Any]:
    # Looping comes back only once the brace is home, so that playback is not caught on the way.
    rest = (BRACE, SWITCHES) if data.wanted.loop else (SWITCHES, BRACE)
    for group in (*rest, _MARKER) if data.marker_last else (_MARKER, *rest):
        ours = tuple(name for name in group if name in data.controls)
        if wrong := controls.differing(_reached(data, transport), data.wanted, ours):
            step = group == BRACE and controls.next_brace_move(transport, data.wanted)
            return dict([step]) if step else {name: getattr(data.wanted, name) for name in wrong}
    return {}


def _not_landed(data: SetupMoves, transport: Transport) -> list[str]:
    return [n for n, v in data.move.items() if not properties.same(getattr(transport.setup, n), v)]


def _reached(data: SetupMoves, transport: Transport) -> Setup:
    missing = _not_landed(data, transport)
    return evolve(data.setup, **{name: v for name, v in data.move.items() if name not in missing})


def _hindrance(data: SetupMoves, look: Look) -> str | None:
    """What the user changes while we work is theirs, and is never written over."""
    live = look.seen
    theirs = controls.differing(live.setup, _reached(data, live), data.controls)
    found = {
        **{f"setup.{name}": True for name in theirs},
        "transport.recording": live.recording,
        "transport.playing": data.leads_to_sound and live.playing,
        "a stall in Live": data.leads_to_sound and look.waited > controls.STALL_SECONDS,
    }
    return ", ".join(what for what, applies in found.items() if applies) or None


def may_go_on(data: SetupMoves, look: Look) -> bool:
    if data.error or _not_landed(data, look.seen) or _hindrance(data, look):
        return False
    return _next_move(data, look.seen) not in ({}, data.move)


def nothing_more_to_wait_for(data: SetupMoves, look: Look) -> bool:
    return look.overdue or not _not_landed(data, look.seen)


def move(data: SetupMoves, input: Confirmed | Look) -> Iterator[Effect]:
    values = data.move if isinstance(input, Confirmed) else _next_move(data, input.seen)
    return (controls.set_control(name, value) for name, value in values.items())


def _advanced(data: SetupMoves, look: Look) -> Facts:
    return {"setup": _reached(data, look.seen), "move": _next_move(data, look.seen)}


def _read_back(data: SetupMoves, look: Look) -> Facts:
    live, shortfall = look.seen, None
    if missing := _not_landed(data, live):
        shortfall = f"Not read back: {', '.join(f'setup.{name}' for name in missing)}."
    elif _next_move(data, live):
        why = _hindrance(data, look) or "the Set's length"
        shortfall = f"Stopped early because of {why}."
    found = tuple(getattr(live.setup, name) for name in data.controls)
    return {**read_back(data, found, shortfall), "setup": _reached(data, live)}


def _called_off(data: SetupMoves, _: Cancel) -> Facts:
    return {"error": data.error or "Stopped early because it was called off."}


# fmt: off
SETUP = Machine("setup", SetupMoves, [
    Row("idle", Confirmed, "write_requested", "writing", do=move),
    Row("writing", Performed, "write_sent", "verifying", facts=sent),
    Row("verifying", Observed, "next_write_requested", "writing", when=may_go_on,
        do=move, facts=_advanced),
    Row("verifying", Observed, "read_back", "done", when=nothing_more_to_wait_for,
        facts=_read_back),
    Row("verifying", Cancel, "called_off", facts=_called_off),
    Row("verifying", Unreadable, "lost_sight", "done", when=overdue, facts=lost_sight),
], ended=("done",))
# fmt: on

# The running half of a `Workflow` that proposes `Moving`.
ON_THE_SETUP_MACHINE: dict[str, Any] = {
    "result": WriteReceipt,
    "claims": lambda _: Claims([TRANSPORT], [TRANSPORT]),
    "machine": SETUP,
    "seen": Transport,
    "observe": lambda context, _: context.world.transport(),
    "report": lambda now: now.data.receipt(
        setup_reached=None if now.data.observed is None else now.data.setup
    ),
    "succeeded": succeeded,
}
