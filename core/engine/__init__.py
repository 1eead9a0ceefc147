"""Serving a catalogue: plans, confirms, and the loop that runs commands."""
