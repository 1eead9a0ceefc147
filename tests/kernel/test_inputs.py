"""Rows that fire after a time, and inputs of one's own."""

import attrs
import pytest
from attrs import frozen

import punchin
from punchin.core import (
    Cancel,
    Catalogue,
    Confirmed,
    Elapsed,
    HandleRules,
    Machine,
    Proposal,
    Row,
    Unload,
    Workflow,
    after,
    handle_input,
)
from punchin.testing.checks import Violation, check_table

from .bench import Bench
from .tutorial import declared

fog = declared()


@frozen
class Count:
    beats: int = 0


@frozen
class Feed:
    hungry: bool = True


def timer(*rows):
    """A workflow with no `observe`, which waits in one phase."""
    ends = [Row("waiting", input, "ended", "done") for input in (Cancel, Unload)]
    rows = [Row("idle", Confirmed, "began", "waiting"), *rows, *ends]
    return Workflow(
        name="wait", description="", arguments=Count, result=Count,
        bind=lambda *_: None, guard=lambda *_: (),
        propose=lambda count, _: Proposal(summary="Wait.", data=count),
        machine=Machine("timer", Count, rows, ended=["done"]), succeeded=lambda _: True,
        handle=HandleRules(noun="wait", busy=fog.BUSY, full=fog.BUSY, most_running=1),
    )  # fmt: skip


def fed(workflow):
    feed = handle_input(workflow, Feed, name="feed", description="")
    bench = Bench(Catalogue(workflow, feed), fog.Fogger())
    return bench, bench.run("wait")


@pytest.fixture
def bench():
    return Bench(fog.EFFECTS, fog.Fogger())


def test_a_row_fires_on_time_even_if_the_world_is_unreadable():
    blind = attrs.evolve(fog.RUN_FOG, observe=lambda *_: 1 / 0)
    bench = Bench(Catalogue(blind), fog.Fogger())
    bench.run("fog", seconds=2)

    bench.tick(1.9)
    assert bench.world.on
    bench.tick(0.11)

    assert not bench.world.on and bench.verifies()


def test_a_timed_row_that_stays_in_its_phase_repeats_at_its_interval():
    beat = Row("waiting", Elapsed, "beat", when=after(1), facts=lambda c, _: {"beats": c.beats + 1})
    bench = Bench(Catalogue(timer(beat)), fog.Fogger())
    wait = bench.run("wait")

    for _ in range(14):
        bench.tick(0.26)

    assert bench.host.engine.commands.view(wait).receipt["beats"] == 3


@pytest.mark.parametrize(("target", "outcome"), [(None, "applied"), ("waiting", "pending")])
def test_only_a_row_that_names_its_target_restarts_the_time(target, outcome):
    starved = Row("waiting", Elapsed, "starved", "done", when=after(1))
    bench, wait = fed(timer(starved, Row("waiting", Feed, "fed", target)))

    bench.tick(0.6)
    bench.run("feed", waitId=wait)
    bench.tick(0.6)

    assert bench.outcome(wait) == outcome


def test_an_input_arrives_once_however_often_it_is_resent(bench):
    burst = bench.run("fog", seconds=1)
    plan = bench.client.plan("extend_fog", fogId=burst, seconds=2)

    assert [plan.confirm()["seconds"] for _ in range(2)] == [3, 3]
    bench.tick(2.8)
    assert bench.world.on
    bench.tick(0.3)

    assert not bench.world.on and bench.verifies()


def test_an_input_that_no_guard_lets_through_is_refused_and_changes_nothing():
    bench, wait = fed(timer(Row("waiting", Feed, "fed", when=lambda _, f: f.hungry)))

    with pytest.raises(punchin.Refused, match=r"no row that takes Feed\(hungry=False\)"):
        bench.run("feed", waitId=wait, hungry=False)

    assert bench.outcome(wait) == "pending" and bench.verifies()


def test_an_input_whose_row_raises_is_not_reported_as_taken_or_as_harmless():
    bench, wait = fed(timer(Row("waiting", Feed, "fed", facts=lambda *_: 1 / 0)))

    with pytest.raises(punchin.Partial):
        bench.run("feed", waitId=wait)

    assert "ZeroDivisionError" in bench.log[0] and bench.verifies()


def test_the_table_check_knows_times_and_own_inputs_as_ways_out():
    for input in (Elapsed, Feed):
        check_table(timer(Row("waiting", input, "over", "done", when=max)))
        with pytest.raises(Violation, match="'waiting' is a dead end"):
            check_table(timer(Row("waiting", input, "again", when=max)))


def test_a_handle_that_cannot_take_it_says_why(bench):
    def refusal(handle, seconds=1):
        with pytest.raises(punchin.Refused) as refused:
            bench.run("extend_fog", fogId=handle, seconds=seconds)
        return f"{refused.value.code}: {refused.value.blockers[0].message}"

    burst = bench.run("fog", seconds=1)
    assert "invalid_arguments: seconds must be" in refusal(burst, "long")
    assert "unknown_command" in refusal("nonsense")
    bench.world.perform = lambda _: None
    bench.tick(2)
    assert "illegal_input: This fog is 'clearing'" in refusal(burst)
    bench.world.on = False
    assert "illegal_input: This fog has ended" in refusal(burst)
    bench.restart()
    assert "handle_lost" in refusal(burst)


@pytest.mark.parametrize(
    ("input", "said"),
    [
        (str, "must be an attrs class"),
        (attrs.make_class("Patch", ["input"]), "no field named 'input'"),
        (attrs.make_class("Cancel", []), "could not tell input Cancel"),
    ],
)
def test_an_input_that_the_journal_could_not_keep_is_refused(input, said):
    with pytest.raises(ValueError, match=said):
        timer(Row("waiting", Elapsed, "up", "done"), Row("waiting", input, "told"))


@pytest.mark.parametrize("input", [Cancel, Feed])
def test_only_an_input_of_ones_own_with_a_row_can_be_offered(input):
    with pytest.raises(ValueError, match="not an input of your own"):
        handle_input(fog.RUN_FOG, input, name="tell", description="")
