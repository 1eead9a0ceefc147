"""The Remote Script's entry point.

This file and `surface.py` also load on Python 3.7, so that an older Live can be told why not.
"""

import sys

from .surface import Surface


def create_instance(c_instance: object) -> Surface:
    surface = Surface(c_instance)
    if sys.version_info < (3, 11):  # noqa: UP036 - Live 11 and 12.0 run Python 3.7
        surface.say("needs Live 12.1 or later, and is not running.")
        return surface
    with surface.reporting_failure_to_start():
        import Live

        from ..adapters.host.home import home
        from .process import this_process

        this_process().attach(surface, Live)
        surface.log(f"home is {home()}")
    return surface
