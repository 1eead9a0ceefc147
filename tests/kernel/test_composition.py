"""Commands that start, follow and cancel others: a scene that runs the tutorial's cues and fog."""

import attrs
import pytest
from attrs import frozen

import punchin
from punchin.core import (
    CANCEL_ALL,
    Blocker,
    Cancel,
    Catalogue,
    Change,
    Claims,
    Confirmed,
    Feature,
    HandleRules,
    Machine,
    Observed,
    Performed,
    Proposal,
    Row,
    Subcommand,
    Unload,
    Unreadable,
    Workflow,
    a_call_failed,
    composition,
    handle_finisher,
    overdue,
)
from punchin.testing.checks import check_catalogue

from .bench import Bench
from .tutorial import declared

show = declared()


class Stage(show.Desk):
    on = False

    def perform(self, effect):
        (show.Desk if effect.name == "nudge" else show.Fogger).perform(self, effect)


@frozen
class Look:
    lamps: tuple[str, ...] = ()
    fog: float = 0.0
    shown: bool = False


@frozen
class Scene:
    look: Look
    children: tuple[str, ...] = ()
    blockers: tuple[Blocker, ...] = ()
    all_applied: bool = False


def start(scene, _):
    changes = (Change("level", 0, 50),) if scene.look.shown else None
    cues = [Subcommand("run_cue", {"lamp": n, "level": 50}, changes) for n in scene.look.lamps]
    fog = [Subcommand("fog", {"seconds": scene.look.fog})] * bool(scene.look.fog)
    return [composition.start(*cues, *fog)]


# fmt: off
SCENE = Machine("scene", Scene, [
    Row("idle", Confirmed, "requested", "starting", do=start),
    Row("starting", Performed, "refused", "done", when=a_call_failed,
        facts=lambda _, p: {"blockers": tuple(b for each in p.started for b in each.blockers)}),
    Row("starting", Performed, "started", "following",
        facts=lambda _, p: {"children": tuple(each.command_id for each in p.started)}),
    Row("following", Observed, "settled", "done", when=lambda _, o: "pending" not in o.seen,
        facts=lambda _, o: {"all_applied": set(o.seen) == {"applied"}}),
    Row("following", Unreadable, "lost_sight", "done", when=overdue),
    Row("following", Cancel, "cancelled", "cancelling", cleanup=True,
        do=lambda scene, _: map(composition.cancel, scene.children)),
    Row("cancelling", Performed, "cancel_sent", "following"),
    Row("following", Unload, "unloaded", "done"),
], ended=["done"])
RUN_SCENE = Workflow(
    name="scene", description="", arguments=Look, result=Scene,
    bind=lambda _, look: look, guard=lambda *_: (), claims=lambda look: Claims(holds=look.lamps),
    propose=lambda look, _: Proposal(summary="Run a scene.", data=Scene(look)),
    machine=SCENE, seen=tuple[str, ...],
    observe=lambda context, s: tuple(context.commands.view(id).outcome for id in s.data.children),
    succeeded=lambda state: state.data.all_applied, refused=lambda state: state.data.blockers,
    handle=HandleRules(noun="scene", busy=lambda _: show.BUSY("A scene has that lamp."),
                       full=show.BUSY, most_running=2),
)
# fmt: on
FINISH = handle_finisher(RUN_SCENE, name="finish_scene", description="")
TOOLS = (RUN_SCENE, FINISH, CANCEL_ALL, show.LIGHTS["run_cue"])
SHOW = Catalogue(Feature(name="show", tools=TOOLS, subcommands=(show.RUN_FOG,)))


@pytest.fixture
def bench():
    bench = Bench(SHOW, Stage())
    yield bench
    assert bench.verifies() and not bench.log


def outcomes(bench):
    return [(each.tool, each.outcome) for each in bench.commands()]


def test_several_start_together_after_one_sync_and_are_followed_to_their_end(bench):
    levels_at_sync = []
    bench.store.after.append(
        lambda io: io.operation == "sync" and levels_at_sync.append(dict(bench.world.levels))
    )
    bench.tick()
    levels_at_sync.clear()

    scene = bench.run("scene", lamps=["wash", "spot"])
    assert bench.world.levels == {"wash": 50, "spot": 50}
    bench.tick()

    assert levels_at_sync == [{"wash": 0, "spot": 0}] * 2, "the parent's, then the children's"
    assert outcomes(bench) == [("scene", "applied"), *[("run_cue", "applied")] * 2]
    index = bench.host.engine.index
    assert [index.find(each.command_id).parent for each in bench.commands()] == [None, scene, scene]


@pytest.mark.parametrize(
    ("look", "code"),
    [
        ({"lamps": ["wash", "moon"]}, "no_such_lamp"),
        ({"lamps": ["wash", "wash"]}, "command_in_flight"),
        ({"lamps": ["wash"], "shown": True}, "state_changed"),
    ],
)
def test_if_one_is_refused_none_starts_and_the_parent_is_refused(bench, look, code):
    plan = bench.client.plan("scene", **look)

    for _ in range(2):
        with pytest.raises(punchin.Refused) as refused:
            plan.confirm()
        assert refused.value.code == code

    assert bench.world.levels["wash"] == 0 and outcomes(bench) == [("scene", "refused")]


def test_a_parents_claims_block_strangers_and_not_its_children(bench):
    bench.run("scene", lamps=["wash"], fog=60)
    bench.tick()

    with pytest.raises(punchin.Refused, match="A scene has that lamp"):
        bench.run("run_cue", lamp="wash", level=1)

    assert bench.world.levels["wash"] == 50


def test_only_a_command_can_start_a_subcommand(bench):
    with pytest.raises(punchin.Refused, match="no tool 'fog'"):
        bench.run("fog", seconds=1)


@pytest.mark.parametrize("io", range(1, 13))
def test_on_a_broken_disk_no_child_starts_and_the_parent_says_so(bench, io):
    plan = bench.client.plan("scene", lamps=["wash", "spot"])
    bench.store.fail("full_disk", at=io)

    with pytest.raises(punchin.Refused) as refused:
        plan.confirm()
    bench.store.heal()
    bench.tick(60)

    assert refused.value.code == "journal_unavailable"
    assert bench.world.levels == {"wash": 0, "spot": 0}
    assert {outcome for _, outcome in outcomes(bench)} == {"refused"}


def test_a_stop_that_was_to_start_with_another_waits_for_the_sync_too():
    cue = attrs.evolve(show.LIGHTS["run_cue"], is_stop=lambda cue: cue.lamp == "wash")
    bench = Bench(Catalogue(RUN_SCENE, cue), Stage())
    plan = bench.client.plan("scene", lamps=["wash", "spot"])
    bench.store.fail("full_disk", at=6)

    with pytest.raises(punchin.Refused):
        plan.confirm()

    assert bench.world.levels == {"wash": 0, "spot": 0}


def test_after_a_crash_between_parent_and_child_nothing_starts(bench):
    plan = bench.client.plan("scene", lamps=["wash"])

    bench.crash(lambda io: io.operation == "sync", plan.confirm)
    bench.tick()

    with pytest.raises(punchin.OutcomeUnknown):
        plan.confirm()
    assert bench.world.levels["wash"] == 0 and outcomes(bench) == [("scene", "unknown")]


def test_a_child_cleans_up_after_a_restart_though_its_parent_does_not(bench):
    bench.run("scene", fog=60)

    bench.restart()
    bench.tick()

    assert not bench.world.on
    assert outcomes(bench) == [("scene", "unknown"), ("fog", "unknown"), ("fog", "partial")]


def test_a_cancel_reaches_the_children_even_on_a_broken_disk(bench):
    scene = bench.run("scene", lamps=["wash"], fog=60)
    bench.store.fail("full_disk")

    bench.run("finish_scene", sceneId=scene, cancel=True)
    assert not bench.world.on
    bench.store.heal()
    bench.tick(60)

    assert outcomes(bench)[:3] == [("scene", "partial"), ("run_cue", "applied"), ("fog", "partial")]


def test_a_child_whose_own_code_raises_is_unknown_and_spares_its_sibling():
    def report(snapshot):
        return 1 / 0 if snapshot.data.cue.lamp == "wash" else snapshot.data

    faulty = attrs.evolve(show.LIGHTS["run_cue"], report=report)
    bench = Bench(Catalogue(RUN_SCENE, faulty), Stage())

    bench.run("scene", lamps=["wash", "spot"])
    bench.tick()

    assert [outcome for _, outcome in outcomes(bench)] == ["partial", "unknown", "applied"]


def test_the_model_check_follows_subcommands():
    calls = [("scene", {"lamps": ["wash", "spot"], "fog": 0.2}), ("finish_scene", {"cancel": True})]

    report = check_catalogue(SHOW, Stage, calls, at_rest=[lambda s: not s.on], steps=300, seed=1)

    assert {"fog: restarted on restarted", "fade: arrived on observed"} <= {
        *report.transitions.counts
    }


def test_a_child_that_is_not_in_the_catalogue_is_refused_by_name():
    bench = Bench(Catalogue(RUN_SCENE), Stage())

    with pytest.raises(punchin.Refused, match="no tool 'run_cue'"):
        bench.run("scene", lamps=["wash"])
