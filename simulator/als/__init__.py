"""Building the model from a Set that Live saved."""

from .sets import read_als

__all__ = ["read_als"]
