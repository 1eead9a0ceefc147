"""Reading the `.als` files that Live 10, 11 and 12 save, on the standard library alone.

A file is never written to, and is only as new as the last save.
"""

from .timeline import Locator, MeterChange, Timeline, read_timeline
from .unpack import NotALiveSet

__all__ = ["Locator", "MeterChange", "NotALiveSet", "Timeline", "read_timeline"]
