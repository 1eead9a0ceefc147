"""Judges an engine from outside: by its wire, its disk and what it does to its world."""
