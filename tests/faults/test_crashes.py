"""A crash before and after every journal write, sync, native call and reply."""

import math
from itertools import product

import msgpack
import pytest
from faults.bench import JOBS, Bench, sample

from punchin.testing.faults import POWER_CUTS, Crash


class Fuse:
    """Lets the script pass `length` points, and then no more, whatever it does on its way out."""

    def __init__(self, bench, length=math.inf):
        self.passed, self.length = [], length
        inbox, send = bench.loopback.inbox, bench.loopback.inbox.send

        def on_call(call, when):
            bench.check_intent(call, when)
            self.reach(f"{when} {call.name}")

        def send_reply(route, reply):
            self.reach("before a reply")
            send(route, reply)
            if outcome := msgpack.unpackb(reply).get("result", {}).get("outcome"):
                bench.outcomes.append(outcome)
            self.reach("after a reply")

        bench.disk.before.append(lambda io: self.reach(f"before a {io.operation}"))
        bench.disk.after.append(lambda io: self.reach(f"after a {io.operation}"))
        bench.simulator.on_call, inbox.send = on_call, send_reply

    def reach(self, point):
        if len(self.passed) >= self.length:
            raise Crash(point)
        self.passed.append(point)


def crash_and_confirm_again(bench, length, power_cut):
    fuse = Fuse(bench, length)
    with pytest.raises(Crash):
        bench.run()
    fuse.length = math.inf
    bench.kill_script()
    if power_cut:
        bench.disk.cut_power(power_cut)
    told, writes = bench.outcomes[-1:], bench.writes()
    from_files = bench.plan and bench.live.receipt(bench.plan.command_id).outcome

    bench.start_script()
    if bench.plan:
        assert bench.confirm() == from_files != "pending"
    bench.simulator.advance(0.1)

    assert bench.writes() == writes, "the new run acted"
    if told == ["applied"] and not power_cut:
        assert from_files == "applied", "a killed process lost what it had written"
    bench.check_promises()


@pytest.mark.parametrize("name", JOBS)
def test_no_crash_causes_a_second_attempt_or_a_wrong_outcome(name, tally):
    with Bench(name) as bench:
        points = Fuse(bench).passed
        bench.run()
        points = points[:]
    assert {"before a write", "after a reply"} <= set(points)

    for length, power_cut in sample(product(range(len(points)), (None, *POWER_CUTS)), one_in=11):
        with Bench(name) as bench, bench.explaining(length, points[length], power_cut):
            crash_and_confirm_again(bench, length, power_cut)
        tally["crashes"] += 1
        tally["crash points"] += power_cut is None
