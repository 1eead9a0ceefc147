import pytest

from punchin.simulator import Simulator, Switches, builtin_set


@pytest.fixture
def start():
    """Open a Set, the built-in one by default, under the given switches."""
    opened = []

    def start(live_set=None, **switches):
        opened.append(Simulator(live_set or builtin_set(), Switches(**switches)))
        return opened[-1]

    yield start
    for simulator in opened:
        simulator.close()


@pytest.fixture
def sim(start):
    return start()


@pytest.fixture
def song(sim):
    return sim.song
