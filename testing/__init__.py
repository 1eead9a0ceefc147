"""For tests of your own: a simulated Live behind the real Remote Script, and faults to inject.

`punchin.testing.checks` has the model checks. `plugin` and `contracts` are for pytest.
"""

from .faults import Crash, FaultyStore, LossyTransport
from .server import serve_simulator
from .simulation import SimulatedLive, Simulation, simulate

__all__ = [
    "Crash",
    "FaultyStore",
    "LossyTransport",
    "SimulatedLive",
    "Simulation",
    "serve_simulator",
    "simulate",
]
