"""Runs a real engine, journal and clients on virtual time, under an oracle."""
