import pytest
from protocol.talk import logged_faults

import punchin
from punchin.testing.faults import FaultyStore


@pytest.fixture
def disk():
    return FaultyStore()


@pytest.fixture
def live(disk):
    """A client of the built-in Set, on a disk that can fail. The script must log no fault."""
    with punchin.simulate(seed=1, journal=disk) as client:
        yield client
        assert logged_faults(client.simulator) == []


@pytest.fixture
def simulation(live):
    return live.simulation


@pytest.fixture
def playing(sim):
    sim.user.play()
    sim.advance(0.1)
