import pytest

from punchin.testing import serve_simulator


@pytest.fixture
def served(home):
    with serve_simulator(home) as simulator:
        yield simulator
