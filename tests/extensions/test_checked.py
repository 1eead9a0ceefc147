"""An extension under the model check."""

import re
from pathlib import Path
from random import Random

import pytest
from attrs import frozen

import punchin
from punchin.core.workflows.parameter_move import machine
from punchin.extension import Move, MoveRequest, argument, parameter_move
from punchin.simulator import builtin_set
from punchin.testing.checks import Violation, check_live
from punchin.testing.checks.search.picker import Picker
from punchin.testing.checks.specs.extensions import specs_of
from punchin.testing.extensions import load_extensions


def test_the_example_keeps_every_invariant(mixer):
    # What one seed reaches depends on the modules that earlier tests imported.
    waiting = {"mute_track_for", "fade_track_volume"}
    for seed in range(1, 30):
        report = check_live(extensions=mixer, seconds=None, steps=600, seed=seed)
        waiting = {tool for tool in waiting if not report.commands[tool]["applied"]}
        if not waiting:
            break

    assert not waiting


@pytest.fixture(scope="module")
def solo():
    """The manual's workflow, which declares no claims."""
    page = (Path(__file__).parents[2] / "docs" / "extensions.md").read_text("utf-8")
    names = {}
    exec("\n".join(re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)), names)
    return names["SOLO"]


def test_a_workflow_that_claims_nothing_still_waits_for_a_take(solo):
    with punchin.simulate(extensions=[solo]) as live:
        take = live.plan_take("Bass", 64, 68).confirm()
        with pytest.raises(punchin.Refused) as refused:
            live.plan("solo_track", track_id="Keys")
        take.wait()

        assert refused.value.codes == ["take_unresolved"]
        both = [("solo_track", {"track_id": name}) for name in ("Keys", "Pad")]
        assert live.plan_job(*both, together=True).confirm().wait().status == "complete"


def test_a_move_that_fights_the_user_is_caught(mixer, monkeypatch):
    monkeypatch.setattr(machine, "same", lambda *_: True)

    with pytest.raises(Violation, match="somebody else has moved") as caught:
        check_live(extensions=mixer, seconds=None, steps=30_000, seed=1, shrink=False)

    assert f"extensions={[str(mixer)]!r}" in caught.value.script


def test_the_search_draws_an_argument_from_its_examples():
    @frozen(kw_only=True)
    class Level(MoveRequest):
        percent: int = argument("From 101 to 200.", examples=(150,))

    level = parameter_move(
        name="set_level",
        noun="level",
        description="",
        arguments=Level,
        parameter=lambda track: track.mixer_device.volume,
        move=lambda request, _: Move(summary="Set it.", to=(request.percent - 101) / 99),
    )

    (spec,) = specs_of(load_extensions(level))

    assert spec.example(Picker(builtin_set(), Random(1)))["percent"] == 150
