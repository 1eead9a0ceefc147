"""An extension with `Restarted` rows cleans up after a crash, but only in its own Set."""

import pytest
from attrs import frozen

import punchin
from punchin import extension as x
from punchin.simulator import LiveSet
from punchin.testing.checks import Scenario


@frozen
class Rush:
    before: float


def write_tempo(live, bpm):
    live.song.tempo = bpm


def tempo(context, _):
    return context.world.native.song.tempo


def put_back(source, input, event, when=None):
    def do(rush, _):
        return [x.Effect("write_tempo", {"bpm": rush.before})]

    return x.Row(source, input, event, "restoring", when=when, do=do, cleanup=True)


def speed_up(*_):
    return [x.Effect("write_tempo", {"bpm": 200.0})]


ROWS = [
    x.Row("idle", x.Confirmed, "requested", "writing", do=speed_up),
    x.Row("writing", x.Performed, "sent", "rushing"),
    put_back("rushing", x.Elapsed, "time_up", when=x.after(2)),
    put_back("rushing", x.Cancel, "cancelled"),
    put_back("rushing", x.Unload, "unloaded"),
    put_back(["writing", "rushing", "restoring"], x.Restarted, "restarted"),
    x.Row("restoring", x.Performed, "restored", "ended"),
]
BUSY = x.Code("rushing", "Wait.")
RUSH = x.Workflow(
    name="rush",
    description="Play fast for two seconds.",
    arguments=x.NoArguments,
    result=Rush,
    bind=tempo,
    guard=lambda *_: (),
    propose=lambda _, before: x.Proposal(summary="Rush.", data=Rush(before)),
    machine=x.Machine("rush", Rush, ROWS, ended=["ended"]),
    succeeded=lambda _: True,
    handle=x.HandleRules(noun="rush", busy=lambda _: BUSY("On."), full=BUSY, most_running=1),
)
FEATURE = x.Feature(name="rush", tools=(RUSH,), calls=(write_tempo,))


def test_the_model_check_lets_it_clean_up():
    with Scenario(extensions=FEATURE) as scenario:
        scenario.run("rush", "rush")
        scenario.wait(0.5)
        assert scenario.simulator.set.tempo == 200

        scenario.kill()
        scenario.wait(0.5)

        assert scenario.simulator.set.tempo == 120


@pytest.mark.parametrize("saved", [True, False])
def test_a_set_that_was_never_saved_is_not_taken_for_the_one_that_crashed(saved):
    with punchin.simulate(None if saved else LiveSet(), extensions=FEATURE) as live:
        live.plan("rush").confirm()
        live.simulation.kill_script()
        live.simulator.open_set(LiveSet(tempo=90))
        live.simulation.start_script()
        live.sleep(5)

        assert live.simulator.set.tempo == 90
