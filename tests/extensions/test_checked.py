"""An extension under the model check."""

import pytest

from punchin.core.workflows.parameter_move import machine
from punchin.testing.checks import Violation, check_live


def test_the_example_keeps_every_invariant(mixer):
    report = check_live(extensions=mixer, seconds=None, steps=600, seed=1)

    assert report.commands["mute_track_for"]["applied"]
    assert report.commands["fade_track_volume"]["applied"]


def test_a_move_that_fights_the_user_is_caught(mixer, monkeypatch):
    monkeypatch.setattr(machine, "same", lambda *_: True)

    with pytest.raises(Violation, match="somebody else has moved") as caught:
        check_live(extensions=mixer, seconds=None, steps=3000, seed=1, shrink=False)

    assert f"extensions={[str(mixer)]!r}" in caught.value.script
