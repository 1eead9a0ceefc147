"""The Nth I/O fails, once or for good, in each way that a disk can."""

from itertools import product

import pytest
from faults.bench import JOBS, Bench, is_released, is_stopped, sample

from punchin.testing.faults import DISK_FAULTS


def run_and_recover(bench):
    simulator, live = bench.simulator, bench.live
    bench.run()

    assert "unknown" not in bench.outcomes
    assert is_released(simulator), "a hold was left pressed"
    assert "take" not in bench.name or is_stopped(simulator), "a take was left running"
    assert not bench.handle or bench.outcomes[-1] == "applied", "a cancel was held up"

    bench.disk.heal()
    simulator.stall(30)
    simulator.step()
    assert live.call("ping")["journalFault"] is None
    live.plan("create_track", type="audio", name="Work goes on")

    bench.kill_script()
    if bench.plan:
        assert live.receipt(bench.plan.command_id).outcome == bench.outcomes[-1], "backlog lost"
    bench.check_promises()


@pytest.mark.parametrize("name", JOBS)
def test_no_disk_fault_strands_a_workflow_or_loses_its_record(name, tally):
    with Bench(name) as bench:
        before = bench.disk.count
        bench.run()
        ios = range(1, bench.disk.count - before + 1)

    for at, fault, once in sample(product(ios, DISK_FAULTS, (True, False)), one_in=17):
        with Bench(name) as bench, bench.explaining(at, fault, once):
            bench.disk.fail(fault, at=at, once=once)
            run_and_recover(bench)
            tally["runs with a disk fault"] += bool(bench.disk.struck)

    assert tally["runs with a disk fault"]
