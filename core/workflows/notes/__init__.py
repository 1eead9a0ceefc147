"""Editing the notes of a MIDI clip: reversing them, or setting their fields."""
