"""The simulated person at Live."""

from .user import User

__all__ = ["User"]
