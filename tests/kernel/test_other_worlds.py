"""A machine that has nothing to do with Live, on the same engine, journal and host."""

import re

import attrs
import pytest

import punchin
from punchin.adapters.serving import serve
from punchin.core import Catalogue
from punchin.core.kernel.replay import disagreements, replay
from punchin.journal import DiskStore, JournalReader

from .tutorial import declared


@pytest.fixture(scope="module")
def lights():
    return declared()


@pytest.fixture
def desk(lights):
    return lights.Desk()


def test_a_confirm_repeated_after_a_restart_is_not_performed_again(lights, desk, home):
    with serve(lights.LIGHTS, desk, home), punchin.connect() as client:
        plan = client.plan("run_cue", lamp="wash", level=80)
        first = client.call(plan.tool, plan.confirmation)

    with serve(lights.LIGHTS, desk, home), punchin.connect() as client:
        second = client.call(plan.tool, plan.confirmation)

    assert (first["replayed"], second["replayed"]) == (False, True)
    assert second["observed"] == first["observed"]
    assert desk.levels["wash"] == 80


def test_its_journal_replays_to_its_last_state(lights, desk, home):
    with serve(lights.LIGHTS, desk, home), punchin.connect() as client:
        plan = client.plan("run_cue", lamp="spot", level=30)
        plan.confirm()

    records = JournalReader(DiskStore(home / "journal")).of_command(plan.command_id)

    assert replay(lights.FADE, records).phase == "lit"
    assert list(disagreements(lights.LIGHTS["run_cue"], records)) == []


def test_its_guard_refuses_with_its_own_code(lights, desk, home):
    with (
        serve(lights.LIGHTS, desk, home),
        punchin.connect() as client,
        pytest.raises(punchin.Refused) as refused,
    ):
        client.plan("run_cue", lamp="moon", level=1)

    assert refused.value.codes == ["no_such_lamp"]


def test_a_fault_in_its_own_code_makes_that_command_unknown_and_no_other(lights, desk, home):
    def report(snapshot):
        return 1 / 0 if snapshot.data.cue.lamp == "wash" else snapshot.data

    faulty = Catalogue(attrs.evolve(lights.LIGHTS["run_cue"], report=report))

    with serve(faulty, desk, home), punchin.connect() as client:
        with pytest.raises(punchin.OutcomeUnknown) as unknown:
            client.plan("run_cue", lamp="wash", level=80).confirm()
        client.plan("run_cue", lamp="spot", level=5).confirm()

    assert desk.levels == {"wash": 80, "spot": 5}
    assert [blocker.next_call for blocker in unknown.value.blockers] == [None]
    assert not re.search("inspect|Live", str(unknown.value))


def test_state_that_cannot_be_read_is_not_blamed_on_live(lights, desk, home):
    blind = Catalogue(attrs.evolve(lights.LIGHTS["run_cue"], bind=lambda *_: 1 / 0))

    with (
        serve(blind, desk, home),
        punchin.connect() as client,
        pytest.raises(punchin.Refused, match="ZeroDivisionError") as refused,
    ):
        client.plan("run_cue", lamp="wash", level=80)

    assert not re.search("dialog|menu|Live", str(refused.value.blockers))


def test_a_position_from_another_journal_is_refused_and_replays_nothing(live):
    live.plan_play().confirm()

    with pytest.raises(punchin.Refused, match="another journal"):
        live.call("get_events", {"after": "zzzzzzzzzzzz:1"})
