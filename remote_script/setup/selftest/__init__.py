"""Trying Punchin on a scratch Set, and measuring how that Live behaves."""
