"""One call that gets past a refusal, and the confirm that every plan carries."""

import pytest
from attrs import evolve
from kernel.bench import Bench
from kernel.tutorial import declared

from punchin import Refused
from punchin.core import Catalogue, Code, Feature, NextCall

TOO_BRIGHT = Code("too_bright", "Dim it.")


def desk(offer=lambda *_: None):
    """The tutorial's desk, where a level over 100 is refused with 100 as a suggestion."""
    show = declared()

    def guard(cue, lamp):
        yield from show.guard(cue, lamp)
        if cue.level > 100:
            yield TOO_BRIGHT("level is over 100.").about(level=100)

    cue = evolve(show.LIGHTS["run_cue"], guard=guard)
    return Bench(Catalogue(Feature(name="desk", tools=(cue,), offer=offer)), show.Desk())


def refusal(bench, **arguments):
    with pytest.raises(Refused) as caught:
        bench.client.plan("run_cue", **arguments)
    return caught.value


def test_suggested_arguments_become_a_fix_that_is_planned_like_any_call():
    bench = desk()

    plan = bench.client.plan_fix(refusal(bench, lamp="wash", level=120))
    assert bench.world.levels["wash"] == 0
    bench.client.call(*plan.reply["confirmCall"].values())

    assert bench.world.levels["wash"] == 100


def test_a_feature_is_asked_about_what_the_suggested_arguments_leave():
    def another_lamp(_, call, blockers):
        assert [each.code for each in blockers] == ["no_such_lamp"]
        return NextCall(call.tool, {**call.arguments, "lamp": "spot"})

    refused = refusal(desk(another_lamp), lamp="sopt", level=120)

    assert refused.codes == ["no_such_lamp", "too_bright"]
    assert refused.fix_all == NextCall("run_cue", {"lamp": "spot", "level": 100})


@pytest.mark.parametrize(
    "offer", [lambda _, call, __: call, lambda *_: 1 / 0, lambda *_: NextCall("gone", {})]
)
def test_an_offer_that_would_not_work_is_dropped_and_the_refusal_stands(offer):
    refused = refusal(desk(offer), lamp="sopt", level=1)

    assert (refused.codes, refused.fix_all) == (["no_such_lamp"], None)
