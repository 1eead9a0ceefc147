"""Modules that load at their first use. Making their classes takes longer than connecting does."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["engine", "handles", "history", "observations", "receipts", "results", "take_material"]

if TYPE_CHECKING:
    from ...core.builtin import history
    from ...core.engine import engine
    from ...core.live import observations, receipts, results
    from ...core.workflows.take import material as take_material
    from . import handles
else:

    class _Deferred:
        """importlib's LazyLoader is not safe between threads before Python 3.12."""

        def __init__(self, module):
            self._module = module

        def __getattr__(self, name):
            return getattr(import_module(self._module, __package__), name)

    engine = _Deferred("...core.engine.engine")
    history = _Deferred("...core.builtin.history")
    observations = _Deferred("...core.live.observations")
    results = _Deferred("...core.live.results")
    receipts = _Deferred("...core.live.receipts")
    take_material = _Deferred("...core.workflows.take.material")
    handles = _Deferred(".handles")
