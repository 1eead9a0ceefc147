"""Hosting any engine on someone else's main thread: no threads, and no call that blocks."""
