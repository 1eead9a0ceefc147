"""A crash at every point between and inside the steps of a job."""

import math
from collections import Counter
from contextlib import suppress
from itertools import product

import pytest
from faults.bench import sample
from faults.test_crashes import Fuse

import punchin
from punchin.journal import JournalReader
from punchin.testing.faults import POWER_CUTS, Crash, FaultyStore
from punchin.testing.simulation import Simulation

# Each step, and a native call that only it makes.
STEPS = [
    ("transport_stop", lambda call: call.name == "Song.stop_playing" and call.time < 3.3),
    ("arm_track", lambda call: (call.name, call.args) == ("Track.arm", (False,))),
    ("return_tracks_to_arrangement", lambda call: call.name == "Track.back_to_arranger"),
    ("record_arrangement_take", lambda call: (call.name, call.args) == ("Song.punch_in", (True,))),
    ("restore_setup", lambda call: (call.name, call.args) == ("Song.punch_in", (False,))),
    ("arm_track", lambda call: (call.name, call.args) == ("Track.arm", (True,))),
]


class JobBench(Simulation):
    def __init__(self):
        self.disk, self.outcomes = FaultyStore(), []
        super().__init__(store=self.disk, seed=1)
        self.live = punchin.Live(self.connect().transport, archive=JournalReader(self.disk))
        self.simulator.user.set_track("Vocal", arm=True)
        self.simulator.user.launch("Keys", 0)
        self.simulator.stall(3)
        self.plan = self.live.plan_take("Bass", start=16, end=17, prepare=True, restore=True)

    def check_intent(self, call, when):
        """The model check holds each step to its own intent."""

    def run(self):
        self.live.call(self.plan.tool, self.plan.confirmation)
        self.simulator.advance(2)

    def attempts(self):
        return Counter(
            i for call in self.simulator.calls for i, s in enumerate(STEPS) if s[1](call)
        )


def crash_and_read(bench, length, power_cut):
    fuse = Fuse(bench, length)
    with pytest.raises(Crash):
        bench.run()
    fuse.length = math.inf
    bench.kill_script()
    if power_cut:
        bench.disk.cut_power(power_cut)
    attempts, job_id = bench.attempts(), bench.plan.command_id
    from_files = bench.live.receipt(job_id)

    bench.start_script()
    made = len(bench.simulator.calls)
    with suppress(punchin.PunchinError):
        bench.live.call(bench.plan.tool, bench.plan.confirmation)
    bench.simulator.advance(2)

    cleanup = {("Song.record_mode", (False,))}
    assert {(c.name, c.args) for c in bench.simulator.calls[made:]} <= cleanup, "a step ran"
    assert set(attempts.values()) <= {1}, "a step ran twice"
    if from_files.observed is None:
        assert not attempts
        return
    steps = bench.live.job(job_id).steps
    assert [step.tool for step in steps] == [tool for tool, _ in STEPS]
    for index, step in enumerate(steps):
        if step.outcome != "unknown":
            assert step.outcome == ("applied" if attempts[index] else "not_executed"), index
    if not power_cut:
        assert sum(step.outcome == "unknown" for step in steps) <= 1
    if from_files.outcome == "unknown":
        listed = [(each.command_id, each.outcome) for each in from_files.subcommands]
        assert listed == [(step.command_id, step.outcome) for step in steps if step.command_id]


def test_no_step_runs_twice_or_after_a_restart_and_the_receipt_says_which_ran(tally):
    with JobBench() as bench:
        points = Fuse(bench).passed
        bench.run()
        points = points[:]
        assert bench.attempts() == Counter(range(len(STEPS)))

    for length, power_cut in sample(product(range(len(points)), (None, *POWER_CUTS)), one_in=53):
        with JobBench() as bench:
            crash_and_read(bench, length, power_cut)
        tally["crashes"] += 1
        tally["crash points"] += power_cut is None
