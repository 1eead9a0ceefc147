"""Settling an unknown outcome by looking, never by repeating."""
