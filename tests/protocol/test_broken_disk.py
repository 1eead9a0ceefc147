"""On a broken disk nothing new starts, and everything under way can still end."""

import contextlib
import shutil
import sys

import pytest
from protocol.talk import error_of, plan_hold, plan_reversal, reversals

import punchin
from punchin.testing.faults import DISK_FAULTS


@pytest.mark.parametrize("fault", DISK_FAULTS)
def test_no_command_starts_until_the_disk_works_again(live, sim, disk, fault):
    plan = plan_reversal(live)
    disk.fail(fault)

    assert error_of(plan.confirm).code == "journal_unavailable"
    assert error_of(plan_reversal, live).code == "journal_unavailable"
    assert live.call("ping")["journalFault"] and sim.calls == []
    disk.heal()
    assert error_of(plan.confirm).outcome == "refused"
    assert plan_reversal(live).confirm().reversal_verified


@pytest.mark.parametrize("fault", DISK_FAULTS)
@pytest.mark.parametrize("all_at_once", [False, True])
def test_a_cancel_works_on_a_broken_disk(live, sim, disk, playing, fault, all_at_once):
    hold = plan_hold(live, seconds=8).confirm()
    disk.fail(fault)
    error_of(lambda: plan_reversal(live).confirm())

    live.cancel_all() if all_at_once else hold.cancel()

    assert hold.refresh().status == "cancelled" and not sim.set.track("Pad").slots[0].is_pressed


def test_a_release_goes_before_its_own_journal_write(live, sim, disk, playing):
    plan_hold(live).confirm()
    sim.advance(0.5)
    last_call_at_each_io = []
    disk.before.append(lambda _: last_call_at_each_io.append(sim.calls[-1].args))

    sim.advance(1)

    assert set(last_call_at_each_io) == {(False,)}


def test_a_command_that_the_disk_refused_is_not_remembered_as_done(live, sim, disk):
    plan = plan_reversal(live)
    disk.fail("failed_sync")
    error_of(plan.confirm)
    disk.heal()
    phrase = sim.set.track("Keys").slots[0]
    for note in [note for note in phrase.notes if 2 <= note.start < 6]:
        sim.user.edit_note(phrase, note, start=8 - note.start - note.duration)

    assert plan.command_id not in " ".join(plan_reversal(live).warnings)


@pytest.mark.parametrize("fault", DISK_FAULTS)
def test_trying_a_broken_disk_again_and_again_does_not_fill_it(live, disk, fault):
    plan, vocal = plan_reversal(live), live.track("Vocal")
    disk.fail(fault)
    error_of(plan.confirm)

    for _ in range(50):
        error_of(live.plan_arm, vocal)

    assert len(disk.files(disk.runs()[0])) <= 3


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not delete an open file")
def test_an_intent_reaches_the_disk_even_if_the_journal_was_deleted_under_live(tmp_path):
    folder = tmp_path / "journal"
    with punchin.simulate(journal=folder) as live:
        plan_reversal(live).confirm()
        shutil.rmtree(folder)

        for plan in (plan_reversal(live), plan_reversal(live)):
            with contextlib.suppress(punchin.Refused):
                plan.confirm()
                break
        live.simulator.reload_scripts()

        assert reversals(live.simulator) == 2
        assert live.receipt(plan.command_id).outcome == "applied"
