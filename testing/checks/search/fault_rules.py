"""Rules that suit any engine: bad luck with the wire, the disk and the process."""

from collections.abc import Callable
from random import Random
from typing import Any

from ....adapters.client.plan import Plan
from ...faults import DISK_FAULTS, POWER_CUTS, WIRE_FAULTS
from ..harness.script import Recorder

# A client gives up after this many resends.
BLACKOUT = 8


def _aftermath(rng: Random) -> dict[str, Any]:
    return rng.choice([{}, {}, {"down": 1.0}, {"power": rng.choice(POWER_CUTS)}])


def lose_messages(s: Recorder, rng: Random, client: int) -> None:
    faults = rng.choices(WIRE_FAULTS, k=rng.choice((1, 1, 2, 3)))
    s.lose(*(faults if rng.random() < 0.9 else [faults[0]] * BLACKOUT), client=client)


def plant(s: Recorder, rng: Random, client: int = 0) -> None:
    """A fault that waits for the coming command."""
    kind, side = rng.random(), rng.choice(("before", "after"))
    if kind < 0.35:
        lose_messages(s, rng, client)
    elif kind < 0.7:
        at = rng.choice((1, rng.randint(1, 6), rng.randint(1, 30)))
        s.break_disk(rng.choice(DISK_FAULTS), at=at, once=rng.random() < 0.6)
    elif kind < 0.85:
        s.crash(side, "disk", at=rng.randint(1, 16), **_aftermath(rng))
    else:
        s.crash(side, "write", at=rng.choice((1, rng.randint(1, 8))), **_aftermath(rng))


def disrupt(s: Any, rng: Random) -> None:
    """A fault that strikes now, or at the moment that `s` stands for."""
    kind = rng.random()
    if kind < 0.45:
        s.stall(rng.choice((0.2, 1.0, 3.5, 6.0)))
    elif kind < 0.65:
        s.reload()
    elif kind < 0.8:
        s.kill(**_aftermath(rng))
    elif kind < 0.9:
        s.break_disk(rng.choice(DISK_FAULTS))
    else:
        s.shift_wall_clock(rng.choice((-3600.0, -5.0, 3600.0)))


def confirm_somehow(s: Recorder, rng: Random, label: str, client: int) -> None:
    kind = rng.random()
    if kind < 0.03:
        s.confirm(label, planHash="0" * 16)
    elif kind < 0.06:
        s.stall(61.0)
    elif kind < 0.1:
        s.lose("drop_request", "drop_request", "drop_request", client=client)
    elif kind < 0.25:
        s.send(label)
        if kind < 0.2:
            return
    s.confirm(label, client=client)


def attempt(
    s: Recorder,
    rng: Random,
    tool: str,
    arguments: dict[str, Any],
    trouble: Callable[[int], object],
) -> str | None:
    """Plan, call `trouble` with the client's number, and confirm. The label, unless refused."""
    label, client = s.label(), rng.randrange(2)
    if rng.random() < 0.8:
        s.heal()
    plan = s.prepare if rng.random() < 0.75 else s.plan
    if not isinstance(plan(label, tool, client=client, **arguments), Plan):
        return None
    trouble(client)
    if rng.random() < 0.95:
        confirm_somehow(s, rng, label, client)
    return label


def recent_label(s: Recorder, rng: Random, tool: str | None = None) -> str | None:
    labels = [label for label, plan in s.harness.plans.items() if tool in (None, plan.tool)]
    return rng.choice(labels[-rng.choice((1, 3, 50)) :]) if labels else None


def confirm_an_old_plan(s: Recorder, rng: Random) -> None:
    if label := recent_label(s, rng):
        s.confirm(label, client=rng.randrange(2))
        if "get_command_receipt" in s.harness.oracle.catalogue:
            s.call("get_command_receipt", client=rng.randrange(2), commandId=label)


def let_time_pass(s: Recorder, rng: Random) -> None:
    if rng.random() < 0.6:
        s.wait(rng.choice((0.01, 0.03, 0.1, 0.3)))
    else:
        s.crawl(rng.choice((0.5, 1.0, 4.0)))


def heal(s: Recorder, rng: Random) -> None:
    s.heal()
    let_time_pass(s, rng)


RULES = (disrupt, confirm_an_old_plan, let_time_pass, heal)
