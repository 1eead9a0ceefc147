"""For tests of your own: a simulated Live behind the real Remote Script, faults, and checks."""

from .simulation import SimulatedLive, Simulation, simulate

__all__ = ["SimulatedLive", "Simulation", "simulate"]
