"""Messages are dropped, repeated, delayed and reordered."""

from itertools import permutations, product

import pytest
from faults.bench import JOBS, Bench, is_stopped, sample
from protocol.talk import confirm_request, post, reply_to

from punchin.testing.faults import WIRE_FAULTS


@pytest.mark.parametrize("name", JOBS)
def test_no_lost_repeated_or_delayed_confirm_causes_a_second_attempt(name, tally):
    for faults in sample(product((*WIRE_FAULTS, None), repeat=3), one_in=31):
        with Bench(name) as bench, bench.explaining(*faults):
            bench.wire.fail(faults[0])
            bench.plan = bench.job.plan(bench.live, bench.handle)
            bench.wire.fail(*faults)

            bench.settle()
            bench.wire.flush()
            bench.confirm()

            assert bench.outcomes[-1] in ("applied", "refused")
            bench.check_promises()
            tally["runs with message faults"] += bool(bench.wire.struck)
            tally["message faults"] += bench.wire.struck.total()


@pytest.mark.parametrize("name", JOBS)
def test_true_and_false_confirms_in_any_order_make_one_attempt(name, tally):
    for order in sample(permutations(range(4)), one_in=13):
        with Bench(name) as bench, bench.explaining(*order):
            bench.plan = bench.job.plan(bench.live, bench.handle)
            true = confirm_request(bench, bench.plan)
            other_run = bench.plan.command_id.replace(bench.resources.runs[-1], "0" * 12)
            # No version refuses a cancel, so there it is the other argument that differs.
            other = {"cancel": False} if bench.handle else {"expectedStateVersion": 1}
            changes = [{}, {}, other, {"confirmationToken": other_run}]
            requests = [true | {"arguments": true["arguments"] | change} for change in changes]

            calls = {number: post(bench, requests[number]) for number in order}
            replies = [reply_to(bench, calls[number]) for number in range(4)]
            bench.settle()

            assert sorted(reply["result"]["replayed"] for reply in replies[:2]) == [False, True]
            assert [r["error"]["code"] for r in replies[2:]] == ["plan_mismatch", "unknown_command"]
            assert bench.outcomes[-1] == "applied"
            bench.check_promises()
            tally["orders of true and false confirms"] += 1


@pytest.mark.parametrize("junk", [{b"bytes": 1}, {b"bytes": 1, "text": 2}])
def test_keys_that_are_not_text_do_not_fail_the_emergency_stop(junk):
    with Bench("cancel_take") as bench:
        stop = {"tool": "cancel_all_workflows", "arguments": {"junk": junk}}
        request = confirm_request(bench, bench.job.plan(bench.live, bench.handle)) | stop

        assert reply_to(bench, post(bench, request))["result"]["outcome"] == "applied"
        assert is_stopped(bench.simulator)
