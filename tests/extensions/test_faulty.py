"""An extension that is wrong is refused or contained, and the rest carries on."""

import sys
from contextlib import suppress

import pytest
from attrs import evolve

import punchin
from punchin.core.workflows.catalogue import CATALOGUE
from punchin.extension import Feature, NextCall, NoArguments, Reader
from punchin.testing.extensions import load_extensions


@pytest.fixture
def mute(mixer):
    load_extensions(mixer)
    return sys.modules["_extension_mixer"].MUTE


def stop_playing(live):
    pass


def with_workflow(feature, **parts):
    return evolve(feature, tools=(evolve(feature.tools[0], **parts), *feature.tools[1:]))


def reading(name, arguments=NoArguments):
    return Reader(name=name, description="", arguments=arguments, result=dict, read=print)


@pytest.mark.parametrize(
    ("cause", "spoil"),
    [
        ("'list_tracks'", lambda f: evolve(f, tools=(reading("list_tracks"),))),
        ("'sample_ticks'", lambda f: evolve(f, tools=(reading("sample_ticks"),))),
        ("'ping'", lambda f: evolve(f, tools=(reading("ping"),))),
        ("attrs", lambda f: evolve(f, tools=(reading("mine", int),))),
        ("call 'stop_playing'", lambda f: evolve(f, calls=(stop_playing,))),
        ("property 'track.armed'", lambda f: evolve(f, properties={"track.armed": print})),
        ("prompts", lambda f: evolve(f, prompts=CATALOGUE.prompts[:1])),
        ("instructions", lambda f: evolve(f, instructions="Mute often.")),
        ("mute_track_for already has the tool", lambda f: [f, evolve(f, name="copy")]),
        ("noun 'hold'", lambda f: with_workflow(f, handle=evolve(f.tools[0].handle, noun="hold"))),
    ],
)
def test_one_that_clashes_or_cannot_be_served_is_refused_with_the_cause(mute, cause, spoil):
    with pytest.raises(punchin.PunchinError, match=cause):
        punchin.simulate(extensions=spoil(mute))


@pytest.mark.parametrize("fault", [ZeroDivisionError, SystemExit])
@pytest.mark.parametrize(
    "part", ["guard", "propose", "observe", "report", "succeeded", "also_holds", "refused"]
)
def test_whatever_part_raises_a_hold_ends_on_time_and_it_is_named(mute, part, fault):
    def fail(*_):
        raise fault("oops")

    with punchin.simulate(extensions=with_workflow(mute, **{part: fail})) as live:
        live.plan_play().confirm()
        hold = live.plan_hold(live.clip("Pad", "Swell"), seconds=1).confirm()
        with suppress(punchin.PunchinError):
            live.plan("mute_track_for", track_id="Bass", duration_beats=1).confirm()
        assert hold.wait().release_late_seconds < 0.02
        live.plan_stop().confirm()

        (extension,) = live.call("describe")["extensions"]
        assert extension["fault"] == f"{part} raised {fault.__name__}: oops"
        assert live.simulator.escaped == []


def test_a_faulty_offer_does_not_hide_a_refusal():
    faulty = Feature(name="faulty", tools=(), offer=lambda *_: NextCall("no_such_tool", {}))

    with punchin.simulate(extensions=faulty) as live, pytest.raises(punchin.Refused) as refused:
        live.plan_hold(live.clip("Pad", "Swell"), seconds=99)

    assert "out_of_range" in refused.value.codes


def test_a_receipt_that_cannot_be_sent_hurts_no_other_command(mute):
    with punchin.simulate(extensions=with_workflow(mute, report=lambda _: {"x": object()})) as live:
        live.plan_play().confirm()
        hold = live.plan_hold(live.clip("Pad", "Swell"), seconds=1).confirm()
        events = live.events(idle=0.1)
        with pytest.raises(punchin.OutcomeUnknown):
            live.plan("mute_track_for", track_id="Bass", duration_beats=1).confirm()

        assert not live.simulator.set.track("Bass").mute
        assert hold.wait().status == "complete" and list(events)
