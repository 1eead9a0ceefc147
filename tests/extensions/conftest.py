from pathlib import Path

import pytest

import punchin


@pytest.fixture
def mixer():
    return Path(__file__).parents[2] / "examples/mixer.py"


@pytest.fixture
def live(mixer):
    with punchin.simulate(seed=1, extensions=[mixer]) as client:
        yield client
        assert client.simulator.escaped == []
        assert [each["fault"] for each in client.call("describe")["extensions"]] == [None]
