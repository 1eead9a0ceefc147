"""A move from its first write to its last. It lets go as soon as the value is not its own."""

from collections.abc import Iterator

from ... import (
    Adjustment,
    Cancel,
    Confirmed,
    Effect,
    Facts,
    Machine,
    Observed,
    Performed,
    Row,
    Unload,
    Unreadable,
    a_call_failed,
    overdue,
)
from ...live.properties import same
from .state import Ending, Moving, Parameter

# The parameter is None once it has been deleted.
Look = Observed[Parameter | None]

# Each step of a ramp is journaled, so there is not one on every tick.
_STEP_SECONDS = 0.05

# Conditions


def interruption(moving: Moving, seen: Parameter | None) -> str | None:
    if seen is None:
        return "deleted"
    if seen.automated or not seen.enabled:
        return "automated" if seen.automated else "disabled"
    return None if any(same(seen.value, each) for each in moving.ours) else "value_changed"


def not_ours(moving: Moving, look: Look) -> bool:
    return interruption(moving, look.seen) is not None


def time_is_up(moving: Moving, look: Look) -> bool:
    return look.now >= moving.began_at + moving.seconds


def must_put_back(moving: Moving, look: Look) -> bool:
    return moving.puts_back or (moving.move.returns and time_is_up(moving, look))


def is_over(moving: Moving, look: Look) -> bool:
    return bool(moving.ending) or (time_is_up(moving, look) and moving.ours == (moving.move.to,))


def step_is_due(moving: Moving, look: Look) -> bool:
    due = look.waited >= _STEP_SECONDS or time_is_up(moving, look)
    return due and moving.ours != (_value(moving, look),)


def is_back(moving: Moving, look: Look) -> bool:
    return look.seen is not None and same(look.seen.value, moving.before)


def _value(moving: Moving, moment: Confirmed | Look) -> float:
    seconds = 0.0 if isinstance(moment, Confirmed) else moment.now - moving.began_at
    if not moving.move.ramp or seconds >= moving.seconds:
        return moving.move.to
    value = moving.before + (moving.move.to - moving.before) * seconds / moving.seconds
    return float(round(value)) if moving.parameter.stepped else value


# Facts


def _ending(moving: Moving, ending: Ending, reason: str | None = None) -> Facts:
    """The first reason to end is the one that is reported."""
    return {} if moving.ending else {"ending": ending, "reason": reason}


def _begun(moving: Moving, confirmed: Confirmed) -> Facts:
    return {"began_at": confirmed.now, "ours": (moving.before, _value(moving, confirmed))}


def _stepped(moving: Moving, look: Look) -> Facts:
    return {"ours": (*moving.ours, _value(moving, look))}


def _write_raised(moving: Moving, performed: Performed) -> Facts:
    return _ending(moving, "failed", "write_raised") | {"puts_back": True, "error": performed.error}


def _cancelled(moving: Moving, cancel: Cancel) -> Facts:
    """In an emergency a fader stays where it is, since a jump could be loud."""
    puts_back = moving.puts_back or moving.move.returns or not cancel.emergency
    return _ending(moving, "cancelled", "cancelled") | {"puts_back": puts_back}


def _putting_back(moving: Moving, _: Look) -> Facts:
    return _ending(moving, "complete") | {"puts_back": True}


def _ended(moving: Moving, look: Look) -> Facts:
    return _ending(moving, "complete") | {"left_at": look.seen and look.seen.value}


def _let_go(moving: Moving, look: Look) -> Facts:
    why = {"ending": "interrupted", "reason": interruption(moving, look.seen)}
    return _ended(moving, look) | ({} if moving.ending in ("cancelled", "failed") else why)


def _lost_sight(_: Moving, unreadable: Unreadable) -> Facts:
    return {"ending": "interrupted", "reason": "live_unreadable", "error": unreadable.error}


def _unloading(*_: object) -> Facts:
    return {"ending": "interrupted", "reason": "script_unloaded"}


def moving_machine(name: str, call: str) -> Machine[Moving]:
    """`call` is the name of the feature's own write."""

    def write(moving: Moving, value: float) -> Iterator[Effect]:
        yield Adjustment(call, {"parameter": moving.parameter.ref, "value": value})

    def step(moving: Moving, moment: Confirmed | Look) -> Iterator[Effect]:
        return write(moving, _value(moving, moment))

    def put_back(moving: Moving, _: object) -> Iterator[Effect]:
        return write(moving, moving.before)

    def put_back_if_ours(moving: Moving, unload: Unload[Parameter]) -> Iterator[Effect]:
        return iter(()) if interruption(moving, unload.seen) else put_back(moving, unload)

    watching = ("active", "checking", "cleanup_failed")
    # fmt: off
    return Machine(name, Moving, [
        Row("idle", Confirmed, "write_requested", "writing", do=step, facts=_begun),
        Row("writing", Performed, "write_raised", "active",
            when=a_call_failed, facts=_write_raised),
        Row("writing", Performed, "written", "active", facts=lambda m, _: {"ours": m.ours[-1:]}),

        Row("checking", Observed, "back_seen", "ended", when=is_back, facts=_ended),
        Row(watching, Observed, "let_go", "ended", when=not_ours, facts=_let_go),
        Row("active", Observed, "put_back_requested", "putting_back",
            when=must_put_back, do=put_back, cleanup=True, facts=_putting_back),
        Row("active", Observed, "end_seen", "ended", when=is_over, facts=_ended),
        Row("active", Observed, "step_requested", "writing",
            when=step_is_due, do=step, facts=_stepped),

        Row("putting_back", Performed, "put_back_sent", "checking",
            facts=lambda m, performed: {"error": performed.error or m.error}),
        Row("checking", Observed, "back_unseen", "cleanup_failed", when=overdue),

        # A cancel only marks the move. The look that follows says whether the value is still ours.
        Row(watching, Cancel, "cancel_requested", "active", facts=_cancelled),
        Row(watching, Unreadable, "lost_sight", "ended", when=overdue, facts=_lost_sight),
        Row(watching, Unload, "unloading", "leaving",
            do=put_back_if_ours, cleanup=True, facts=_unloading),
        Row("leaving", Performed, "left", "ended"),
    ], ended=["ended"])
    # fmt: on
