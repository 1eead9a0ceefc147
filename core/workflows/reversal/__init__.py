"""Reverse a MIDI phrase: reflect whole notes in a window of beats, in a copy or in place."""
