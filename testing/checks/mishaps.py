"""Moves that suit any engine: bad luck with the wire, the disk and the process."""

from collections.abc import Callable
from random import Random
from typing import Any

from ...adapters.client.plan import Plan
from ..faults import DISK_FAULTS, POWER_CUTS, WIRE_FAULTS
from .script import Player

# A client gives up after this many resends.
BLACKOUT = 8


def _aftermath(chance: Random) -> dict[str, Any]:
    return chance.choice([{}, {}, {"down": 1.0}, {"power": chance.choice(POWER_CUTS)}])


def lose_messages(s: Player, chance: Random, client: int) -> None:
    faults = chance.choices(WIRE_FAULTS, k=chance.choice((1, 1, 2, 3)))
    s.lose(*(faults if chance.random() < 0.9 else [faults[0]] * BLACKOUT), client=client)


def plant(s: Player, chance: Random, client: int = 0) -> None:
    """A fault that waits for the coming command."""
    kind, side = chance.random(), chance.choice(("before", "after"))
    if kind < 0.35:
        lose_messages(s, chance, client)
    elif kind < 0.7:
        at = chance.choice((1, chance.randint(1, 6), chance.randint(1, 30)))
        s.break_disk(chance.choice(DISK_FAULTS), at=at, once=chance.random() < 0.6)
    elif kind < 0.85:
        s.crash(side, "disk", at=chance.randint(1, 16), **_aftermath(chance))
    else:
        s.crash(side, "write", at=chance.choice((1, chance.randint(1, 8))), **_aftermath(chance))


def disrupt(s: Any, chance: Random) -> None:
    """A fault that strikes now, or at the moment that `s` stands for."""
    kind = chance.random()
    if kind < 0.45:
        s.stall(chance.choice((0.2, 1.0, 3.5, 6.0)))
    elif kind < 0.65:
        s.reload()
    elif kind < 0.8:
        s.kill(**_aftermath(chance))
    elif kind < 0.9:
        s.break_disk(chance.choice(DISK_FAULTS))
    else:
        s.shift_wall_clock(chance.choice((-3600.0, -5.0, 3600.0)))


def confirm_somehow(s: Player, chance: Random, label: str, client: int) -> None:
    kind = chance.random()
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
    s: Player,
    chance: Random,
    tool: str,
    arguments: dict[str, Any],
    trouble: Callable[[int], object],
) -> str | None:
    """Plan, call `trouble` with the client's number, and confirm. The label, unless refused."""
    label, client = s.label(), chance.randrange(2)
    if chance.random() < 0.8:
        s.heal()
    plan = s.prepare if chance.random() < 0.75 else s.plan
    if not isinstance(plan(label, tool, client=client, **arguments), Plan):
        return None
    trouble(client)
    if chance.random() < 0.95:
        confirm_somehow(s, chance, label, client)
    return label


def recent_label(s: Player, chance: Random, tool: str | None = None) -> str | None:
    labels = [label for label, plan in s.bench.plans.items() if tool in (None, plan.tool)]
    return chance.choice(labels[-chance.choice((1, 3, 50)) :]) if labels else None


def confirm_an_old_plan(s: Player, chance: Random) -> None:
    if label := recent_label(s, chance):
        s.confirm(label, client=chance.randrange(2))
        if "get_command_receipt" in s.bench.auditor.catalogue:
            s.call("get_command_receipt", client=chance.randrange(2), commandId=label)


def let_time_pass(s: Player, chance: Random) -> None:
    if chance.random() < 0.6:
        s.wait(chance.choice((0.01, 0.03, 0.1, 0.3)))
    else:
        s.crawl(chance.choice((0.5, 1.0, 4.0)))


def heal(s: Player, chance: Random) -> None:
    s.heal()
    let_time_pass(s, chance)


MOVES = (disrupt, confirm_an_old_plan, let_time_pass, heal)
