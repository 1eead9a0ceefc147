"""Ways to talk to a simulated Live below the client, and plans that many tests share."""

import msgpack
import pytest

from punchin.adapters.client.errors import CommandError
from punchin.testing.loopback import Call


def post(simulation, message):
    """Queue bytes, or a request as a map, for the next tick."""
    data = message if isinstance(message, bytes) else msgpack.packb({"protocol": 1, **message})
    call = Call(data)
    simulation.loopback.inbox.calls.append(call)
    return call


def reply_to(simulation, call):
    for _ in range(100):
        if call.reply:
            return msgpack.unpackb(call.reply)
        simulation.simulator.step()
    raise AssertionError("no reply came")


def ask(simulation, message):
    return reply_to(simulation, post(simulation, message))


def confirm_request(simulation, plan, seconds=5.0):
    run, deadline = simulation.resources.runs[-1], simulation.clock.now() + seconds
    return {"tool": plan.tool, "arguments": plan.confirmation, "run": run, "deadline": deadline}


def error_of(function, *arguments, **named):
    with pytest.raises(CommandError) as caught:
        function(*arguments, **named)
    return caught.value


def open_menu(simulation, seconds):
    """Run no tick for the coming seconds, while clients go on waiting and resending."""
    simulator, closes = simulation.simulator, simulation.clock.now() + seconds
    simulation.loopback.step = lambda: (
        simulator.stall(0.1) if simulator.now < closes else simulator.step()
    )


def logged_faults(simulator):
    return simulator.escaped + [line for line in simulator.log if "error" in line or "fail" in line]


def reversals(simulator):
    return sum(call.name == "Clip.apply_note_modifications" for call in simulator.calls)


def plan_reversal(live):
    return live.plan_reverse(live.clip("Keys", "Phrase"), start=2, end=6, mode="in-place")


def plan_hold(live, seconds=1.0):
    """The transport must be playing."""
    return live.plan_hold(live.clip("Pad", "Swell"), seconds=seconds)
