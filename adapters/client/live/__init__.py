"""Live's typed methods, one module for each feature.

To add one, write an `@operation` in its feature's module, as in `writes.py`. It is then a method
of both `Live` and `AsyncLive`. A new module's class goes among the bases of `LiveOperations`.
"""

from .client import Live, connect
from .holds import Hold
from .reading import Clip
from .takes import Take

__all__ = ["Clip", "Hold", "Live", "Take", "connect"]
