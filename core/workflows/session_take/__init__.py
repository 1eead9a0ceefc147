"""Record a fixed length into an empty Session slot, while other clips play."""
