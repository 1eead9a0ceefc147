"""Putting back what a command changed, by a new command that is planned like any other."""
