"""Each workflow on a simulated Live that outlives its script, and the promises to hold it to."""

import os
from collections import Counter
from collections.abc import Callable
from contextlib import contextmanager, suppress
from functools import cache
from typing import NamedTuple

from protocol.talk import logged_faults, plan_hold, plan_reversal

import punchin
from punchin.adapters.client.errors import CommandError
from punchin.journal import JournalReader, MemoryStore
from punchin.testing.faults import FaultyStore, LossyTransport
from punchin.testing.simulation import Simulation

FULL = int(os.environ.get("PUNCHIN_FUZZ", "0"))


def sample(cases, one_in):
    """Every case in a full run. `one_in` is a prime, so that the rest still vary in every way."""
    return list(cases)[:: 1 if FULL else one_in]


class Job(NamedTuple):
    """`set_up` returns the ID of any handle that it starts. `done` reads the simulator's truth."""

    plan: Callable
    done: Callable
    set_up: Callable = lambda live, sim: None


def play(live, sim):
    sim.user.play()
    sim.advance(0.1)


def override_two_tracks(live, sim):
    sim.user.launch("Keys", 0)
    sim.user.launch("Drums", 0)
    sim.stall(2.5)


def start_hold(live, sim):
    play(live, sim)
    return plan_hold(live, seconds=8).confirm().id


def start_take(live, sim):
    take = live.plan_take("Bass", start=16, end=48).confirm()
    sim.advance(0.3)
    return take.id


def is_released(sim):
    return not sim.set.track("Pad").slots[0].is_pressed


def is_stopped(sim):
    return not (sim.set.record_mode or sim.set.is_playing)


def is_reversed(clip):
    return clip is not None and [note.start for note in clip.notes if note.pitch == 65] == [5.5]


JOBS = {
    "take": Job(
        plan=lambda live, _: live.plan_take("Bass", start=16, end=17),
        done=lambda sim: is_stopped(sim) and sim.set.track("Bass").arrangement[-1].end >= 17,
    ),
    "hold": Job(
        set_up=play,
        plan=lambda live, _: plan_hold(live, seconds=0.25),
        done=lambda sim: [call.args for call in sim.calls] == [(True,), (False,)],
    ),
    "reversal": Job(
        plan=lambda live, _: plan_reversal(live),
        done=lambda sim: is_reversed(sim.set.track("Keys").slots[0]),
    ),
    "reversed_copy": Job(
        plan=lambda live, _: live.plan_reverse(live.clip("Keys", "Phrase"), start=2, end=6),
        done=lambda sim: list(map(is_reversed, sim.set.track("Keys").slots[:2])) == [False, True],
    ),
    "return": Job(
        set_up=override_two_tracks,
        plan=lambda live, _: live.plan_return("Keys", "Drums"),
        done=lambda sim: (
            not any(sim.set.track(name).back_to_arranger for name in ("Keys", "Drums"))
        ),
    ),
    "cancel_hold": Job(
        set_up=start_hold,
        plan=lambda live, id: live.plan("finish_session_clip_hold", hold_id=id, cancel=True),
        done=is_released,
    ),
    "cancel_take": Job(
        set_up=start_take,
        plan=lambda live, id: live.plan("finish_arrangement_take", take_id=id, cancel=True),
        done=is_stopped,
    ),
}


class Bench(Simulation):
    """One job, ready to plan. `outcomes` collects every outcome that the client is told."""

    def __init__(self, name):
        self.disk, self.job, self.name = FaultyStore(), JOBS[name], name
        super().__init__(store=self.disk, seed=1)
        self.wire = LossyTransport(self.connect().transport, self.simulator.advance)
        self.live = punchin.Live(self.wire, archive=JournalReader(self.disk))
        self.handle = self.job.set_up(self.live, self.simulator)
        self.plan, self.outcomes = None, []
        self._calls_in_set_up = len(self.simulator.calls)
        self.uncovered_calls = []
        self.simulator.on_call = self.check_intent

    @contextmanager
    def explaining(self, *case):
        try:
            yield
        except BaseException as failure:
            failure.add_note(f"Case {case}: told {self.outcomes}, wrote {list(self.writes())}")
            raise

    def check_intent(self, call, when):
        """Would an intent that covers this call outlast a power cut now?"""
        spared = MemoryStore()
        for name, file in self.disk.store.contents.items():
            spared.create(name).write(file.data[: file.synced])
        records = JournalReader(spared).of_command(self.handle or self.plan.command_id)
        if "intent" not in [record.kind for record in records]:
            self.uncovered_calls.append(call.name)

    def run(self):
        """Plan, confirm, and follow the command until it has settled."""
        with suppress(punchin.Refused):
            self.plan = self.job.plan(self.live, self.handle)
        if self.plan:
            self.settle()

    def settle(self):
        for _ in range(20):
            if self.confirm() != "pending":
                self.simulator.step()  # A release shows in Live a tick after its call.
                return
            self.simulator.advance(0.4)
        raise AssertionError("the command never settled")

    def confirm(self):
        try:
            outcome = self.live.call(self.plan.tool, self.plan.confirmation)["outcome"]
        except punchin.Partial:
            outcome = "partial"
        except CommandError as error:
            outcome = error.outcome
        self.outcomes.append(outcome)
        return outcome

    def writes(self):
        """The job's native calls, counted by member, target and flag."""
        return Counter(
            (call.name, getattr(call.target, "name", ""), False in call.args)
            for call in self.simulator.calls[self._calls_in_set_up :]
            if call.took_effect
        )

    def check_promises(self):
        writes, simulator = self.writes(), self.simulator
        assert writes <= undisturbed_writes(self.name), "more than one attempt"
        assert self.uncovered_calls == [], "acted before the intent was durable"
        if {"planned", "refused", "not_executed"} & set(self.outcomes) or not self.plan:
            assert not writes, "wrote, and said that it had not"
        if "applied" in self.outcomes:
            assert self.job.done(simulator), "said applied, and Live differs"
        if "partial" in self.outcomes:
            assert writes, "said partial, and wrote nothing"
        assert len(set(self.outcomes) - {"pending", "unknown"}) <= 1, "changed its word"
        assert logged_faults(simulator) == []


@cache
def undisturbed_writes(name):
    with Bench(name) as bench:
        bench.run()
        assert bench.outcomes[-1] == "applied" and bench.job.done(bench.simulator)
        assert bench.writes()
        return bench.writes()
