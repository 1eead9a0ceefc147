import pytest


@pytest.fixture
def swell(live, sim):
    """The built-in Set's unquantized Gate clip, with Live playing."""
    sim.user.play()
    return live.clip("Pad", "Swell")


@pytest.fixture
def pad(sim):
    """The same clip, as the simulated Live has it."""
    return sim.set.track("Pad").slots[0]
