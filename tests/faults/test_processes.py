"""Real processes, killed without warning, and two Lives that share one folder."""

import random
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import pytest
from faults.bench import FULL, is_released, is_stopped
from protocol.talk import error_of, plan_hold, plan_reversal, reversals

import punchin
from punchin.testing.server import serve_simulator


@pytest.fixture
def spawn():
    """Start Python with these arguments, and return the process with its first line."""
    with ExitStack() as cleanup:

        def spawn(*arguments):
            command = [sys.executable, "-u", *arguments]
            process = cleanup.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            cleanup.callback(process.kill)
            return process, process.stdout.readline().decode().strip()

        yield spawn


@pytest.fixture
def start_live(spawn):
    def start_live():
        process, line = spawn("-m", "punchin", "sim")
        assert "ready" in line
        return process

    return start_live


def reverse_until_live_is_killed(process, seconds):
    """Return every plan that was made, and the receipts that arrived."""
    plans, receipts, killer = [], [], threading.Timer(seconds, process.kill)
    with punchin.connect() as live:
        live.plan_play().confirm()
        plans.append(plan_reversal(live))
        receipts.append(plans[-1].confirm())
        hold = plan_hold(live, seconds=8)
        hold.confirm()
        live.timeout = 1
        killer.start()
        with pytest.raises((punchin.NotConnected, punchin.OutcomeUnknown)):
            while True:
                plans.append(plan_reversal(live))
                receipts.append(plans[-1].confirm())
    killer.join()
    process.wait()
    return hold, plans, receipts


def test_a_killed_live_loses_nothing_that_it_reported_and_its_successor_repeats_nothing(
    start_live, tally
):
    process, chance = start_live(), random.Random(0)
    for _ in range(20 if FULL else 1):
        hold, plans, receipts = reverse_until_live_is_killed(process, chance.uniform(0, 0.2))
        with punchin.connect(lazy=True) as absent:
            outcomes = [absent.receipt(plan.command_id).outcome for plan in plans]
            assert absent.receipt(hold.command_id).outcome == "unknown"
        assert outcomes[: len(receipts)] == ["applied"] * len(receipts)
        assert set(outcomes) <= {"applied", "unknown"}

        process = start_live()
        with punchin.connect() as live:
            version = live.call("ping")["stateVersion"]
            for plan, outcome in [(hold, "unknown"), *zip(plans, outcomes, strict=True)]:
                if outcome == "applied":
                    assert live.call(plan.tool, plan.confirmation)["replayed"]
                else:
                    assert error_of(live.call, plan.tool, plan.confirmation).outcome == "unknown"
            assert live.call("ping")["stateVersion"] == version
            assert live.holds() == ()
        tally["Lives killed"] += 1


CLIENTS = {
    "take": "handle = live.plan_take('Bass', start=16, end=18).confirm()",
    "hold": "live.plan_play().confirm()\n"
    "handle = live.plan_hold(live.clip('Pad', 'Swell'), seconds=1).confirm()",
}


@pytest.mark.parametrize(("name", "has_ended"), [("take", is_stopped), ("hold", is_released)])
def test_a_workflow_ends_by_itself_when_its_client_is_killed(home, spawn, tally, name, has_ended):
    script = f"import punchin\nlive = punchin.connect()\n{CLIENTS[name]}\n"
    with serve_simulator(home) as simulator:
        client, command_id = spawn("-c", script + "print(handle.id)\nhandle.wait()")
        client.kill()

        # Nobody is connected until Live has done it all.
        give_up = time.monotonic() + 30
        while not any(call.args == (False,) for call in simulator.calls[:]):
            assert time.monotonic() < give_up
            time.sleep(0.05)

        with punchin.connect() as live:
            assert getattr(live, name)(command_id).wait().outcome == "applied"
        assert simulator.submit(lambda: has_ended(simulator))
    tally["clients killed"] += 1


def test_two_lives_share_a_folder_and_neither_runs_the_others_command(home):
    with ExitStack() as stack:
        first_live = stack.enter_context(serve_simulator(home))
        first = stack.enter_context(punchin.connect())
        second_live = stack.enter_context(serve_simulator(home))
        with pytest.raises(punchin.NotConnected, match="2 Lives") as choice:
            punchin.connect()
        instances = [line.split("'")[-2] for line in str(choice.value).splitlines()[1:3]]
        instances.remove(first.call("ping")["instance"])
        second = stack.enter_context(punchin.connect(instance=instances[0]))

        plan, own = plan_reversal(first), second.plan_arm("Vocal")
        assert error_of(second.call, plan.tool, plan.confirmation).outcome == "unknown"
        plan.confirm()
        own.confirm()

        assert second.call(plan.tool, plan.confirmation)["replayed"]
        assert first.receipt(own.command_id).outcome == "applied"
        assert (reversals(first_live), reversals(second_live)) == (1, 0)
        assert (first_live.set.track("Vocal").arm, second_live.set.track("Vocal").arm) == (
            False,
            True,
        )
