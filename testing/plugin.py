"""Fixtures for pytest. Opt in with `pytest_plugins = ["punchin.testing.plugin"]`."""

from collections.abc import Callable, Iterator
from functools import partial

import pytest

from ..adapters.client.live import Live
from ..simulator import Switches
from . import checks
from .simulation import SetSource


@pytest.fixture
def live_set() -> SetSource:
    """Override it with a `LiveSet` or the path of an `.als` file. None is the built-in Set."""
    return None


@pytest.fixture
def switches() -> Switches:
    """Override it to try other answers to what is unknown about Live."""
    return Switches()


@pytest.fixture
def scenario(live_set: SetSource, switches: Switches) -> Iterator[checks.Scenario]:
    """The simulated Live's time, user and faults. Afterwards, everything must settle."""
    with checks.Scenario(live_set, switches=switches) as scenario:
        yield scenario


@pytest.fixture
def live(scenario: checks.Scenario) -> Live:
    """A client of the scenario's Live, on virtual time, with every invariant watching."""
    return scenario.clients[0]


@pytest.fixture
def under_faults(live_set: SetSource, switches: Switches) -> Callable[..., int]:
    """Call it with a function of `live`, to run that under each fault that could strike it."""
    return partial(checks.check_automation, live_set=live_set, switches=switches)
