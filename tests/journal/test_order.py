"""Which command came last does not depend on the wall clock."""

import pytest
from probes import saved_set, simulated

import punchin
from punchin.journal import FileName, MemoryStore
from punchin.journal.audit import Audit

HOUR = 3600


def stop(live):
    live.sleep(0.05)
    plan = live.plan_stop()
    plan.confirm()
    return plan.command_id


def listed(store):
    return [command.command_id for command in Audit(store).commands()]


@pytest.mark.parametrize("crash", [False, True])
@pytest.mark.parametrize("lasted", [0, 3 * HOUR])
def test_a_later_run_comes_later_after_the_clock_goes_back(crash, lasted):
    with simulated() as live:
        simulation, made = live.simulation, []
        for _ in range(7):
            simulation.clock.epoch_at_zero += lasted
            made.append(stop(live))
            simulation.kill_script() if crash else simulation.simulator.unload_scripts()
            simulation.clock.epoch_at_zero -= HOUR
            simulation.start_script()
        audit = Audit(simulation.store)

        assert listed(simulation.store) == made[::-1]
        assert audit.show("last").command_id == made[-1]
        assert sorted(made, key=audit.report().rindex) == made


def test_restore_recalls_the_latest_run_after_the_clock_goes_back():
    with simulated(saved_set()) as live:
        simulation = live.simulation
        live.plan_take("Bass", start=64, end=66).confirm().wait()
        live.plan_restore().confirm()
        simulation.clock.epoch_at_zero -= HOUR
        simulation.simulator.reload_scripts()
        live.plan_take("Bass", start=72, end=74).confirm().wait()
        simulation.simulator.reload_scripts()
        assert live.simulator.set.punch_in

        live.plan_restore().confirm()

        assert not live.simulator.set.punch_in


def test_two_lives_at_once_interleave():
    store = MemoryStore()
    with punchin.simulate(journal=store, seed=1) as one:
        made = [stop(one)]
        with punchin.simulate(journal=store, seed=2) as two:
            for turn, live in enumerate((two, one, two, one), 1):
                live.simulation.clock.epoch_at_zero += 10 * turn
                made.append(stop(live))

    assert listed(store) == made[::-1]


def test_a_folder_with_the_last_possible_name_does_not_upset_the_order():
    store = MemoryStore()
    store.create(FileName("z" * 12, 1, 1))
    for seed in (1, 2):
        punchin.simulate(journal=store, seed=seed).close()

    assert store.runs()[:2] == [name.run for name in store.contents][1:]
